package logscan

import (
	"errors"
	"fmt"
	"time"

	"github.com/retry-decider/decider/cmd/decider/internal/textout"
	"github.com/retry-decider/decider/service/decisionlog"
)

// Place is a line of a log.
type Place struct {
	File string `json:"file"`
	Line int    `json:"line"`
}

func (p Place) String() string { return fmt.Sprintf("%s:%d", p.File, p.Line) }

// Stats counts what was read.
type Stats struct {
	Lines      int64     `json:"lines"`
	OutOfRange int64     `json:"outOfRange"` // before Since, or from Until on
	Torn       Skipped   `json:"torn"`       // cut short, or otherwise no record
	Newer      Skipped   `json:"newer"`      // written by a later release
	From       time.Time `json:"from,omitzero"`
	To         time.Time `json:"to,omitzero"`
}

// Skipped counts lines that could not be read.
type Skipped struct {
	Count int64 `json:"count"`
	First Place `json:"first,omitzero"`
}

func (s *Skipped) add(at Place) {
	if s.Count == 0 {
		s.First = at
	}
	s.Count++
}

// add counts a line, which gave either a record or an error.
func (s *Stats) add(at Place, record *decisionlog.Record, err error) {
	s.Lines++
	switch {
	case err == nil:
		if s.From.IsZero() || record.Time.Before(s.From) {
			s.From = record.Time
		}
		if record.Time.After(s.To) {
			s.To = record.Time
		}
	case errors.Is(err, errFilteredOut):
	case errors.Is(err, errOutOfRange):
		s.OutOfRange++
	case errors.Is(err, decisionlog.ErrNewer):
		s.Newer.add(at)
	default:
		s.Torn.add(at)
	}
}

// TimeSpan returns " from ... to ... UTC", or "" if there was no record.
func (s *Stats) TimeSpan() string {
	if s.From.IsZero() {
		return ""
	}
	return " from " + s.From.UTC().Format(time.DateTime) + " to " + s.To.UTC().Format(time.DateTime) + " UTC"
}

// WriteNotes tells which lines were not read. With approximate, it also warns that counts may fall short.
func (s *Stats) WriteNotes(p *textout.Printer, approximate bool) {
	if s.OutOfRange > 0 {
		p.Linef(textout.Normal, "Left out %s outside --since and --until.", textout.Count(s.OutOfRange, "line"))
	}
	if s.Torn.Count > 0 {
		p.Linef(textout.Warning, "Skipped %s, the first at %s.", textout.Count(s.Torn.Count, "torn line"), s.Torn.First)
	}
	if s.Newer.Count > 0 {
		p.Linef(textout.Warning, "Skipped %s from a later release of decider, the first at %s.",
			textout.Count(s.Newer.Count, "line"), s.Newer.First)
	}
	if approximate {
		p.Linef(textout.Warning,
			"The logs hold too many distinct names to count each, so a count by name may fall short. Totals are exact.")
	}
}
