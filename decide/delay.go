package decide

import (
	"hash/fnv"
	"math/rand/v2"

	"github.com/retry-decider/decider/decide/policy"
)

// aheadDivisor shortens the backoff of a call that is ahead of its schedule. What is
// left still keeps the calls that were given one wait from coming back together.
const aheadDivisor = 4

// wait is how long a retry would wait and why, in milliseconds.
type wait struct {
	delay    int64
	reason   Reason
	min, max int64 // the range of delay over all request ids

	backoff  int64 // the schedule's wait, before jitter
	jittered int64 // the same after jitter
	hint     int64 // the server's wait, if the policy accepts it
	spread   int64 // the most that contention adds
	shared   bool  // the line's hold took the place of the schedule
	quick    bool  // the line showed the failure to be a stray, so the schedule was cut short
	ahead    bool  // named waits put the call ahead of its schedule, so the backoff was shortened
	cut      bool  // shortened to fit RemainingMs
}

// plan works out the wait before the coming retry. The guards may yet refuse it.
func (e *evaluation) plan() wait {
	s := e.settings
	backoff := s.Backoff(e.count)
	// One draw places a call in both the jitter and the spread.
	draw := e.draw()
	w := wait{backoff: backoff.Plain, jittered: between(backoff.Min, backoff.Max, draw)}
	if s.RetryAfter.Value != policy.HintIgnore && !e.hintTooLong() {
		w.hint = int64(e.Classification.HintMs)
	}

	exact := w.hint > 0 && s.RetryAfter.Value == policy.HintExact
	switch {
	case exact, w.hint > 0 && e.count == 1:
		w.set(w.hint, w.hint, w.hint)
	case w.hint > 0 && e.aheadOfSchedule():
		w.set(w.jittered/aheadDivisor, backoff.Min/aheadDivisor, backoff.Max/aheadDivisor)
		w.ahead = true
	default:
		w.set(w.jittered, backoff.Min, backoff.Max)
	}
	if !exact {
		w.spread = e.spread(w.max)
		minSpread := int64(float64(w.spread) * minSpreadShare)
		w.delay += between(minSpread, w.spread, draw)
		w.min += minSpread
		w.max += w.spread
	}
	e.fit(&w)
	return w
}

// aheadOfSchedule reports whether named waits have kept the call for longer than its schedule
// would have, the coming wait included. A full backoff on top would only make it late.
// A group without the line keeps its full backoff, which is all that spreads its crowd.
func (e *evaluation) aheadOfSchedule() bool {
	return e.settings.Line.Value && int64(e.req.ElapsedMs) >= e.settings.WaitedByMs(e.count)
}

// set gives the wait a delay and a range, none of them shorter than the hint.
func (w *wait) set(delay, low, high int64) {
	w.delay = max(delay, w.hint)
	w.min = max(low, w.hint)
	w.max = max(high, w.hint)
	w.reason = Backoff
	if w.hint > 0 && w.hint >= delay {
		w.reason = ServerHint
	}
}

// between maps a draw from [0, 1) evenly onto the whole numbers from low to high.
func between(low, high int64, draw float64) int64 {
	return min(high, low+int64(draw*float64(high-low+1)))
}

// fit cuts a wait that is too long for the caller's deadline to half of the time
// that remains, but never below the hint.
func (e *evaluation) fit(w *wait) {
	if e.req.RemainingMs == nil {
		return
	}
	remaining := int64(*e.req.RemainingMs)
	half := max(remaining/2, w.hint)
	if e.passesRemaining(w.max) {
		w.min = min(w.min, half)
		w.max = min(w.max, max(half, remaining-attemptRoomMs))
	}
	w.cut = e.passesRemaining(w.delay) && half < w.delay
	if w.cut {
		w.set(half, w.min, w.max)
	}
}

// draw returns a number in [0, 1) that depends only on the request id and the
// attempt, or a random one if there is no id. Replicas of different releases
// should agree on it, so the hash must not change.
func (e *evaluation) draw() float64 {
	if e.req.RequestID == "" {
		return rand.Float64()
	}
	id := fnv.New64a()
	_, _ = id.Write([]byte(e.req.RequestID))
	// SplitMix64 follows, since FNV alone leaves ids that differ in their last byte close together.
	x := id.Sum64() + uint64(e.req.Attempt)*0x9e3779b97f4a7c15
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return float64((x^x>>31)>>11) / (1 << 53)
}
