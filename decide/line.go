package decide

import (
	"math"
	"slices"

	"github.com/retry-decider/decider/decide/classify"
)

// This file judges whether a failure applies to every call on its line, and for how
// long the line should hold. pace.go has how it reopens. docs/tuning.md gives the reasons.

const (
	// A line closes when stray failures would bunch as closely as these have with less than
	// this chance. One that is reopening has had trouble already, so it needs less proof.
	openChance      = 0.001
	reopeningChance = 0.06
	// youngFailures is how many failures close a line that has sent nothing else.
	youngFailures = 3
	// A call that is refused for the roomFromFailure-th to the roomToFailure-th time while
	// others get through may need more of the limit than they leave. The line holds for it.
	roomFromFailure = 3
	roomToFailure   = 6
)

// lineMemory is what a line's earlier closures found.
type lineMemory struct {
	strikes   uint32 // closures in a row with no call getting through
	stalledMs uint32 // from the first of those to the latest
	// milliRate is the rate that the provider was last seen to accept, in calls per 1,000 s. 0 if unknown.
	milliRate uint32
	confirmed uint32 // how many closures in a row have found about that rate
	diverted  bool   // the closure took the route out of use
}

func (m lineMemory) encode() string {
	w := make(tokenWriter, 0, 32)
	return w.put(memoryToken, m.strikes, m.stalledMs, m.milliRate, m.confirmed, boolNumber(m.diverted)).String()
}

func decodeMemory(text string) (lineMemory, bool) {
	r := readToken(text, memoryToken)
	m := lineMemory{
		strikes:   r.next(maxCount - 1),
		stalledMs: r.next(maxCount),
		milliRate: r.next(maxCount),
		confirmed: r.next(maxCount - 1),
		diverted:  r.next(1) == 1,
	}
	if r.garbled {
		return lineMemory{}, false
	}
	return m, true
}

// lineVerdict is what a failure means for its line.
type lineVerdict struct {
	memory      lineMemory // for the closure, if there is one
	wasDiverted bool       // the route was out of use, and this attempt tried it or was overtaken by that

	joins     bool // the line is closed already, and the failure counts no further
	closes    bool
	crowd     bool // other calls' failures close it, and not a named wait alone
	makesRoom bool // the line holds until this call has had its next try
	holdMs    int64
}

// readLine judges what the failure means for its line.
func (e *evaluation) readLine() lineVerdict {
	state := e.req.Line
	if state == nil {
		return lineVerdict{}
	}
	earlier, remembered := decodeMemory(state.Memory)
	outOfTurn := state.Admission == AdmittedScout || state.Admission == AdmittedEarly
	stillClosed := remembered && outOfTurn
	v := lineVerdict{memory: earlier, wasDiverted: earlier.diverted && (stillClosed || state.UnderWay)}
	v.joins = state.UnderWay || (state.Admission == AdmittedEarly && state.ClosedMs > 0 && !e.mayNeedRoom(1))
	cycleMs := int64(earlier.stalledMs) + int64(state.SinceClosedMs)
	switch {
	case v.joins:
	case stillClosed:
		v.memory.strikes++
		v.memory.stalledMs = saturated(cycleMs)
	case remembered && state.Admission == AdmittedPaced:
		v.memory = earlier.measure(state.accepted(), cycleMs)
	default:
		v.memory = lineMemory{}
	}
	if !e.usesLine() || v.joins {
		return v
	}

	chance := openChance
	if state.Admission == AdmittedPaced {
		chance = reopeningChance
	}
	v.crowd = stillClosed || state.failuresBunch(e.settings.LineStrayRatio.Value, chance)
	// At the rate that was found before, a refusal is the limit again. Well below it, one is a stray.
	atTheLimit := state.Admission == AdmittedPaced && v.memory.confirmed > 0
	belowTheLimit := state.Admission == AdmittedPaced && earlier.milliRate > 0 && v.memory.milliRate < earlier.milliRate &&
		v.memory.confirmed == 0
	hinted := e.namedWaitMs() > 0 && (!belowTheLimit || e.namedWaitMs() > 2*e.settings.LineHoldMs.Value)
	v.closes = v.crowd || atTheLimit || hinted
	v.makesRoom = v.closes && state.Waiting > 0 && e.mayNeedRoom(v.memory.strikes)
	return v
}

// usesLine reports whether the policy lets this failure close a line.
func (e *evaluation) usesLine() bool {
	c := &e.Classification
	return e.retryable && e.settings.Line.Value && c.Transient && c.Scope != classify.ScopeRequest
}

// mayNeedRoom reports whether the call has often met a rate limit that other calls got past.
func (e *evaluation) mayNeedRoom(strikes uint32) bool {
	if e.Classification.Class != classify.RateLimit || e.count < roomFromFailure || e.count > roomToFailure {
		return false
	}
	if e.req.Line.Admission == AdmittedEarly {
		// The call has skipped the line once, if it is within the hold that was made for it.
		return e.count > roomFromFailure && e.req.Line.ClosedMs > 0 && int64(e.req.Line.ClosedMs) <= e.scoutMs()
	}
	return strikes == 0
}

// accepted returns how many attempts got through between the line's last closure and this one.
func (s *LineState) accepted() uint32 {
	accepted := s.SentBefore
	for _, distance := range s.FailedBefore {
		if distance <= s.SentBefore && accepted > 0 {
			accepted--
		}
	}
	return accepted
}

// failuresBunch reports whether this failure and those just before it lie closer together
// than strays would, but for the given chance. Strays are strayRatio of all attempts.
func (s *LineState) failuresBunch(strayRatio, chance float64) bool {
	distances := slices.Sorted(slices.Values(s.FailedBefore))
	for i, distance := range distances {
		others := i + 1
		if distance > s.SentBefore {
			break
		}
		if others+1 >= youngFailures && uint32(others) == s.SentBefore {
			return true
		}
		// This bounds the chance of so many strays among the attempts from that failure to this one.
		bound := 1.0
		for k := range others {
			bound *= strayRatio * math.Max(1, float64(distance)-float64(k)) / float64(k+1)
		}
		if bound < chance {
			return true
		}
	}
	return false
}

// shareWait makes the call's wait that of its line, if the failure closes the line or finds it closed.
func (e *evaluation) shareWait(w *wait, v *lineVerdict) {
	if !e.usesLine() || e.req.Line == nil {
		return
	}
	state := e.req.Line
	switch {
	case v.joins && state.ClosedMs > 0:
		v.holdMs = int64(state.ClosedMs)
	case v.closes && (state.Waiting == 0 || v.makesRoom):
		// There is nobody to take turns with, so the call keeps its own schedule.
		v.holdMs = w.delay
		return
	case v.closes:
		v.holdMs = e.holdMs(v.memory.strikes, *w)
	default:
		return
	}
	v.holdMs = max(v.holdMs, w.hint)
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
func (e *evaluation) holdMs(strikes uint32, w wait) int64 {
	s := e.settings
	calls := float64(e.req.Line.Waiting) + 1
	// Calls take turns, so at this hold none of them uses up its retries sooner than it would alone.
	turn := float64(w.jittered) / calls
	if w.hint > 0 {
		return int64(min(turn, float64(w.delay)))
	}
	// A scout costs one request and a hold delays every call, so a longer line holds for less.
	ceiling := float64(s.LineMaxHoldMs.Value) * min(1, 2/math.Sqrt(calls))
	first := float64(s.LineHoldMs.Value)
	grown := first * math.Pow(holdGrowth, float64(min(strikes, 32)))
	return min(int64(max(turn, min(grown, max(first, ceiling)))), s.MaxDelayMs.Value)
}

// holdGrowth is the factor by which each failed scout lengthens the hold.
const holdGrowth = 2.5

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
