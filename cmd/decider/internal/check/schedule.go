package check

import (
	"fmt"

	"github.com/retry-decider/decider/decide/policy"
)

// schedule is what a group, with the defaults and ceilings of base, does with a call that keeps failing.
type schedule struct {
	Group    string  `json:"group"`
	Builtin  bool    `json:"builtin"`
	Attempts bound   `json:"attempts"`         // the first one included
	WaitsMs  []int64 `json:"firstWaitsMs"`     // before jitter
	WorstMs  bound   `json:"worstTotalMs"`     // of waiting, with no hint and no contention
	HintedMs bound   `json:"worstWithHintsMs"` // if those stretch each wait as far as allowed
}

// bound is the most that something can be, or [policy.Unlimited].
type bound int64

// MarshalJSON writes null for no bound.
func (b bound) MarshalJSON() ([]byte, error) {
	if b == policy.Unlimited {
		return []byte("null"), nil
	}
	return fmt.Append(nil, int64(b)), nil
}

func (b bound) describe(format func(int64) string) string {
	if b == policy.Unlimited {
		return "unlimited"
	}
	return format(int64(b))
}

// attempts returns the bound on a call's attempts, given that on its retries.
func attempts(retries int64) bound {
	if retries == policy.Unlimited {
		return policy.Unlimited
	}
	return bound(retries + 1)
}

// schedules returns the schedule of each group in order, and then that of base.
// The groups that come from one entry of the file share a schedule.
func schedules(f *policy.File) []schedule {
	var list []schedule
	for _, g := range f.Groups {
		if !g.Continues {
			list = append(list, newSchedule(g.Name, g.Source == policy.Builtin, f.Resolve(&g, nil)))
		}
	}
	return append(list, newSchedule(policy.BaseName, !f.OwnBase, f.Resolve(nil, nil)))
}

func newSchedule(name string, builtin bool, s policy.Settings) schedule {
	const shownWaits = 5
	result := schedule{Group: name, Builtin: builtin, Attempts: 1, WaitsMs: []int64{}}
	if !s.Retries() {
		return result
	}
	limitMs := int64(policy.Unlimited)
	if s.MaxElapsedMs.IsSet() {
		limitMs = s.MaxElapsedMs.Value
	}
	stretchedMs := s.TotalWaitMs(func(b policy.Backoff) int64 { return stretched(&s, b) })
	result.HintedMs = bound(min(limitMs, stretchedMs))

	s.MaxRetries.Value = s.RetriesWithin(limitMs)
	longestMs := s.TotalWaitMs(func(b policy.Backoff) int64 { return b.Max })
	result.WorstMs = bound(min(limitMs, longestMs))
	result.Attempts = attempts(s.MaxRetries.Value)
	for n := range uint32(min(s.MaxRetries.Value, shownWaits)) {
		result.WaitsMs = append(result.WaitsMs, s.Backoff(n+1).Plain)
	}
	return result
}

// stretched returns the longest that a hint or contention can make a wait.
func stretched(s *policy.Settings, b policy.Backoff) int64 {
	switch {
	case s.RetryAfter.Value != policy.HintIgnore:
		return s.MaxDelayMs.Value
	case s.Uses("maxSpreadMs"):
		return min(b.Max+s.MaxSpreadMs.Value, s.MaxDelayMs.Value)
	}
	return b.Max
}
