// Package report is the command "decider report". It sums up decision logs for the people
// who run a model service, in memory that does not grow with the logs.
package report

import "github.com/retry-decider/decider/cmd/decider/internal/logscan"

// lastAttempt stands for itself and every later attempt in [counts.SucceededOn].
const lastAttempt = 10

// summary sums up the decisions and the reported retries in some logs.
type summary struct {
	Log logscan.Stats `json:"log"`
	counts
	FailsByReason map[string]int64 `json:"failsByReason"`
	Uncertain     int64            `json:"uncertain"`    // failures that the classifier was unsure of
	LineClosures  int64            `json:"lineClosures"` // decisions that closed a line

	TopFailures []failureRow `json:"topFailures"`
	Groups      []groupRow   `json:"groups"` // the busiest first, as are the next two
	Probes      []probeRow   `json:"probes"`
	Moves       []moveRow    `json:"moves"`

	// Unrecognized counts the failures whose body or error text no rule of the classifier knew.
	Unrecognized    int64             `json:"unrecognized"`
	TopUnrecognized []unrecognizedRow `json:"topUnrecognized"`

	// Approximate is set if there were too many distinct names to keep, so that counts
	// in the lists may fall short. The totals are always exact.
	Approximate bool `json:"approximate"`
}

// counts is what became of the failures of one group, or of all.
type counts struct {
	Decisions int64 `json:"decisions"`
	Calls     int64 `json:"calls"` // decisions about a first attempt
	Retries   int64 `json:"retries"`
	Fails     int64 `json:"fails"`
	Exhausted int64 `json:"exhausted"` // the fails that used up maxRetries
	WaitedMs  int64 `json:"waitedMs"`  // the sum of the delays that callers were given

	outcomes
	SucceededOn map[uint32]int64 `json:"succeededOnAttempt,omitempty"` // the first retry is attempt 2
}

// outcomes is how some retries turned out.
type outcomes struct {
	Reported  int64 `json:"reported"` // retries whose outcome a client reported
	Succeeded int64 `json:"succeeded"`
}

// groupRow is the counts of one of the policy's groups.
type groupRow struct {
	Name string `json:"name"`
	counts
}

// source is where a failure came from.
type source struct {
	Provider string `json:"provider"`
	Model    string `json:"model"`
}

// failureRow is one kind of failure, as the classifier tells them apart.
type failureRow struct {
	failureKey
	Count int64 `json:"count"`
	// TopSource had the largest number of them, which is TopSourceCount.
	TopSource      source `json:"mostFrom"`
	TopSourceCount int64  `json:"mostFromCount"`
}

type failureKey struct {
	Class     string `json:"class"`
	Status    uint32 `json:"status"`
	Summary   string `json:"summary"`
	Scope     string `json:"scope"`
	Uncertain bool   `json:"uncertain,omitempty"`
}

// probeRow is the probes of the failures that one rule of the classifier read.
type probeRow struct {
	probeKey
	Count int64 `json:"count"`
	outcomes
}

type probeKey struct {
	Rule      string `json:"rule"`
	Class     string `json:"class"`
	Transient bool   `json:"transient"` // the rule's guess
}

// moveRow is the calls that left one route for another, after failures of one class.
type moveRow struct {
	moveKey
	Count int64 `json:"count"`
	outcomes
}

type moveKey struct {
	From  string `json:"from"`
	To    string `json:"to"`
	Class string `json:"class"`
}

// unrecognizedRow is the unrecognized failures with one status and source, and the first of them.
type unrecognizedRow struct {
	unrecognizedKey
	Count     int64         `json:"count"`
	RequestID string        `json:"requestId,omitempty"`
	First     logscan.Place `json:"first"`
}

type unrecognizedKey struct {
	Status uint32 `json:"status"`
	source
	Group string `json:"group"` // that matched them
}

// summarize reads the logs. Its rankings of failures have at most top entries.
func summarize(logs *logscan.Logs, top int) (*summary, error) {
	c := counter{summary: summary{FailsByReason: map[string]int64{}}}
	stats, err := logscan.Scan(logs, nil, c.add)
	c.Log = stats
	return c.finish(top), err
}
