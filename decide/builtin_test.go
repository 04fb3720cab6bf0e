package decide_test

import (
	"reflect"
	"testing"

	"github.com/retry-decider/decider/decide"
	"github.com/retry-decider/decider/decide/policy"
)

// patience follows one failure until the policy gives up. It returns the number of
// retries, and the sums of their waits before jitter and at the shortest draw.
func patience(t *testing.T, p *decide.Policy, req decide.Request) (retries, plainMs, shortestMs uint32) {
	t.Helper()
	for req.Attempt = 1; ; req.Attempt++ {
		d := mustDecide(t, p, req)
		if d.Action != decide.Retry {
			return req.Attempt - 1, plainMs, shortestMs
		}
		if req.Attempt == 1 && d.MostDelayMs > 1600 {
			t.Errorf("the first retry is not quick: %+v", d)
		}
		plainMs += d.BackoffMs
		shortestMs += d.LeastDelayMs
		req.History = d.History
	}
}

// These are the figures that docs/tuning.md gives for the built-in policy.
func TestBuiltinPromises(t *testing.T) {
	for name, c := range map[string]struct {
		request             decide.Request
		retries, shortestMs uint32
	}{
		"rate limit": {decide.Request{Status: 429}, 19, 178_400},
		"server":     {decide.Request{Status: 500}, 8, 54_400},
		"overload":   {decide.Request{Status: 529}, 8, 54_400},
		"connection": {decide.Request{Error: "connection reset by peer"}, 5, 28_200},
		"timeout":    {decide.Request{Error: "i/o timeout"}, 2, 2400},
		"uncertain":  {decide.Request{Error: "the flux capacitor sulks"}, 1, 400},
	} {
		retries, _, shortestMs := patience(t, decide.Builtin(), c.request)
		if retries != c.retries || shortestMs != c.shortestMs {
			t.Errorf("%s: %d retries, with waits of at least %d ms", name, retries, shortestMs)
		}
	}
}

// With another number of retries the waits grow, so that few of them still outlast a limit.
func TestBuiltinPatienceUnderAnotherCount(t *testing.T) {
	const context = `retry: {errorPolicies: [{name: p, policy: {maxRetries: 20}}], contextPolicies: {k: p}}`
	for text, wantMs := range map[string]uint32{
		"retry: {extends: builtin, base: {maxRetries: 3, baseDelayMs: 1, maxDelayMs: 120000}}": 61_000,
		"retry: {extends: builtin, base: {maxRetries: 8, baseDelayMs: 1, maxDelayMs: 120000}}": 441_000,
		context: 1_401_000,
	} {
		req := decide.Request{Status: 429}
		if text == context {
			req.Context = map[string]string{"k": "true"}
		}
		if _, gotMs, _ := patience(t, mustLoad(t, text), req); gotMs != wantMs {
			t.Errorf("%s: the waits add up to %d ms, want %d", text, gotMs, wantMs)
		}
	}
}

func TestSavedBuiltinDecidesAlike(t *testing.T) {
	saved := mustLoad(t, policy.BuiltinYAML)
	extended := mustLoad(t, "retry: {extends: builtin}")
	failures := []decide.Request{{Status: 429}, {Status: 503}, {Error: "i/o timeout"}, {Error: "sulking"}, {Status: 401}}
	for _, failure := range failures {
		var history string
		for attempt := uint32(1); attempt < 45; attempt++ {
			req := failure
			if attempt%2 == 0 {
				req = failures[0]
			}
			req.Attempt, req.History, req.RequestID = attempt, history, "call"
			want := mustDecide(t, decide.Builtin(), req)
			for _, p := range []*decide.Policy{saved, extended} {
				got := mustDecide(t, p, req)
				got.PolicyVersion = want.PolicyVersion
				if !reflect.DeepEqual(got, want) {
					t.Fatalf("got  %+v\nwant %+v", got, want)
				}
			}
			history = want.History
		}
	}
}

func TestBuiltinHasNoBudget(t *testing.T) {
	req := decide.Request{Status: 429, Attempt: 1, Waiting: 999, RecentAttempts: 999, RecentFailures: 999}
	if d := mustDecide(t, decide.Builtin(), req); d.Action != decide.Retry {
		t.Errorf("got %+v", d)
	}
}
