package decide_test

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"testing"

	"github.com/retry-decider/decider/decide"
	"github.com/retry-decider/decider/decide/policy"
)

// promises are the built-in policy's patience: the least that the waits of a call add up to
// when every draw is the shortest, as docs/tuning.md gives it. A policy that sets another
// number of retries gets at least the waits of schedule, whose last entry repeats.
var promises = map[string]struct {
	failure    decide.Request
	minTotalMs int64
	retries    int
	schedule   []int64
}{
	"rate limit": {decide.Request{Status: 429}, 176_000, 8, []int64{1000, 20_000, 40_000, 60_000, 80_000}},
	"server":     {decide.Request{Status: 500}, 54_000, 5, []int64{1000, 15_000, 25_000, 35_000, 60_000}},
	"overload":   {decide.Request{Status: 529}, 54_000, 5, []int64{1000, 15_000, 25_000, 35_000, 60_000}},
	"connection": {decide.Request{Error: "read: connection reset by peer"}, 28_000, 5, connectionWaits},
	"timeout":    {decide.Request{Error: "Request timed out."}, 2400, 2, []int64{1000, 5000}},
}

var connectionWaits = []int64{500, 2000, 8000, 20_000, 40_000}

// patience follows one failure until the policy gives up. It returns the sums of the
// waits before jitter and at the shortest draw.
func patience(t *testing.T, p *decide.Policy, req decide.Request) (plainMs, shortestMs int64) {
	t.Helper()
	for req.Attempt = 1; ; req.Attempt++ {
		d := mustDecide(t, p, req)
		if d.Action != decide.Retry {
			return plainMs, shortestMs
		}
		if req.Attempt == 1 && d.MostDelayMs > 1600 {
			t.Errorf("the first retry is not quick: %+v", d)
		}
		plainMs += int64(d.BackoffMs)
		shortestMs += int64(d.LeastDelayMs)
		req.History = d.History
	}
}

func sumOfWaits(schedule []int64, retries int, maxDelayMs int64) (totalMs int64) {
	for n := range retries {
		totalMs += min(schedule[min(n, len(schedule)-1)], maxDelayMs)
	}
	return totalMs
}

func TestBuiltinPatience(t *testing.T) {
	for name, promise := range promises {
		if _, gotMs := patience(t, decide.Builtin(), promise.failure); gotMs < promise.minTotalMs {
			t.Errorf("%s: the waits may add up to only %d ms, want %d", name, gotMs, promise.minTotalMs)
		}
	}
}

func TestBuiltinPatienceUnderACeiling(t *testing.T) {
	const text = "retry: {extends: builtin, base: {maxRetries: %d, baseDelayMs: 1, maxDelayMs: %d}}"
	for maxRetries := 1; maxRetries <= 50; maxRetries++ {
		for _, maxDelayMs := range []int64{10_000, 30_000, 60_000, 120_000} {
			p := mustLoad(t, fmt.Sprintf(text, maxRetries, maxDelayMs))
			for name, promise := range promises {
				wantMs := sumOfWaits(promise.schedule, min(maxRetries, promise.retries), maxDelayMs)
				if gotMs, _ := patience(t, p, promise.failure); gotMs < wantMs {
					t.Errorf("%s under %d retries of up to %d ms: the waits add up to %d ms, want %d",
						name, maxRetries, maxDelayMs, gotMs, wantMs)
				}
			}
		}
	}
}

func TestBuiltinPatienceUnderAContext(t *testing.T) {
	const text = "retry: {errorPolicies: [{name: p, policy: {maxRetries: %d}}], contextPolicies: {k: p}}"
	for maxRetries := 1; maxRetries <= 50; maxRetries++ {
		p := mustLoad(t, fmt.Sprintf(text, maxRetries))
		for name, promise := range promises {
			promise.failure.Context = map[string]string{"k": "true"}
			wantMs := sumOfWaits(promise.schedule, maxRetries, policy.LongestDelayMs)
			if gotMs, _ := patience(t, p, promise.failure); gotMs < wantMs {
				t.Errorf("%s with %d retries: the waits add up to %d ms, want %d", name, maxRetries, gotMs, wantMs)
			}
		}
	}
}

// A call that fails in every way that is retried must end at the total, before any group's own count.
func TestBuiltinTotal(t *testing.T) {
	total := decide.Builtin().File().Base.MaxRetries.Value
	for name, promise := range promises {
		promise.failure.History = decide.EmptyHistory
		for attempt, want := range map[int64]decide.Action{total: decide.Retry, total + 1: decide.Fail} {
			promise.failure.Attempt = uint32(attempt)
			if d := mustDecide(t, decide.Builtin(), promise.failure); d.Action != want {
				t.Errorf("%s on attempt %d: %s", name, attempt, d.Message)
			}
		}
	}
}

// "decider policy" prints BuiltinYAML. Saved as a file it has a base of its own, which is a ceiling.
func TestSavedBuiltinDecidesAlike(t *testing.T) {
	copies := []*decide.Policy{mustLoad(t, policy.BuiltinYAML), mustLoad(t, "retry: {extends: builtin}")}
	rng := rand.New(rand.NewPCG(5, 6))
	for range 300 {
		call := newCall(rng, randomRoutes(rng))
		for {
			req := call.request(pick(rng, failures...))
			want := mustDecide(t, decide.Builtin(), req)
			for _, p := range copies {
				got := mustDecide(t, p, req)
				got.PolicyVersion = want.PolicyVersion
				if !reflect.DeepEqual(got, want) {
					t.Fatalf("%+v\ngot  %+v\nwant %+v", req, got, want)
				}
			}
			if !call.obey(want) {
				break
			}
		}
	}
}

func TestBuiltinHasNoBudget(t *testing.T) {
	req := decide.Request{Status: 429, Attempt: 1, Waiting: 999, RecentAttempts: 999, RecentFailures: 999}
	if d := mustDecide(t, decide.Builtin(), req); d.Action != decide.Retry {
		t.Errorf("got %+v", d)
	}
}
