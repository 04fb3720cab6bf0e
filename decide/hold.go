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
	case state.Waiting == 0:
		// There is nobody to take turns with, so the call keeps its own schedule.
		v.holdMs = w.delay
	case v.makesRoom:
		// Each try leaves twice the room of the one before.
		e.shareHold(w, v, min(w.delay, e.settings.LineHoldMs.Value*4<<(e.count-roomFromFailure)))
	default:
		e.shareHold(w, v, e.holdMs(&v.memory, *w))
	}
}

// retryQuickly shortens the wait after a stray. A schedule takes a second failure for a sign
// of an outage, but the line has seen that other calls get through.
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

// holdMs returns how long a line with other calls in it waits before its next scout.
func (e *evaluation) holdMs(m *lineMemory, w wait) int64 {
	s := e.settings
	calls := float64(e.req.Line.Waiting) + 1
	// Calls take turns, so at this hold none of them uses up its retries sooner than it would alone.
	turn := float64(w.jittered) / calls
	if w.hint > 0 {
		return int64(min(turn, float64(w.delay)))
	}

	first := float64(s.LineHoldMs.Value)
	if m.milliRate > 0 && m.strikes == 0 {
		// A fast limit soon has room again, and may not save up what a longer hold leaves unused.
		first = min(first, max(float64(s.LineScoutMs.Value), holdCalls*1e6/float64(m.milliRate)))
	}
	grown := first * math.Pow(holdGrowth, float64(min(m.strikes, 32)))
	// A scout costs one request and a hold delays every call, so a longer line holds for less.
	ceiling := float64(s.LineMaxHoldMs.Value) * min(1, 2/math.Sqrt(calls))
	hold := max(turn, min(grown, max(first, ceiling)))
	if m.strikes > 0 && e.Classification.Class == classify.RateLimit {
		// A window that is used up again stays shut for as long as it did before.
		hold = max(hold, float64(m.windowMs)-float64(m.stalledMs))
	}
	return min(int64(hold), s.MaxDelayMs.Value)
}

// outlastedByOutage reports whether the line has been shut for longer than the call's whole
// schedule. A call that waits there uses few retries, so their number alone would not end it.
func (e *evaluation) outlastedByOutage(v *lineVerdict) bool {
	if !e.usesLine() || e.req.Line == nil || e.req.Line.Admission != AdmittedEarly {
		return false
	}
	stalledMs := int64(v.memory.stalledMs)
	if v.joins {
		stalledMs += int64(e.req.Line.SinceClosedMs)
	}
	patience := max(e.settings.PatienceMs(), e.settings.MaxDelayMs.Value)
	return e.count > 1 && min(stalledMs, int64(e.req.ElapsedMs)) > patience
}
