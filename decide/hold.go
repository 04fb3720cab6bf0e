package decide

import (
	"math"

	"github.com/retry-decider/decider/decide/classify"
)

// This file works out for how long a closed line holds, and what that means for the call's own wait.

const (
	// holdGrowth is the factor by which each failed scout lengthens the hold.
	holdGrowth = 2.5
	// holdCalls is how many calls' time, at a measured rate, is enough for a first hold.
	holdCalls = 4
	// firstRoomHolds is the first hold for a large call, as a multiple of lineHoldMs.
	firstRoomHolds = 4
	// maxQuickRetries is how many of a call's retries come quickly while its failures look like strays.
	maxQuickRetries = 3
)

// fitWaitToLine changes the call's wait by what its line knows.
func (e *evaluation) fitWaitToLine(w *wait, v *lineVerdict) {
	if !e.usesLine() || e.req.Line == nil {
		return
	}
	state := e.req.Line
	switch {
	case v.stray:
		e.retryQuickly(w)
	case v.joins && state.ClosedMs > 0:
		e.shareHold(w, v, int64(state.ClosedMs))
	case !v.closes:
	case v.makesRoom:
		// Each try leaves twice the room of the one before.
		e.shareHold(w, v, min(w.delay, firstRoomHolds*e.settings.LineHoldMs.Value<<(e.count-roomFromFailure)))
	case state.Waiting == 0:
		// There is nobody to take turns with, so the call keeps its own schedule.
		// A new call need not wait that out.
		v.holdMs = min(w.delay, e.holdMs(&v.memory, w.hint))
	default:
		// Calls take turns, so at this hold none of them uses up its retries sooner than it would alone.
		turn := min(w.jittered/(int64(state.Waiting)+1), w.delay)
		e.shareHold(w, v, max(turn, e.holdMs(&v.memory, w.hint)))
	}
}

// retryQuickly shortens the wait after a stray. A schedule takes a second failure for
// an outage, but the line has seen that other calls get through.
func (e *evaluation) retryQuickly(w *wait) {
	first := e.settings.Backoff(1)
	low := first.Min * int64(e.count)
	high := first.Max * int64(e.count)
	if e.count == 1 || e.count > maxQuickRetries || high >= w.delay {
		return
	}
	w.set(between(low, high, e.draw()), low, high)
	w.spread = 0
	w.quick = true
}

// shareHold sets the line's hold, and has the call wait for that in place of its own schedule.
func (e *evaluation) shareHold(w *wait, v *lineVerdict, holdMs int64) {
	v.holdMs = max(holdMs, w.hint)
	delay := min(v.holdMs, e.settings.MaxDelayMs.Value)
	if e.passesMaxElapsed(delay) {
		return // The call's own wait may still fit, and the line then lets it out early.
	}
	w.set(delay, delay, delay)
	w.spread = 0
	w.shared = true
	e.fit(w)
}

// holdMs returns the least that a line waits before its next scout.
func (e *evaluation) holdMs(m *lineMemory, hintMs int64) int64 {
	if hintMs > 0 {
		return hintMs
	}
	s := e.settings
	first := float64(s.LineHoldMs.Value)
	if m.milliRate > 0 && m.strikes == 0 {
		// A fast limit soon has room again, and may not save up what a longer hold leaves unused.
		first = min(first, max(float64(s.LineScoutMs.Value), holdCalls*1e6/float64(m.milliRate)))
	}
	grown := first * math.Pow(holdGrowth, float64(min(m.strikes, 32)))
	// A scout costs one request and a hold delays every call, so a longer line holds for less.
	calls := float64(e.req.Line.Waiting) + 1
	ceiling := float64(s.LineMaxHoldMs.Value) * min(1, 2/math.Sqrt(calls))
	hold := min(grown, max(first, ceiling))
	if m.strikes > 0 && e.Classification.Class == classify.RateLimit {
		// A window that is used up again stays shut for as long as it did before.
		hold = max(hold, float64(m.windowMs)-float64(m.stalledMs))
	}
	return min(int64(hold), s.MaxDelayMs.Value)
}

// outlastedByOutage reports whether the line has been shut for longer than the call's whole
// schedule. A call that waits there uses few retries, so their number alone would not end it.
func (e *evaluation) outlastedByOutage(v *lineVerdict) bool {
	state := e.req.Line
	if !e.usesLine() || state == nil || e.count == 1 {
		return false
	}
	takesTurns := state.Admission == AdmittedScout && state.Waiting > 0
	if !takesTurns && state.Admission != AdmittedEarly {
		return false
	}
	stalledMs := int64(v.memory.stalledMs)
	if v.joins {
		stalledMs += int64(state.SinceClosedMs)
	}
	// The time of its attempts is no wait. They are taken to have been as long as this one.
	waitedMs := float64(e.req.ElapsedMs) - float64(e.count)*float64(state.AttemptMs)
	patience := max(e.settings.PatienceMs(), e.settings.MaxDelayMs.Value)
	return e.settings.MaxRetries.Value != Unlimited && min(float64(stalledMs), waitedMs) > float64(patience)
}
