package replay

import (
	"fmt"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/retry-decider/decider/decide"
	"github.com/retry-decider/decider/service/decisionlog"
)

func load(t *testing.T, extra string) *decide.Policy {
	const base = "maxRetries: 4, baseDelayMs: 1000, maxDelayMs: 9000, spreadPerWaiterMs: 100"
	p, err := decide.Load("p", []byte("retry: {base: {"+base+extra+"}}"))
	if err != nil {
		t.Fatal(err)
	}
	return p
}

// A call with no id drew its jitter at random, which must not read as a change.
func TestEquivalentPolicyChangesNothing(t *testing.T) {
	before, after := load(t, ""), load(t, ", delayMultiplier: 2")
	rng, now := rand.New(rand.NewPCG(3, 3)), time.Unix(1e9, 0)
	for i := range 5000 {
		req := decide.Request{
			RequestID: fmt.Sprint(i), Status: 503, Attempt: 1 + rng.Uint32N(5),
			RetryAfter: fmt.Sprint(rng.IntN(3) * rng.IntN(7)),
			Waiting:    rng.Uint32N(9), RecentAttempts: 9, RecentFailures: rng.Uint32N(4),
		}
		if rng.IntN(2) == 0 {
			req.RemainingMs = new(500 * rng.Uint32N(20))
		}
		d, err := before.Decide(&req, now)
		if err != nil {
			t.Fatal(err)
		}
		if i%2 == 0 {
			req.RequestID = "" // the id stood in for the random draw
		}
		if j := judge(after, decisionlog.NewDecision(now, before, &req, &d, i%3 == 0), ""); j.Kind != same {
			t.Fatalf("%+v\n%+v", req, j)
		}
	}
}

func TestResumeIsAChange(t *testing.T) {
	before, after := load(t, ", restartStream: true"), load(t, ", resumeFromLastToken: true")
	req := decide.Request{RequestID: "a", Status: 503, Attempt: 1, OutputStarted: true}
	d, _ := before.Decide(&req, time.Time{})
	if j := judge(after, decisionlog.NewDecision(time.Time{}, before, &req, &d, false), ""); j.Kind != otherResume {
		t.Errorf("%+v", j)
	}
}
