package decide

import "github.com/retry-decider/decider/decide/classify"

// This file judges whether a failure applies to every call on its line. hold.go has for how
// long the line then holds, and pace.go how it reopens. docs/tuning.md gives the reasons.

// A call that is refused for the roomFromFailure-th to the roomToFailure-th time while
// others get through may need more of the limit than they leave. The line holds for it.
const (
	roomFromFailure = 4
	roomToFailure   = 7
)

// A client with so many successes in its RecentWindow has other calls.
const (
	activeSuccesses = 3  // although this one has been failing for some time
	busySuccesses   = 10 // since one agent seldom makes so many
)

// lineVerdict is what a failure means for its line.
type lineVerdict struct {
	memory      lineMemory // for the closure, if there is one
	wasDiverted bool       // the route was out of use, and this attempt tried it or was overtaken by that

	joins     bool // the line is closed already, and the failure counts no further
	closes    bool
	crowd     bool // other calls' failures close it, and not a named wait alone
	stray     bool // other calls are getting through, and some of them have failed at random too
	makesRoom bool // the line holds until this call has had its next try
	holdMs    int64
}

// readLine judges what the failure means for its line.
func (e *evaluation) readLine() lineVerdict {
	state := e.req.Line
	if state == nil {
		return lineVerdict{}
	}
	earlier, closedBefore := decodeMemory(state.Memory)
	outOfTurn := state.Admission == AdmittedScout || state.Admission == AdmittedEarly
	stillClosed := closedBefore && outOfTurn
	v := lineVerdict{memory: earlier, wasDiverted: earlier.diverted && (stillClosed || state.UnderWay)}
	sentDuringHold := state.Admission == AdmittedEarly && state.ClosedMs > 0
	v.joins = state.UnderWay || (sentDuringHold && !e.mayNeedRoom(1))
	if v.joins {
		return v
	}

	pattern := state.readPattern(earlier.background, e.settings.LineStrayRatio.Value)
	cycleMs := int64(earlier.stalledMs) + int64(state.SinceClosedMs)
	// The time of an outage says nothing of the rate that the provider accepts afterwards.
	afterOutage := earlier.strikes > 0 && e.Classification.Class != classify.RateLimit
	switch {
	case stillClosed:
		v.memory.strikes++
		v.memory.stalledMs = saturated(cycleMs)
	case closedBefore && state.Admission == AdmittedPaced && !afterOutage:
		v.memory = earlier.measure(state.acceptedSinceClosed(), cycleMs)
		v.memory.background = pattern.background
	default:
		v.memory = lineMemory{background: pattern.background}
	}
	if !e.usesLine() {
		return v
	}

	namesWaitForAll := e.namedWaitMs() > 0 && (!closedBefore || !e.waitIsForOneCall(earlier, pattern))
	v.crowd = stillClosed || pattern.bunched
	v.makesRoom = e.mayNeedRoom(v.memory.strikes) && e.othersAreCalling() && !pattern.background.explains(e.count)
	v.closes = v.crowd || namesWaitForAll || v.makesRoom
	v.stray = !v.closes && pattern.background.common() && e.recentSuccesses() >= busySuccesses
	return v
}

// usesLine reports whether the policy lets this failure close a line.
func (e *evaluation) usesLine() bool {
	c := &e.Classification
	return e.retryable && e.settings.Line.Value && c.Transient && c.Scope != classify.ScopeRequest
}

// waitIsForOneCall reports whether a line that has closed before has reason to doubt that a
// named wait applies to every call. Some servers name one with each stray failure.
func (e *evaluation) waitIsForOneCall(earlier lineMemory, pattern failurePattern) bool {
	state := e.req.Line
	if pattern.background.common() || state.acceptedWhileClosing() > 0 {
		return true
	}
	steady := earlier.steadyAt(int64(state.SinceClosedMs))
	short := e.namedWaitMs() <= 2*e.settings.LineHoldMs.Value
	return state.Admission == AdmittedPaced && steady && short
}

// othersAreCalling reports whether the client has other calls that could use up the limit.
func (e *evaluation) othersAreCalling() bool {
	return e.req.Line.Waiting > 0 || e.recentSuccesses() >= activeSuccesses
}

func (e *evaluation) recentSuccesses() int64 {
	return int64(e.req.RecentAttempts) - int64(e.req.RecentFailures)
}

// mayNeedRoom reports whether the call has often met a rate limit that other calls got past.
func (e *evaluation) mayNeedRoom(strikes uint32) bool {
	if e.Classification.Class != classify.RateLimit || e.count < roomFromFailure || e.count > roomToFailure {
		return false
	}
	state := e.req.Line
	if state.Admission == AdmittedEarly {
		// The call has skipped the line once, if it is within the hold that was made for it.
		return e.count > roomFromFailure && state.ClosedMs > 0 && int64(state.ClosedMs) <= e.scoutMs()
	}
	return strikes == 0
}
