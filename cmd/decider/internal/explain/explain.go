// Package explain follows one failure through a policy: the engine's trace of the
// first decision, and then every attempt of a call that keeps failing that way.
package explain

import (
	"cmp"
	"slices"
	"strconv"
	"time"

	"github.com/retry-decider/decider/decide"
)

const (
	// mostRetries is how far a call is followed.
	mostRetries = 1000
	// A deadline makes the number of attempts depend on the jitter. Then this many
	// request ids are tried, or as many as the time allows with many regexes and a long body.
	sampleCalls, sampleTime = 200, 2 * time.Second
)

// Explanation is a decision, with its trace, and what would follow it.
type Explanation struct {
	RequestID string // which picked the delay from its range
	Decision  decide.Decision
	Timeline  Timeline
}

// Timeline is the course of a call whose every attempt fails at once and alike.
type Timeline struct {
	Waits []Wait `json:"waits"`
	End   *End   `json:"end"` // nil if the call was still retrying when it was left
	// The total of the waits over all request ids or, under a deadline, over SampleCalls of them.
	LeastTotalMs int64 `json:"leastTotalMs"`
	MostTotalMs  int64 `json:"mostTotalMs"`
	SampleCalls  int   `json:"sampleCalls,omitempty"`
}

// Wait is the same range of waits after each of a run of attempts.
type Wait struct {
	FirstAttempt uint32 `json:"firstAttempt"`
	LastAttempt  uint32 `json:"lastAttempt"`
	LeastMs      int64  `json:"leastMs"`
	MostMs       int64  `json:"mostMs"`
	Reason       string `json:"reason"`
}

// End is the attempt after which the caller gives up.
type End struct {
	Attempt uint32 `json:"attempt"`
	Reason  string `json:"reason"`
	Message string `json:"message"`
}

// Explain decides about req and follows the call to its end. A request with no id
// is given one, so that the same input always prints the same.
func Explain(p *decide.Policy, req decide.Request, now time.Time) (*Explanation, error) {
	req.RequestID, req.Explain = cmp.Or(req.RequestID, "example"), true
	first, err := p.Decide(&req, now)
	if err != nil {
		return nil, err
	}
	req.Explain = false
	timeline, totalMs := follow(p, req, &first)
	limited := slices.ContainsFunc(first.Trace, func(s decide.Step) bool { return s.Stage == "setting" && s.Subject == "maxElapsedMs" })
	if (limited || req.RemainingMs != nil) && timeline.End != nil {
		timeline.sample(p, req, &first, totalMs)
	}
	return &Explanation{req.RequestID, first, timeline}, nil
}

// sample narrows the total to that of one call, and widens it by those of others.
func (t *Timeline) sample(p *decide.Policy, req decide.Request, first *decide.Decision, totalMs int64) {
	t.LeastTotalMs, t.MostTotalMs, t.SampleCalls = totalMs, totalMs, 1
	for start := time.Now(); t.SampleCalls < sampleCalls && time.Since(start) < sampleTime; t.SampleCalls++ {
		req.RequestID = strconv.Itoa(t.SampleCalls)
		_, totalMs = follow(p, req, first)
		t.LeastTotalMs, t.MostTotalMs = min(t.LeastTotalMs, totalMs), max(t.MostTotalMs, totalMs)
	}
}

// follow returns the timeline of one call, and the total that this very call waits.
func follow(p *decide.Policy, req decide.Request, first *decide.Decision) (t Timeline, totalMs int64) {
	t.Waits = []Wait{}
	for range mostRetries {
		d, _, err := p.Redecide(&req, first.Classification, time.Now())
		if err != nil {
			break // the attempt has overflowed
		}
		if d.Action == decide.Fail {
			t.End = &End{req.Attempt, d.Reason.String(), d.Message}
			break
		}
		t.add(Wait{req.Attempt, req.Attempt, int64(d.LeastDelayMs), int64(d.MostDelayMs), reason(&d)})
		totalMs += int64(d.DelayMs)
		req.Attempt++
		req.ElapsedMs += min(d.DelayMs, ^req.ElapsedMs) // saturating
		if req.RemainingMs != nil {
			req.RemainingMs = new(*req.RemainingMs - d.DelayMs)
		}
	}
	return t, totalMs
}

// reason tells what sets a wait, which for one call may depend on its jitter.
func reason(d *decide.Decision) string {
	if hint := d.Classification.HintMs; hint > 0 && hint == d.LeastDelayMs && hint < d.MostDelayMs {
		return "server_hint or backoff"
	}
	return d.Reason.String()
}

func (t *Timeline) add(w Wait) {
	t.LeastTotalMs += w.LeastMs
	t.MostTotalMs += w.MostMs
	if n := len(t.Waits); n > 0 && t.Waits[n-1].LeastMs == w.LeastMs && t.Waits[n-1].MostMs == w.MostMs && t.Waits[n-1].Reason == w.Reason {
		t.Waits[n-1].LastAttempt = w.LastAttempt
	} else {
		t.Waits = append(t.Waits, w)
	}
}
