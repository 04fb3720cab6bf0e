package check

import (
	"testing"

	"github.com/retry-decider/decider/decide/policy"
)

func TestSchedules(t *testing.T) {
	const none = policy.Unlimited
	for settings, want := range map[string][3]bound{ // attempts, worst total, with hints
		"action: fail": {1, 0, 0},
		"maxRetries: 3, delaysMs: [100, 200], jitterRatio: 0.5":           {4, 750, 3000},
		"maxRetries: 3, delaysMs: [100], retryAfter: ignore":              {4, 300, 300},
		"maxRetries: unlimited":                                           {none, none, none},
		"maxRetries: unlimited, delaysMs: [400], maxElapsedMs: 1000":      {3, 800, 1000},
		"maxRetries: 4000000000, delaysMs: [1, 1000], retryAfter: ignore": {4e9 + 1, 4e12 - 999, 4e12 - 999},
		"maxRetries: 4, delayStrategy: exponential, baseDelayMs: 300":     {5, 2900, 4000},
	} {
		group := "{name: g, match: {any: true}, policy: {maxDelayMs: 1000, " + settings + "}}"
		file, err := policy.Read("p", []byte("retry: {errorPolicies: ["+group+"]}"))
		if err != nil {
			t.Fatal(err)
		}
		s := schedules(file)[0]
		if got := [3]bound{s.Attempts, s.WorstMs, s.HintedMs}; got != want {
			t.Errorf("%s: got %v, want %v", settings, got, want)
		}
	}
}
