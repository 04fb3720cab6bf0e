package decide_test

import (
	"testing"

	"github.com/retry-decider/decider/decide"
)

// onLine decides about a first failure on a line, under the built-in policy.
func onLine(t *testing.T, req decide.Request, line decide.LineState) decide.Decision {
	t.Helper()
	req.Attempt = max(1, req.Attempt)
	req.RequestID = "id"
	req.Line = &line
	d, err := decide.Builtin().Decide(&req, now)
	if err != nil {
		t.Fatal(err)
	}
	return d
}

func perSecond(step decide.PaceStep) float64 { return 1e6 / float64(step.GapUs) }

var (
	throttled   = decide.Request{Status: 429}
	unavailable = decide.Request{Status: 503}
	waitOne     = decide.Request{Status: 429, RetryAfter: "1"}
	// crowded is an open line on which the last three calls have failed.
	crowded = decide.LineState{SentBefore: 50, FailedBefore: []uint32{1, 2}, Waiting: 24, AttemptMs: 50}
)

func TestWhatClosesAnOpenLine(t *testing.T) {
	everyFifth := []uint32{1, 2, 7, 12, 17, 22, 27, 32, 37, 42, 47}
	for name, c := range map[string]struct {
		request      decide.Request
		sent         uint32
		failedBefore []uint32
		closes       bool
	}{
		"a named wait":                       {waitOne, 0, nil, true},
		"one failure":                        {unavailable, 1000, nil, false},
		"the first two":                      {unavailable, 1, []uint32{1}, false},
		"the first three":                    {unavailable, 2, []uint32{1, 2}, true},
		"two in a row after a clean run":     {unavailable, 500, []uint32{1}, true},
		"three far apart":                    {unavailable, 500, []uint32{20, 40}, false},
		"three in a row among many strays":   {unavailable, 50, everyFifth, false},
		"six in a row among many strays":     {unavailable, 50, append(everyFifth[:8:8], 3, 4, 5), true},
		"a fault of the request":             {decide.Request{Status: 400}, 2, []uint32{1, 2}, false},
		"an empty account, with no route":    {decide.Request{Status: 402}, 2, []uint32{1, 2}, false},
		"failures from before the line shut": {unavailable, 0, []uint32{1, 2, 3}, false},
	} {
		d := onLine(t, c.request, decide.LineState{SentBefore: c.sent, FailedBefore: c.failedBefore, Waiting: 3})
		if closes := d.CloseLine != nil; closes != c.closes {
			t.Errorf("%s: closes is %t", name, closes)
		}
	}
}

func TestFailedScoutsLengthenTheHold(t *testing.T) {
	d := onLine(t, throttled, crowded)
	// With 25 calls in the line, the ceiling is two fifths of lineMaxHoldMs.
	for _, want := range []uint32{1000, 2500, 6250, 10_000, 10_000} {
		if d.CloseLine.HoldMs < want || d.CloseLine.HoldMs > want+64 || d.DelayMs != d.CloseLine.HoldMs {
			t.Fatalf("holds for %d and waits %d, want %d", d.CloseLine.HoldMs, d.DelayMs, want)
		}
		d = onLine(t, throttled, decide.LineState{
			Memory: d.CloseLine.Memory, Admission: decide.AdmittedScout, Waiting: 24, SinceClosedMs: d.DelayMs,
		})
	}
}

func TestRefusalsUnderWayCountOnce(t *testing.T) {
	closure := onLine(t, throttled, crowded).CloseLine
	underWay := decide.LineState{Memory: closure.Memory, UnderWay: true, ClosedMs: 900, SinceClosedMs: 100, Waiting: 25}
	if d := onLine(t, throttled, underWay); d.CloseLine != nil || d.DelayMs != 900 {
		t.Errorf("got %+v", d)
	}
	longer := onLine(t, decide.Request{Status: 429, RetryAfter: "30"}, underWay)
	if longer.CloseLine == nil || longer.CloseLine.HoldMs != 30_000 || longer.DelayMs != 30_000 {
		t.Errorf("a longer named wait gives %+v", longer)
	}
}

// refusedAgain is a reopened line that sent so many calls in a time, and then had three refused.
func refusedAgain(closure *decide.LineClosure, accepted, ms uint32) decide.LineState {
	return decide.LineState{
		Memory: closure.Memory, Admission: decide.AdmittedPaced, Waiting: 24,
		SentBefore: accepted + 2, FailedBefore: []uint32{1, 2}, SinceClosedMs: ms,
	}
}

func TestALineRemembersTheRateThatWorked(t *testing.T) {
	first := onLine(t, throttled, crowded).CloseLine
	second := onLine(t, throttled, refusedAgain(first, 30, 3000)).CloseLine
	third := onLine(t, throttled, refusedAgain(second, 50, 5000)).CloseLine
	for i, c := range []struct {
		step decide.PaceStep
		rate float64
		ms   uint32
	}{{first.Pace[0], 4, 350}, {second.Pace[0], 10, 3000}, {third.Pace[0], 10, 15_000}} {
		if perSecond(c.step) != c.rate || c.step.DurationMs != c.ms {
			t.Errorf("closure %d reopens with %+v, want %v a second for %d ms", i+1, c.step, c.rate, c.ms)
		}
	}

	// At the rate that worked, one short named wait is that call's own. Above it, it is the limit.
	alone := decide.LineState{Memory: third.Memory, Admission: decide.AdmittedPaced, Waiting: 24, SentBefore: 50}
	for ms, closes := range map[uint32]bool{5000: false, 17_000: true} {
		alone.SinceClosedMs = ms
		if d := onLine(t, waitOne, alone); (d.CloseLine != nil) != closes {
			t.Errorf("after %d ms: got %+v", ms, d.CloseLine)
		}
	}
}

func TestAWindowReopensQuicklyAndIsRemembered(t *testing.T) {
	scout := decide.LineState{Admission: decide.AdmittedScout, Waiting: 24}
	scout.Memory = onLine(t, throttled, crowded).CloseLine.Memory
	scout.SinceClosedMs = 50_000
	stalled := onLine(t, throttled, scout).CloseLine
	again := onLine(t, throttled, refusedAgain(stalled, 120, 12_000)).CloseLine
	if perSecond(again.Pace[0]) != 4 {
		t.Errorf("the window's average became the pace: %+v", again.Pace[0])
	}
	scout.Memory = again.Memory
	scout.SinceClosedMs = 1000
	if hold := onLine(t, throttled, scout).CloseLine.HoldMs; hold != 49_000 {
		t.Errorf("holds for %d", hold)
	}
}

func TestASecondStrayIsRetriedQuickly(t *testing.T) {
	second := decide.Request{Status: 503, Attempt: 2, RecentAttempts: 50, RecentFailures: 4}
	strays := decide.LineState{SentBefore: 100, FailedBefore: []uint32{20, 50, 80}}
	if d := onLine(t, second, strays); d.MostDelayMs != 3200 || d.CloseLine != nil {
		t.Errorf("among strays: %+v", d)
	}
	if d := onLine(t, second, decide.LineState{SentBefore: 100}); d.LeastDelayMs != 6000 {
		t.Errorf("with no other failure: %+v", d)
	}
	second.RecentAttempts = 6
	if d := onLine(t, second, strays); d.LeastDelayMs != 6000 {
		t.Errorf("with few calls getting through: %+v", d)
	}
}

func TestTheLineMakesRoomForALargeCall(t *testing.T) {
	large := decide.Request{Status: 429, Attempt: 4, RecentAttempts: 40, RecentFailures: 3}
	d := onLine(t, large, decide.LineState{SentBefore: 100})
	if !d.SkipLine || d.DelayMs != 4000 || d.CloseLine.HoldMs <= d.DelayMs {
		t.Errorf("while others get through: %+v", d)
	}
	large.RecentAttempts = 3
	if d := onLine(t, large, decide.LineState{SentBefore: 100}); d.SkipLine || d.CloseLine != nil {
		t.Errorf("alone: %+v", d)
	}
}

func TestACallAheadOfItsScheduleBacksOffLess(t *testing.T) {
	for elapsedMs, longestMs := range map[uint32]uint32{1000: 32_000, 55_000: 8000} {
		second := decide.Request{Status: 429, RetryAfter: "1", Attempt: 2, ElapsedMs: elapsedMs}
		if d := onLine(t, second, decide.LineState{}); d.MostDelayMs != longestMs {
			t.Errorf("after %d ms: waits up to %d", elapsedMs, d.MostDelayMs)
		}
	}
}

// Whatever a client says of its line, no scout or retry goes before a named wait, and the pace only rises.
func FuzzLineState(f *testing.F) {
	f.Add("", uint32(50), uint32(1), uint32(24), uint32(3000), uint32(0), uint8(2), uint8(1))
	f.Add("x", ^uint32(0), ^uint32(0), ^uint32(0), ^uint32(0), ^uint32(0), uint8(3), uint8(5))
	f.Add("", ^uint32(0), uint32(0), uint32(9), uint32(1), uint32(0), uint8(2), uint8(4))
	f.Fuzz(func(t *testing.T, memory string, sent, distance, waiting, sinceMs, closedMs uint32, admitted, n uint8) {
		state := decide.LineState{
			Memory: memory, SentBefore: sent, FailedBefore: []uint32{1, 2, distance}, Waiting: waiting,
			SinceClosedMs: sinceMs, ClosedMs: closedMs, AttemptMs: distance, Admission: decide.Admission(admitted),
		}
		for range 4 {
			d := onLine(t, decide.Request{Status: 429, RetryAfter: "3", Attempt: uint32(n), Explain: true}, state)
			if d.Action == decide.Retry && (d.DelayMs < 3000 || d.DelayMs > d.MaxDelayMs) {
				t.Fatalf("waits %d", d.DelayMs)
			}
			if d.CloseLine == nil {
				return
			}
			if d.CloseLine.HoldMs < 3000 || len(d.CloseLine.Pace) > 64 {
				t.Fatalf("got %+v", d.CloseLine)
			}
			for i, step := range d.CloseLine.Pace[1:] {
				if step.GapUs > d.CloseLine.Pace[i].GapUs {
					t.Fatalf("the pace falls: %+v", d.CloseLine.Pace)
				}
			}
			state.Memory = d.CloseLine.Memory
		}
	})
}

func TestALoneCallsBackoffDoesNotHoldNewCalls(t *testing.T) {
	d := onLine(t, decide.Request{Status: 429, RetryAfter: "1", Attempt: 2}, decide.LineState{})
	if d.DelayMs < 8000 || d.CloseLine.HoldMs != 1000 {
		t.Errorf("waits %d and holds for %d", d.DelayMs, d.CloseLine.HoldMs)
	}
}

func TestAClosureCarriesTheLimitsOfContextsInForce(t *testing.T) {
	p, err := decide.Load("p.yaml", []byte(`retry:
  errorPolicies:
    - {name: chat, policy: {maxElapsedMs: 15000}}
    - {name: incident, until: 2001-01-01, policy: {maxDelayMs: 1000}}
  contextPolicies: {chat: chat, incident: incident}`))
	if err != nil {
		t.Fatal(err)
	}
	d, err := p.Decide(&decide.Request{Status: 429, RetryAfter: "30", Attempt: 1, Line: &decide.LineState{}}, now)
	if err != nil {
		t.Fatal(err)
	}
	limits := d.CloseLine.ContextLimits
	if len(limits) != 1 || limits[0].Key != "chat" || *limits[0].MaxElapsedMs != 15_000 {
		t.Errorf("got %+v", limits)
	}
}
