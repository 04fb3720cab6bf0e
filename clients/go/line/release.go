package line

import (
	"slices"
	"time"

	deciderv1 "github.com/retry-decider/decider/gen/decider/v1"
)

// maxCatchUp is how late a timer may be without slowing the pace. Calls that were
// due in that time go together.
const maxCatchUp = 20 * time.Millisecond

// Released is what [Line.Release] did.
type Released struct {
	// Admitted are the calls to send now.
	Admitted []*Call
	// Diverted are the calls that were taken out unsent, to choose a route again.
	Diverted []*Call
	// Next is when to call Release again, if nothing changes before. Zero means that there is no need.
	Next time.Time
}

// Release takes out the calls whose wait is over.
func (l *Line) Release(now time.Time) Released {
	var released Released
	l.advance(now)
	if l.phase != open && !l.nextExit.After(now) {
		l.releaseOutOfTurn(now, &released)
	}
	for len(l.queue) > 0 && l.hasTurn(now) {
		released.Admitted = append(released.Admitted, l.releaseInTurn(now))
	}
	if len(l.queue) > 0 {
		released.Next = l.nextExit
		if l.pending == 0 {
			released.Next = earliest(l.nextExit, l.nextTurn())
		}
	}
	return released
}

// advance makes the changes that come with time alone.
func (l *Line) advance(now time.Time) {
	if l.scout != nil && l.pending == 0 && !l.nextTurn().After(now) {
		l.reopen(l.nextTurn())
	}
	if l.phase == paced && l.gap(now) == 0 {
		l.phase = open
	}
}

// gap returns the least time between two sends, or 0 once the pace has ended.
func (l *Line) gap(now time.Time) time.Duration {
	stepEnd := l.progress
	for _, step := range l.closure.GetPace() {
		stepEnd = stepEnd.Add(milliseconds(step.GetDurationMs()))
		if now.Before(stepEnd) {
			return time.Duration(step.GetGapUs()) * time.Microsecond
		}
	}
	return 0
}

// nextTurn returns when a line that is not open can next send a call in its turn.
func (l *Line) nextTurn() time.Time {
	switch {
	case l.phase == paced:
		return l.nextSend
	case l.scout != nil:
		return l.scout.sentAt.Add(milliseconds(l.closure.GetScoutMs()))
	}
	return l.holdEnd
}

func (l *Line) hasTurn(now time.Time) bool {
	if l.phase == open {
		return true
	}
	return l.pending == 0 && l.scout == nil && !l.nextTurn().After(now)
}

func (l *Line) releaseInTurn(now time.Time) *Call {
	if l.phase == closed {
		return l.releaseScout(now)
	}
	call := l.queue[0]
	l.queue[0] = nil
	l.queue = l.queue[1:]
	if l.phase == open {
		l.admit(call, deciderv1.Admission_ADMISSION_UNSPECIFIED, now)
		return call
	}
	l.nextSend = latest(l.nextSend, now.Add(-maxCatchUp)).Add(l.gap(now))
	l.admit(call, deciderv1.Admission_ADMISSION_PACED, now)
	return call
}

// releaseScout sends the oldest of the calls that have been the scout least often.
func (l *Line) releaseScout(now time.Time) *Call {
	chosen := 0
	for i, call := range l.queue {
		if call.scoutTurns < l.queue[chosen].scoutTurns {
			chosen = i
		}
	}
	l.scout = l.queue[chosen]
	l.scout.scoutTurns++
	l.queue = slices.Delete(l.queue, chosen, chosen+1)
	l.admit(l.scout, deciderv1.Admission_ADMISSION_SCOUT, now)
	return l.scout
}

// releaseOutOfTurn takes out the calls that have another route, or that cannot wait any longer.
func (l *Line) releaseOutOfTurn(now time.Time, released *Released) {
	l.nextExit = now.Add(time.Hour)
	var staying []*Call
	for _, call := range l.queue {
		l.setLeaveTime(call, now)
		switch {
		case call.CanDivert && l.divertEnd.After(now):
			released.Diverted = append(released.Diverted, call)
		case call.leaveAt.After(now):
			staying = append(staying, call)
			l.nextExit = earliest(l.nextExit, call.leaveAt)
		case l.phase == closed && l.hasTurn(now):
			// It would have been sent now anyway, so it serves as the scout.
			l.scout = call
			l.admit(call, deciderv1.Admission_ADMISSION_SCOUT, now)
			released.Admitted = append(released.Admitted, call)
		default:
			l.admit(call, deciderv1.Admission_ADMISSION_EARLY, now)
			released.Admitted = append(released.Admitted, call)
		}
	}
	l.queue = staying
}

// setLeaveTime works out when a call stops waiting: at its limit, or now if the hold outlasts that.
func (l *Line) setLeaveTime(call *Call, now time.Time) {
	call.leaveAt = call.waitLimit(l.closure, l.progress)
	diverts := call.CanDivert && l.divertEnd.After(now)
	if diverts || l.holdEnd.After(call.leaveAt) {
		call.leaveAt = now
	}
}

func (l *Line) admit(call *Call, admission deciderv1.Admission, now time.Time) {
	l.sent++
	call.sequence = l.sent
	call.sentAt = now
	call.admission = admission
}
