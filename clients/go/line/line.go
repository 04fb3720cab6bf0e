package line

import (
	"slices"
	"sort"
	"time"

	deciderv1 "github.com/retry-decider/decider/gen/decider/v1"
)

// maxFailures is how many failed calls a line remembers, which is all that a question may list.
const maxFailures = 32

type phase uint8

const (
	open   phase = iota
	closed       // holding, and then waiting for a scout to get through
	paced        // following a scout that got through
)

// Line is the queue for one origin, model and credential. The zero value is an open
// line. It is not safe for concurrent use.
type Line struct {
	// Sleeping is the number of calls that wait out a retry's delay, and will then
	// join. The owner keeps it.
	Sleeping int

	phase   phase
	queue   []*Call // oldest first
	sent    int64
	failed  []failure // of different calls, the latest last
	pending int       // failures whose decision has not come yet

	closure     *deciderv1.LineClosure
	closedAt    time.Time
	sentAtClose int64     // the value of sent when the line closed
	holdEnd     time.Time // no scout goes before it
	divertEnd   time.Time // zero unless calls that have another route take that one
	scout       *Call     // under way

	progress time.Time // when a scout last got through
	nextSend time.Time // while paced
	nextExit time.Time // no call in the queue has an earlier leaveAt
}

type failure struct {
	call     *Call
	sequence int64
}

// Join puts a call in the line. [Line.Release] says when it may go, which is at once if the line is open.
func (l *Line) Join(call *Call, now time.Time) {
	call.joinedAt = now
	place := sort.Search(len(l.queue), func(i int) bool { return l.queue[i].Began.After(call.Began) })
	l.queue = slices.Insert(l.queue, place, call)
	if l.phase != open {
		l.setLeaveTime(call, now)
		l.nextExit = earliest(l.nextExit, call.leaveAt)
	}
}

// Skip admits a call at once, for a decision that has skip_line.
func (l *Line) Skip(call *Call, now time.Time) {
	l.admit(call, deciderv1.Admission_ADMISSION_EARLY, now)
}

// Leave takes out a call that was canceled, whether it is waiting or under way.
func (l *Line) Leave(call *Call) {
	if i := slices.Index(l.queue, call); i >= 0 {
		l.queue = slices.Delete(l.queue, i, i+1)
	}
	if l.scout == call {
		l.scout = nil
	}
}

// Succeeded records that the call's attempt was answered.
func (l *Line) Succeeded(call *Call, now time.Time) {
	if l.scout == call {
		l.reopen(now)
	}
}

// Failed records that the call's attempt failed, and returns the line's state for
// the question. A line that is not open sends nobody in turn until [Line.Decided],
// which must follow even if there is no decision.
func (l *Line) Failed(call *Call, now time.Time) *deciderv1.LineState {
	l.pending++
	// One call that keeps failing says nothing of the others, so it is listed once.
	l.failed = slices.DeleteFunc(l.failed, func(f failure) bool { return f.call == call })
	state := &deciderv1.LineState{
		Memory:     l.closure.GetMemory(),
		Waiting:    uint32(len(l.queue) + l.Sleeping),
		SentBefore: uint32(min(max(0, call.sequence-l.sentAtClose-1), maxSentBefore)),
		ClosedMs:   l.HoldMs(now),
		Admission:  call.admission,
		UnderWay:   l.wasUnderWay(call),
		AttemptMs:  inMilliseconds(now.Sub(call.sentAt)),
	}
	if l.closure != nil {
		state.SinceClosedMs = max(1, inMilliseconds(now.Sub(l.closedAt)))
	}
	for _, f := range l.failed {
		if f.sequence < call.sequence {
			state.FailedBefore = append(state.FailedBefore, uint32(min(call.sequence-f.sequence, maxSentBefore)))
		}
	}
	l.failed = append(l.failed, failure{call, call.sequence})
	if len(l.failed) > maxFailures {
		l.failed = slices.Delete(l.failed, 0, 1)
	}
	return state
}

// maxSentBefore keeps counts of sends within the API's numbers.
const maxSentBefore = 1<<32 - 1

// Decided ends what [Line.Failed] began. closure is the decision's close_line, or nil.
func (l *Line) Decided(call *Call, closure *deciderv1.LineClosure, now time.Time) {
	l.pending--
	switch {
	case closure == nil && l.scout == call:
		// The provider took the call, and only found fault with it.
		l.reopen(now)
	case closure == nil:
	case l.wasUnderWay(call):
		// Another call's failure has closed the line already, and this one is not counted again.
		l.hold(closure, now)
	default:
		l.Close(closure, now)
	}
}

// Close closes the line. Its owner calls it for a closure's other_routes.
func (l *Line) Close(closure *deciderv1.LineClosure, now time.Time) {
	l.closure = closure
	l.closedAt = now
	l.sentAtClose = l.sent
	l.nextExit = now // The closure has its own limits, so each call is looked at again.
	l.hold(closure, now)
}

// hold stops the line for at least the closure's times.
func (l *Line) hold(closure *deciderv1.LineClosure, now time.Time) {
	l.phase = closed
	l.scout = nil
	l.holdEnd = latest(l.holdEnd, now.Add(milliseconds(closure.GetHoldMs())))
	if closure.GetDivertMs() > 0 {
		l.divertEnd = latest(l.divertEnd, now.Add(milliseconds(closure.GetDivertMs())))
	}
	if closure.GetDivertMs() > 0 || l.holdEnd.After(l.nextExit) {
		l.nextExit = now
	}
}

func (l *Line) reopen(now time.Time) {
	l.phase = paced
	l.progress = now
	l.nextSend = l.scout.sentAt.Add(l.gap(now))
	l.scout = nil
	l.divertEnd = time.Time{}
}

func (l *Line) wasUnderWay(call *Call) bool { return call.sequence <= l.sentAtClose }

// HoldMs returns for how long the line sends no scout.
func (l *Line) HoldMs(now time.Time) uint32 { return inMilliseconds(l.holdEnd.Sub(now)) }

// ClosedMs returns for how long the line's route is out of use: its hold, or its cool-down if that is longer.
func (l *Line) ClosedMs(now time.Time) uint32 {
	return inMilliseconds(l.reopensAt().Sub(now))
}

// Waiting returns the number of calls in the line.
func (l *Line) Waiting() int { return len(l.queue) }

// InUse reports whether the line holds a call or a closure. One that does not may be dropped.
func (l *Line) InUse(now time.Time) bool {
	return len(l.queue)+l.Sleeping+l.pending > 0 || l.ClosedMs(now) > 0
}
