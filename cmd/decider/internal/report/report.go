// Package report sums up decision logs for the people who run a model service. It
// keeps nothing per call, so its memory does not grow with the logs.
package report

import (
	"github.com/retry-decider/decider/cmd/decider/internal/logscan"
)

// LastAttempt stands for itself and every later attempt in [Counts.SucceededOn].
const LastAttempt = 10

// Report sums up the decisions and the reported retries in some logs.
type Report struct {
	Log logscan.Stats `json:"log"`
	Counts
	FailsByReason map[string]int64 `json:"failsByReason"`

	TopFailures []Failure `json:"topFailures"`
	Groups      []Group   `json:"groups"` // the busiest first

	// Unrecognized counts the failures whose body or error text no rule of the classifier knew.
	Unrecognized    int64     `json:"unrecognized"`
	TopUnrecognized []Unknown `json:"topUnrecognized"`

	// Approximate is set if there were too many distinct names to keep, so that counts
	// in the lists may fall short. The totals are always exact.
	Approximate bool `json:"approximate"`
}

// Counts is what became of the failures of one group, or of all.
type Counts struct {
	Decisions int64 `json:"decisions"`
	Calls     int64 `json:"calls"` // decisions about a first attempt
	Retries   int64 `json:"retries"`
	Fails     int64 `json:"fails"`
	Exhausted int64 `json:"exhausted"` // the fails that used up maxRetries
	WaitedMs  int64 `json:"waitedMs"`  // the sum of the delays that callers were given

	Reported    int64            `json:"reported"` // retries whose outcome a client reported
	Succeeded   int64            `json:"succeeded"`
	SucceededOn map[uint32]int64 `json:"succeededOnAttempt,omitempty"` // the first retry is attempt 2
}

// Group is the counts of one of the policy's groups.
type Group struct {
	Name string `json:"name"`
	Counts
}

// Origin is where a failure came from.
type Origin struct {
	Provider string `json:"provider"`
	Model    string `json:"model"`
}

// Failure is one sort of failure, as the classifier tells them apart.
type Failure struct {
	sort
	Count int64 `json:"count"`
	// Most is the origin with the most of them: MostCount.
	Most      Origin `json:"mostFrom"`
	MostCount int64  `json:"mostFromCount"`
}

type sort struct {
	Class   string `json:"class"`
	Status  uint32 `json:"status"`
	Summary string `json:"summary"`
}

// Unknown is the unrecognized failures with one status and origin, and the first of them.
type Unknown struct {
	unknownSort
	Count     int64         `json:"count"`
	RequestID string        `json:"requestId,omitempty"`
	First     logscan.Place `json:"first"`
}

type unknownSort struct {
	Status uint32 `json:"status"`
	Origin
	Group string `json:"group"` // that took them
}

// Run reads the logs. Its lists of failures have at most top entries.
func Run(logs *logscan.Logs, top int) (*Report, error) {
	c := counter{Report: Report{FailsByReason: map[string]int64{}}}
	stats, err := logscan.Scan(logs, nil, c.take)
	c.Log = stats
	return c.finish(top), err
}
