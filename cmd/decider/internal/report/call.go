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
	maxRecords   = 5000
	maxTextBytes = 2000
)

// call is what the logs hold about one call.
type call struct {
	RequestID string         `json:"requestId"`
	Records   []placedRecord `json:"records"` // by attempt, each decision before its report
	LeftOut   int64          `json:"leftOut"` // records past maxRecords
	Log       logscan.Stats  `json:"log"`
}

// placedRecord is a record and its place. Long texts in it are clipped.
type placedRecord struct {
	logscan.Place
	*decisionlog.Record
}

// neverEscaped matches an id that stands in JSON as it is.
var neverEscaped = regexp.MustCompile(`^[\w.:-]+$`)

// findCall finds the records of one call, which may lie in several replicas' logs.
func findCall(logs *logscan.Logs, requestID string) (*call, error) {
	if neverEscaped.MatchString(requestID) {
		logs.Holding = []byte(requestID)
	}
	c := &call{RequestID: requestID, Records: []placedRecord{}}
	var err error
	c.Log, err = logscan.Scan(logs, nil, c.add)
	// Replicas' clocks may differ, so time only breaks ties.
	slices.SortStableFunc(c.Records, func(a, b placedRecord) int {
		return cmp.Or(cmp.Compare(a.Attempt, b.Attempt), cmp.Compare(a.Kind, b.Kind), a.Time.Compare(b.Time))
	})
	return c, err
}

func (c *call) add(at logscan.Place, r *decisionlog.Record, _ none) {
	if r.RequestID != c.RequestID {
		return
	}
	if len(c.Records) == maxRecords {
		c.LeftOut++
		return
	}
	r.Provider, r.Model = clipName(r.Provider), clipName(r.Model)
	if t := r.Texts; t != nil {
		t.Body, t.Error = humanize.Clip(t.Body, maxTextBytes), humanize.Clip(t.Error, maxTextBytes)
	}
	c.Records = append(c.Records, placedRecord{at, r})
}
