package decide

import (
	"hash/fnv"
	"math/rand/v2"

	"github.com/retry-decider/decider/decide/policy"
)

// wait is how long a retry would wait and why, in milliseconds.
type wait struct {
	delay       int64
	reason      Reason
	least, most int64 // the range of delay over all request ids

	backoff int64 // the schedule's wait, before jitter
	hint    int64 // the server's wait, if the policy accepts it
	spread  int64 // the most that contention adds
	cut     bool  // shortened to fit RemainingMs
}

// plan works out the wait before the coming retry. The guards may yet refuse it.
func (e *evaluation) plan() wait {
	s := e.settings
	var w wait
	w.backoff, w.least, w.most = s.Backoff(e.req.Attempt)
	if s.RetryAfter.Value != policy.HintIgnore && !e.hintTooLong() {
		w.hint = int64(e.Classification.HintMs)
	}
	exact := w.hint > 0 && s.RetryAfter.Value == policy.HintExact
	if exact || w.hint > 0 && e.req.Attempt == 1 {
		w.least, w.most = w.hint, w.hint
	}
	if !exact {
		w.spread = e.spread(max(w.most, w.hint))
	}

	// One draw places a call in both the jitter and the spread.
	draw := e.draw()
	jittered, leastSpread := between(w.least, w.most, draw), int64(float64(w.spread)*leastSpreadShare)
	w.delay = max(jittered, w.hint) + between(leastSpread, w.spread, draw)
	w.least, w.most = max(w.least, w.hint)+leastSpread, max(w.most, w.hint)+w.spread
	w.reason = Backoff
	if w.hint > 0 && w.hint >= jittered {
		w.reason = ServerHint
	}
	if e.req.RemainingMs != nil {
		e.fit(&w)
	}
	return w
}

// between maps a draw from [0, 1) evenly onto the whole numbers from least to most.
func between(least, most int64, draw float64) int64 {
	return min(most, least+int64(draw*float64(most-least+1)))
}

// fit cuts a wait that is too long for the caller's deadline to half of the time
// that remains, but never below the hint.
func (e *evaluation) fit(w *wait) {
	remaining := int64(*e.req.RemainingMs)
	half := max(remaining/2, w.hint)
	if e.passesRemaining(w.most) {
		w.least, w.most = min(w.least, half), min(w.most, max(half, remaining-attemptRoomMs))
	}
	if e.passesRemaining(w.delay) && half < w.delay {
		w.delay, w.cut, w.reason = half, true, Backoff
		if half == w.hint {
			w.reason = ServerHint
		}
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
	// SplitMix64, since FNV alone leaves ids that differ in their last byte close together.
	x := id.Sum64() + uint64(e.req.Attempt)*0x9e3779b97f4a7c15
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return float64((x^x>>31)>>11) / (1 << 53)
}
