package report

import (
	"cmp"
	"regexp"
	"slices"

	"github.com/retry-decider/decider/cmd/decider/internal/logscan"
	"github.com/retry-decider/decider/internal/humanize"
	"github.com/retry-decider/decider/service/decisionlog"
)

// These bound the memory that one id can take.
const (
	mostRecords   = 5000
	mostTextBytes = 2000
)

// Chain is what the logs hold about one call.
type Chain struct {
	RequestID string        `json:"requestId"`
	Records   []Link        `json:"records"` // by attempt, each decision before its report
	LeftOut   int64         `json:"leftOut"` // records past the limit of 5,000
	Log       logscan.Stats `json:"log"`
}

// Link is a record and its place. Long texts in it are clipped.
type Link struct {
	logscan.Place
	*decisionlog.Record
}

// neverEscaped fits an id that stands in JSON as it is.
var neverEscaped = regexp.MustCompile(`^[\w.:-]+$`)

// Follow finds the records of one call, which may lie in several replicas' logs.
func Follow(logs logscan.Logs, requestID string) (*Chain, error) {
	if neverEscaped.MatchString(requestID) {
		logs.Holding = []byte(requestID)
	}
	c := &Chain{RequestID: requestID, Records: []Link{}}
	var err error
	c.Log, err = logscan.Scan(&logs, nil, func(at logscan.Place, r *decisionlog.Record, _ none) {
		switch {
		case r.RequestID != requestID:
		case len(c.Records) == mostRecords:
			c.LeftOut++
		default:
			r.Provider, r.Model = clipName(r.Provider), clipName(r.Model)
			if t := r.Texts; t != nil {
				t.Body, t.Error = humanize.Clip(t.Body, mostTextBytes), humanize.Clip(t.Error, mostTextBytes)
			}
			c.Records = append(c.Records, Link{at, r})
		}
	})
	// Replicas' clocks may differ, so time only breaks ties.
	slices.SortStableFunc(c.Records, func(a, b Link) int {
		return cmp.Or(cmp.Compare(a.Attempt, b.Attempt), cmp.Compare(a.Kind, b.Kind), a.Time.Compare(b.Time))
	})
	return c, err
}

// clipName shortens a name from a log, which a caller may have made as long as it liked.
func clipName(name string) string { return humanize.Clip(name, 128) }
