package decide_test

import (
	"testing"

	"github.com/retry-decider/decider/decide"
)

// The promises that docs/tuning.md makes of the built-in policy.
func TestBuiltinPromises(t *testing.T) {
	for name, c := range map[string]struct {
		request      decide.Request
		retries      uint32
		leastTotalMs uint32
	}{
		"rate limit": {decide.Request{Status: 429}, 8, 90_000},
		"server":     {decide.Request{Status: 500}, 5, 50_000},
		"overload":   {decide.Request{Status: 529}, 5, 50_000},
		"connection": {decide.Request{Error: "connection reset by peer"}, 5, 20_000},
		"timeout":    {decide.Request{Error: "i/o timeout"}, 2, 0},
	} {
		req, total := c.request, uint32(0)
		for req.Attempt = 1; req.Attempt <= c.retries; req.Attempt++ {
			d := mustDecide(t, decide.Builtin(), req)
			if d.Action != decide.Retry || req.Attempt == 1 && d.MostDelayMs > 3000 || d.MaxDelayMs != 120_000 {
				t.Errorf("%s, attempt %d: %+v", name, req.Attempt, d)
			}
			total += d.LeastDelayMs
		}
		if d := mustDecide(t, decide.Builtin(), req); d.Reason != decide.RetriesExhausted || total < c.leastTotalMs {
			t.Errorf("%s: %s after waits of at least %d ms", name, d.Reason, total)
		}
	}
}

func TestBuiltinHasNoBudget(t *testing.T) {
	d := mustDecide(t, decide.Builtin(), decide.Request{Status: 429, Attempt: 1, Waiting: 999, RecentAttempts: 999, RecentFailures: 999})
	if d.Action != decide.Retry || d.LeastDelayMs < 10_000 {
		t.Errorf("a saturated provider wants a long wait, got %+v", d)
	}
}
