package line

import (
	"slices"
	"testing"

	deciderv1 "github.com/retry-decider/decider/gen/decider/v1"
)

func closure(holdMs uint32) *deciderv1.LineClosure {
	return &deciderv1.LineClosure{
		HoldMs: holdMs, ScoutMs: 300, MaxWaitMs: 60_000,
		Pace: []*deciderv1.PaceStep{{DurationMs: 1000, GapUs: 400_000}},
	}
}

// join adds a call that is named for the time at which it began.
func join(l *Line, began, now int64) *Call {
	call := &Call{Began: at(began), Owner: began}
	l.Join(call, at(now))
	return call
}

func wantAdmitted(t *testing.T, l *Line, now int64, want ...int64) Released {
	t.Helper()
	released := l.Release(at(now))
	var got []int64
	for _, call := range released.Admitted {
		got = append(got, call.Owner.(int64))
	}
	if !slices.Equal(got, want) {
		t.Fatalf("at %d ms the line admitted %v, want %v", now, got, want)
	}
	return released
}

func refuse(l *Line, call *Call, closure *deciderv1.LineClosure, now int64) *deciderv1.LineState {
	state := l.Failed(call, at(now))
	l.Decided(call, closure, at(now))
	return state
}

func TestScoutThenOldestFirstAtThePace(t *testing.T) {
	var l Line
	l.Close(closure(1000), at(0))
	for _, began := range []int64{5, 1, 4, 2, 3} {
		join(&l, began, 10)
	}
	if next := wantAdmitted(t, &l, 999).Next; !next.Equal(at(1000)) {
		t.Errorf("the next release is at %v", next)
	}
	wantAdmitted(t, &l, 1000, 1)
	wantAdmitted(t, &l, 1399) // The scout is through at 1300, with no answer yet.
	wantAdmitted(t, &l, 1400, 2)
	wantAdmitted(t, &l, 1800, 3)
	wantAdmitted(t, &l, 2300, 4, 5)
}

func TestCallsTakeTurnsAsTheScout(t *testing.T) {
	var l Line
	l.Close(closure(1000), at(0))
	first := join(&l, 1, 10)
	join(&l, 2, 10)
	wantAdmitted(t, &l, 1000, 1)
	refuse(&l, first, closure(1000), 1100)
	l.Join(first, at(2100))
	wantAdmitted(t, &l, 2100, 2)
}

func TestRefusalsUnderWayCountOnce(t *testing.T) {
	var l Line
	first, second := join(&l, 1, 0), join(&l, 2, 0)
	wantAdmitted(t, &l, 0, 1, 2)
	closing, late := closure(1000), closure(5000)
	closing.Memory, late.Memory = "closing", "late"
	refuse(&l, first, closing, 100)
	if state := refuse(&l, second, late, 110); !state.UnderWay || !slices.Equal(state.FailedBefore, []uint32{1}) {
		t.Errorf("got %v", state)
	}
	if l.closure.Memory != "closing" || l.HoldMs(at(110)) != 5000 {
		t.Errorf("the later refusal should only lengthen the hold: %v, %d ms", l.closure, l.HoldMs(at(110)))
	}
}

func TestCallThatCannotWaitOutTheHoldGoesAtOnce(t *testing.T) {
	var l Line
	long := closure(30_000)
	long.ContextLimits = []*deciderv1.ContextLimit{{Key: "priority", Values: []string{"high"}, MaxWaitMs: 2000}}
	l.Close(long, at(0))
	join(&l, 1, 10)
	l.Join(&Call{Began: at(2), Deadline: at(30_500), Owner: int64(2)}, at(10))
	l.Join(&Call{Began: at(3), Context: map[string]string{"priority": "High"}, Owner: int64(3)}, at(10))
	wantAdmitted(t, &l, 10, 2, 3)
	l.Close(closure(61_000), at(20))
	wantAdmitted(t, &l, 20, 1)
}

func TestCanceledScoutIsReplaced(t *testing.T) {
	var l Line
	l.Close(closure(0), at(0))
	scout, waiter := join(&l, 1, 0), join(&l, 2, 0)
	join(&l, 3, 0)
	wantAdmitted(t, &l, 0, 1)
	l.Leave(waiter)
	l.Leave(scout)
	wantAdmitted(t, &l, 1, 3)
}

func TestOneCallTriesARouteAfterItsCoolDown(t *testing.T) {
	lines := []*Line{{}, {}}
	cooling := closure(0)
	cooling.DivertMs = 5000
	lines[0].Close(cooling, at(0))
	wantChosen := func(now int64, want int) {
		t.Helper()
		if got, _ := Choose(lines, at(now)); got != want {
			t.Fatalf("at %d ms route %d was chosen, want %d", now, got, want)
		}
	}
	wantChosen(4999, 1)
	wantChosen(5000, 0)
	join(lines[0], 1, 5000)
	wantAdmitted(t, lines[0], 5000, 1)
	wantChosen(5299, 1)
	wantChosen(5300, 0)

	lines[1].Close(cooling, at(6000))
	lines[0].Close(cooling, at(7000))
	wantChosen(8000, 1) // Every route is closed, and this one opens first.
}
