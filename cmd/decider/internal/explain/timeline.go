package explain

import (
	"strconv"
	"time"

	"github.com/retry-decider/decider/decide"
	"github.com/retry-decider/decider/service/convert"
	"github.com/retry-decider/decider/service/series"
)

const (
	// maxRetries is how far a call is followed.
	maxRetries = 1000
	// Where the jitter can change a call's course, this many request ids are tried, or
	// as many as sampleTime allows with many regexes and a long body.
	sampleCalls = 200
	sampleTime  = 2 * time.Second
)

// timeline is the course of a call whose attempts fail at once, and from some point on all alike.
type timeline struct {
	Waits []wait `json:"waits"`
	End   *end   `json:"end"` // nil if the call was still retrying when it was left
	// The total of the waits over all request ids or, if SampleCalls is set, over so many of them.
	MinTotalMs  int64 `json:"leastTotalMs"`
	MaxTotalMs  int64 `json:"mostTotalMs"`
	SampleCalls int   `json:"sampleCalls,omitempty"`

	waitedMs      int64 // by the one call that was followed
	dependsOnTime bool  // so that a call with other jitter may take another course
}

// wait is the same range of waits after each of a run of attempts.
type wait struct {
	FirstAttempt uint32 `json:"firstAttempt"`
	LastAttempt  uint32 `json:"lastAttempt"`
	waitKind
}

type waitKind struct {
	attemptKind
	MinMs   int64  `json:"leastMs"`
	MaxMs   int64  `json:"mostMs"`
	Reason  string `json:"reason"`
	MovesTo string `json:"movesTo,omitempty"`
}

// attemptKind is where an attempt went, and how it failed.
type attemptKind struct {
	Route string `json:"route,omitempty"`
	Class string `json:"class"`
}

// end is the attempt after which the caller gives up.
type end struct {
	Attempt uint32 `json:"attempt"`
	attemptKind
	Reason  string `json:"reason"`
	Message string `json:"message"`
}

// timeline follows a call that meets the failures in turn, and then the last one again and again.
func (x explainer) timeline(failures []*request) (timeline, error) {
	t, err := x.follow(failures, failures[0].RequestId)
	if err != nil || !t.dependsOnTime || t.End == nil {
		return t, err
	}
	t.MinTotalMs, t.MaxTotalMs, t.SampleCalls = t.waitedMs, t.waitedMs, 1
	start := time.Now()
	for t.SampleCalls < sampleCalls && time.Since(start) < sampleTime {
		sample, err := x.follow(failures, strconv.Itoa(t.SampleCalls))
		if err != nil {
			return t, err
		}
		t.MinTotalMs = min(t.MinTotalMs, sample.waitedMs)
		t.MaxTotalMs = max(t.MaxTotalMs, sample.waitedMs)
		t.SampleCalls++
	}
	return t, nil
}

// follow returns the timeline of the call with the given id.
func (x explainer) follow(failures []*request, requestID string) (timeline, error) {
	t := timeline{Waits: []wait{}}
	var call series.Call
	var d decide.Decision
	for i := range maxRetries {
		in := call.Request(failures[min(i, len(failures)-1)])
		in.RequestId = requestID
		req := convert.Request(in)
		var err error
		if i < len(failures) {
			d, err = x.policy.Decide(&req, x.now)
		} else {
			d, _, err = x.policy.Redecide(&req, d.Classification, x.now)
		}
		if err != nil {
			return t, err
		}
		hasDeadline := d.MaxElapsedMs > 0 || in.RemainingMs != nil
		t.dependsOnTime = t.dependsOnTime || hasDeadline || len(in.Routes) > 1

		attempt := attemptKind{Route: series.RouteOf(in), Class: d.Classification.Class.String()}
		if d.Action == decide.Fail {
			t.End = &end{Attempt: in.Attempt, attemptKind: attempt, Reason: d.Reason.String(), Message: d.Message}
			break
		}
		heldMs := call.Retry(in, convert.Response(&d))
		t.add(in.Attempt, newWaitKind(attempt, &d, heldMs))
	}
	t.waitedMs = call.WaitedMs()
	return t, nil
}

// newWaitKind describes the wait of a retry, after which the line holds the call for heldMs.
func newWaitKind(attempt attemptKind, d *decide.Decision, heldMs int64) waitKind {
	w := waitKind{
		attemptKind: attempt,
		MinMs:       int64(d.LeastDelayMs) + heldMs,
		MaxMs:       int64(d.MostDelayMs) + heldMs,
		Reason:      d.Reason.String(),
	}
	hintMs := d.Classification.HintMs
	switch {
	case d.Reason == decide.Failover:
		w.MovesTo = d.Route
	case hintMs > 0 && hintMs == d.LeastDelayMs && hintMs < d.MostDelayMs:
		w.Reason = "server_hint or backoff" // it depends on the call's jitter
	}
	return w
}

func (t *timeline) add(attempt uint32, kind waitKind) {
	t.MinTotalMs += kind.MinMs
	t.MaxTotalMs += kind.MaxMs
	if n := len(t.Waits); n > 0 && t.Waits[n-1].waitKind == kind {
		t.Waits[n-1].LastAttempt = attempt
		return
	}
	t.Waits = append(t.Waits, wait{FirstAttempt: attempt, LastAttempt: attempt, waitKind: kind})
}
