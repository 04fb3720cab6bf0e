package check

import (
	"fmt"

	"github.com/retry-decider/decider/decide/policy"
)

// exactRetries is how many waits are added one by one. Any later ones are each
// taken to be as long as the last, which bounds them from above.
const exactRetries = 256

// Schedule is what a group does, laid over base, with a call that keeps failing.
type Schedule struct {
	Group    string  `json:"group"`
	Builtin  bool    `json:"builtin"`
	Attempts Bound   `json:"attempts"`         // the first one included
	WaitsMs  []int64 `json:"firstWaitsMs"`     // before jitter
	WorstMs  Bound   `json:"worstTotalMs"`     // of waiting, with no hint and no contention
	HintedMs Bound   `json:"worstWithHintsMs"` // if those stretch each wait as far as allowed
}

// Bound is the most that something can be, or [policy.Unlimited].
type Bound int64

// MarshalJSON writes null for no bound.
func (b Bound) MarshalJSON() ([]byte, error) {
	if b == policy.Unlimited {
		return []byte("null"), nil
	}
	return fmt.Append(nil, int64(b)), nil
}

// Schedules returns the schedule of each group in order, and then that of base.
// The groups that come from one entry of the file share a schedule.
func Schedules(f *policy.File) []Schedule {
	var schedules []Schedule
	for _, g := range f.Groups {
		if g.Continues {
			continue
		}
		schedules = append(schedules, newSchedule(g.Name, g.Source == policy.Builtin, f.Resolve(&g, nil)))
	}
	return append(schedules, newSchedule(policy.BaseName, !f.OwnBase, f.Resolve(nil, nil)))
}

func newSchedule(name string, builtin bool, s policy.Settings) Schedule {
	const shown = 5
	schedule := Schedule{Group: name, Builtin: builtin, Attempts: 1, WaitsMs: []int64{}}
	if !s.Retries() {
		return schedule
	}
	limit := int64(policy.Unlimited)
	if s.MaxElapsedMs.IsSet() {
		limit = s.MaxElapsedMs.Value
	}
	schedule.HintedMs = Bound(min(limit, totalMs(&s, func(b policy.Backoff) int64 {
		switch {
		case s.RetryAfter.Value != policy.HintIgnore:
			return s.MaxDelayMs.Value
		case s.Uses("maxSpreadMs"):
			return min(b.Max+s.MaxSpreadMs.Value, s.MaxDelayMs.Value)
		}
		return b.Max
	})))
	s.MaxRetries.Value = retriesWithin(&s, limit)
	schedule.WorstMs = Bound(min(limit, totalMs(&s, func(b policy.Backoff) int64 { return b.Max })))
	schedule.Attempts = Bound(min(s.MaxRetries.Value, policy.Unlimited-1) + 1)
	for n := range uint32(min(s.MaxRetries.Value, shown)) {
		schedule.WaitsMs = append(schedule.WaitsMs, s.Backoff(n+1).Plain)
	}
	return schedule
}

// retriesWithin returns how many retries fit in limitMs at the most.
func retriesWithin(s *policy.Settings, limitMs int64) int64 {
	for n := range min(s.MaxRetries.Value, exactRetries) {
		limitMs -= s.Backoff(uint32(n + 1)).Min
		if limitMs < 0 {
			return n
		}
	}
	return s.MaxRetries.Value
}

// totalMs adds up one of the results of Backoff over all the retries.
func totalMs(s *policy.Settings, pick func(policy.Backoff) int64) int64 {
	retries := s.MaxRetries.Value
	if retries == policy.Unlimited {
		return policy.Unlimited
	}
	var total int64
	for n := range uint32(min(retries, exactRetries)) {
		total += pick(s.Backoff(n + 1))
	}
	if retries > exactRetries {
		total += (retries - exactRetries) * pick(s.Backoff(uint32(retries)))
	}
	return total
}
