package logscan

import (
	"errors"
	"fmt"
	"io"
	"os"
	"runtime/debug"
	"slices"
	"sync/atomic"
	"time"

	"github.com/spf13/cobra"

	"github.com/retry-decider/decider/cmd/decider/internal/cli"
	"github.com/retry-decider/decider/cmd/decider/internal/textout"
)

// Flags are what replay and report share.
type Flags struct {
	cli.Output
	since, until timeFlag
	Top          uint16
}

// AddFlags defines the flags.
func (f *Flags) AddFlags(cmd *cobra.Command, top uint16) {
	cli.TakeFiles(cmd, "a decision log, or - for standard input")
	cmd.Flags().Var(&f.since, "since", "leave out what came before `TIME`: a duration ago such as 24h, a date in UTC, or RFC 3339")
	cmd.Flags().Var(&f.until, "until", "leave out what came from `TIME` on")
	cmd.Flags().Uint16Var(&f.Top, "top", top, "show `N` rows of each ranking")
	f.AddFlag(cmd)
}

// Read calls scan with the logs, and shows on standard error how far it has got.
func (f *Flags) Read(cmd *cobra.Command, paths []string, scan func(*Logs) error) error {
	// Little stays live, so by default the collector would run all the time.
	debug.SetGCPercent(-1)
	debug.SetMemoryLimit(96 << 20)

	meter := progress{out: cmd.ErrOrStderr(), terminal: textout.IsTerminal(cmd.ErrOrStderr()), shown: time.Now()}
	for _, path := range paths {
		// A missing file should not come to light after minutes on the others.
		if info, err := os.Stat(path); err == nil {
			meter.totalBytes += info.Size()
		} else if path != "-" {
			return err
		}
	}
	if slices.Contains(paths, "-") {
		meter.totalBytes = 0
	}
	defer meter.erase()
	return scan(&Logs{
		Paths: paths, Since: f.since.Time, Until: f.until.Time, Progress: meter.show,
		Open: func(path string) (io.ReadCloser, error) {
			in, err := cli.OpenInput(cmd, path)
			return countingReader{in, &meter.readBytes}, err
		},
	})
}

// progress redraws one line on a terminal, and elsewhere adds a line now and then.
type progress struct {
	out             io.Writer
	terminal, drawn bool
	shown           time.Time
	totalBytes      int64 // 0 if unknown
	readBytes       atomic.Int64
}

func (p *progress) show(lines int64) {
	if waited := time.Since(p.shown); waited < time.Second/2 || !p.terminal && waited < 5*time.Second {
		return
	}
	text := "read " + textout.Count(lines, "line")
	if p.totalBytes > 0 {
		text += fmt.Sprintf(" (%d%%)", min(100, 100*p.readBytes.Load()/p.totalBytes))
	}
	if p.erase(); !p.terminal {
		text += "\n"
	}
	fmt.Fprint(p.out, text)
	p.shown, p.drawn = time.Now(), p.terminal
}

func (p *progress) erase() {
	if p.drawn {
		fmt.Fprint(p.out, "\r\x1b[K")
	}
}

type countingReader struct {
	io.ReadCloser
	count *atomic.Int64
}

func (r countingReader) Read(p []byte) (int, error) {
	n, err := r.ReadCloser.Read(p)
	r.count.Add(int64(n))
	return n, err
}

// timeFlag is a point in time, or zero if the flag is not given.
type timeFlag struct{ time.Time }

func (t *timeFlag) Type() string   { return "time" }
func (t *timeFlag) String() string { return "" }

func (t *timeFlag) Set(text string) (err error) {
	if ago, err := time.ParseDuration(text); err == nil {
		t.Time = time.Now().Add(-ago.Abs())
		return nil
	}
	for _, layout := range []string{time.RFC3339, time.DateOnly} {
		if t.Time, err = time.Parse(layout, text); err == nil {
			return nil
		}
	}
	return errors.New("write it as 24h, 2027-01-31 or 2027-01-31T08:00:00+08:00")
}

// WriteStats says which part of the logs was read, and what was not.
func WriteStats(p *textout.Printer, s *Stats, approximate bool) {
	if s.OutOfRange > 0 {
		p.Linef(textout.Normal, "Left out %s outside --since and --until.", textout.Count(s.OutOfRange, "line"))
	}
	if s.Torn.Count > 0 {
		p.Linef(textout.Warning, "Skipped %s, the first at %s.", textout.Count(s.Torn.Count, "torn line"), s.Torn.First)
	}
	if s.Newer.Count > 0 {
		p.Linef(textout.Warning, "Skipped %s from a later release of decider, the first at %s.", textout.Count(s.Newer.Count, "line"), s.Newer.First)
	}
	if approximate {
		p.Linef(textout.Warning, "The logs hold too many distinct names to count each, so a count by name may fall short. Totals are exact.")
	}
}

func TimeSpan(s *Stats) string {
	if s.From.IsZero() {
		return ""
	}
	return " from " + s.From.UTC().Format(time.DateTime) + " to " + s.To.UTC().Format(time.DateTime) + " UTC"
}

func StatusText(status uint32) string {
	if status == 0 {
		return "none"
	}
	return fmt.Sprint(status)
}
