package replay

import (
	"fmt"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/retry-decider/decider/decide"
	"github.com/retry-decider/decider/service/decisionlog"
)

func loadGroups(t *testing.T, groups string) *decide.Policy {
	text := "retry: {base: {maxRetries: 9, baseDelayMs: 100, maxDelayMs: 60000}, errorPolicies: [" + groups + "]}"
	p, err := decide.Load("p", []byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return p
}

// runCall returns the records of a call that meets the statuses in turn, until the policy gives up.
func runCall(t *testing.T, p *decide.Policy, id string, statuses []uint32) []*decisionlog.Record {
	var records []*decisionlog.Record
	history := ""
	for i, status := range statuses {
		req := decide.Request{RequestID: id, Attempt: uint32(i + 1), Status: status, History: history}
		d, err := p.Decide(&req, time.Time{})
		if err != nil {
			t.Fatal(err)
		}
		records = append(records, decisionlog.NewDecision(time.Time{}, p, &req, &d, false))
		if d.Action == decide.Fail {
			break
		}
		history = d.History
	}
	return records
}

// Replay must say just what the new policy would have decided, had it served the same failures.
func TestReplayEqualsRunningTheNewPolicy(t *testing.T) {
	before := loadGroups(t, `{name: a, match: {statusCodes: [429, 500]}, policy: {maxRetries: 4}}`)
	after := loadGroups(t, `{name: a, match: {statusCodes: [500, 503]}, policy: {maxRetries: 3}},
		{name: b, match: {statusCodes: [429]}, policy: {maxRetries: 2}}`)
	rng := rand.New(rand.NewPCG(5, 5))
	calls := histories{policy: after}
	kinds := map[kind]int{}
	for id := range 500 {
		statuses := make([]uint32, 10)
		for i := range statuses {
			statuses[i] = []uint32{429, 500, 502, 503}[rng.IntN(4)]
		}
		want := runCall(t, after, fmt.Sprint(id), statuses)
		for i, r := range runCall(t, before, fmt.Sprint(id), statuses) {
			// A hedged question is logged twice.
			for range 1 + rng.IntN(2) {
				j := calls.correct(r, judge(after, r, r.Request.History))
				kinds[j.Kind]++
				if i >= len(want) {
					if j.Kind != notReached {
						t.Fatalf("%v, attempt %d: got %+v after the call's end", statuses, i+1, j)
					}
				} else if d := &want[i].Decision; j.After != newOutcome(r, d) || j.AfterMs != int64(d.DelayMs) {
					t.Fatalf("%v, attempt %d: got %+v, want %+v", statuses, i+1, j, d)
				}
			}
		}
	}
	for _, k := range []kind{same, retryToFail, failToRetry, notReached, longerWait, shorterWait} {
		if kinds[k] < 20 {
			t.Errorf("only %d judgments were of kind %q", kinds[k], k)
		}
	}
}

func TestCallWhoseEarlierLinesAreMissing(t *testing.T) {
	before := loadGroups(t, `{name: a, match: {statusCodes: [503]}}`)
	third := runCall(t, before, "id", []uint32{503, 503, 503})[2]
	for groups, want := range map[string]kind{
		`{name: a, match: {statusCodes: [5xx]}}`:                          same,
		`{name: a, match: {statusCodes: [503]}, policy: {maxRetries: 2}}`: retryToFail,
		`{name: b, match: {statusCodes: [503]}, policy: {action: fail}}`:  retryToFail,
		`{name: b, match: {statusCodes: [503]}}`:                          needsHistory,
	} {
		calls := histories{policy: loadGroups(t, groups)}
		if j := calls.correct(third, judge(calls.policy, third, third.Request.History)); j.Kind != want {
			t.Errorf("%s: got %q, want %q", groups, j.Kind, want)
		}
	}
}
