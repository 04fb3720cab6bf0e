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
// The groups that come from one DeepSeek Harness retryPolicy share an entry.
func Schedules(f *policy.File) []Schedule {
	var schedules []Schedule
	for i, g := range f.Groups {
		if g.Source == policy.Harness && i > 0 && f.Groups[i-1].At == g.At && f.Groups[i-1].Name == g.Name {
			continue
		}
		schedules = append(schedules, newSchedule(g.Name, g.Source == policy.Builtin, f.Resolve(&g.Settings)))
	}
	return append(schedules, newSchedule(policy.BaseName, !f.OwnBase, f.Resolve()))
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
	schedule.HintedMs = Bound(min(limit, totalMs(&s, func(_, _, most int64) int64 {
		switch {
		case s.RetryAfter.Value != policy.HintIgnore:
			return s.MaxDelayMs.Value
		case s.Uses("maxSpreadMs"):
			return min(most+s.MaxSpreadMs.Value, s.MaxDelayMs.Value)
		}
		return most
	})))
	s.MaxRetries.Value = retriesWithin(&s, limit)
	schedule.WorstMs = Bound(min(limit, totalMs(&s, func(_, _, most int64) int64 { return most })))
	schedule.Attempts = Bound(min(s.MaxRetries.Value, policy.Unlimited-1) + 1)
	for n := range uint32(min(s.MaxRetries.Value, shown)) {
		plain, _, _ := s.Backoff(n + 1)
		schedule.WaitsMs = append(schedule.WaitsMs, plain)
	}
	return schedule
}

// retriesWithin returns how many retries fit in limitMs at the most.
func retriesWithin(s *policy.Settings, limitMs int64) int64 {
	for n := range min(s.MaxRetries.Value, exactRetries) {
		_, least, _ := s.Backoff(uint32(n + 1))
		if limitMs -= least; limitMs < 0 {
			return n
		}
	}
	return s.MaxRetries.Value
}

// totalMs adds up one of the results of Backoff over all the retries.
func totalMs(s *policy.Settings, pick func(plain, least, most int64) int64) int64 {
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
