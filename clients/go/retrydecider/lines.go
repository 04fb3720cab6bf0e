package retrydecider

import (
	"context"
	"sync"
	"time"

	"github.com/retry-decider/decider/clients/go/internal/dialect"
	"github.com/retry-decider/decider/clients/go/line"
	deciderv1 "github.com/retry-decider/decider/gen/decider/v1"
)

const lineIdleTime = dialect.LineIdleMs * time.Millisecond

// account is an origin and the hash of a credential. The hash never leaves the process.
type account struct {
	origin     string
	credential uint64
}

type lineKey struct {
	account
	model string
}

// lines holds a client's lines, and gives their state machines a clock and a lock.
type lines struct {
	mu      sync.Mutex
	byKey   map[lineKey]*timedLine
	sweptAt time.Time
}

// timedLine is a line with the timer that releases its calls.
type timedLine struct {
	line.Line
	timer   *time.Timer
	users   int // calls that have it among their routes
	lastUse time.Time
}

// ticket is one call's place in the lines. Only the call's own goroutine uses it.
type ticket struct {
	lines *lines
	all   []*timedLine // of each of the call's destinations
	call  line.Call
	// admitted gets true when the call may go, and false when it must choose again.
	admitted chan bool
	joined   *timedLine // the line in which the call waits or is under way, if any
}

// newTicket finds a call's lines, and keeps them until the ticket is closed.
func (ls *lines) newTicket(destinations []destination, call line.Call) *ticket {
	t := &ticket{lines: ls, call: call, admitted: make(chan bool, 1)}
	t.call.Owner = t.admitted
	ls.mu.Lock()
	defer ls.mu.Unlock()
	for i := range destinations {
		l := ls.find(destinations[i].lineKey, call.Began)
		l.users++
		t.all = append(t.all, l)
	}
	return t
}

func (ls *lines) find(key lineKey, now time.Time) *timedLine {
	if now.Sub(ls.sweptAt) > lineIdleTime {
		ls.dropIdle(now)
	}
	if l := ls.byKey[key]; l != nil {
		return l
	}
	if len(ls.byKey) >= dialect.MaxLines {
		ls.dropStalest(now)
	}
	// If every line is in use, the call gets one that no other shares.
	l := &timedLine{}
	if len(ls.byKey) < dialect.MaxLines {
		ls.byKey[key] = l
	}
	return l
}

func (l *timedLine) droppable(now time.Time) bool { return l.users == 0 && !l.InUse(now) }

func (ls *lines) dropIdle(now time.Time) {
	ls.sweptAt = now
	for key, l := range ls.byKey {
		if l.droppable(now) && now.Sub(l.lastUse) > lineIdleTime {
			delete(ls.byKey, key)
		}
	}
}

func (ls *lines) dropStalest(now time.Time) {
	var stalest *timedLine
	var stalestKey lineKey
	for key, l := range ls.byKey {
		if l.droppable(now) && (stalest == nil || l.lastUse.Before(stalest.lastUse)) {
			stalest, stalestKey = l, key
		}
	}
	if stalest != nil {
		delete(ls.byKey, stalestKey)
	}
}

// release wakes the calls whose wait is over, and sets the timer for the next. The caller holds the lock.
func (ls *lines) release(l *timedLine, now time.Time) {
	released := l.Release(now)
	for _, call := range released.Admitted {
		call.Owner.(chan bool) <- true
	}
	for _, call := range released.Diverted {
		call.Owner.(chan bool) <- false
	}
	switch {
	case released.Next.IsZero() && l.timer != nil:
		l.timer.Stop()
	case released.Next.IsZero():
	case l.timer != nil:
		l.timer.Reset(released.Next.Sub(now))
	default:
		l.timer = time.AfterFunc(released.Next.Sub(now), func() { ls.update(l, func(time.Time) {}) })
	}
}

// update changes a line under the lock, and then releases its calls.
func (ls *lines) update(l *timedLine, change func(now time.Time)) {
	ls.mu.Lock()
	defer ls.mu.Unlock()
	now := time.Now()
	change(now)
	ls.release(l, now)
}

// wait returns the destination, among candidates, whose line has let the call go.
// It calls held, once, if the call cannot go at once.
func (t *ticket) wait(ctx context.Context, candidates []int, held func(destination int)) (int, error) {
	for wasHeld := false; ; {
		chosen := t.join(candidates)
		if len(t.admitted) == 0 && !wasHeld {
			wasHeld = true
			held(chosen)
		}
		select {
		case admitted := <-t.admitted:
			if admitted {
				return chosen, nil
			}
		case <-ctx.Done():
			return 0, ctx.Err()
		}
	}
}

func (t *ticket) join(candidates []int) int {
	choices := make([]*line.Line, len(candidates))
	for i, candidate := range candidates {
		choices[i] = &t.all[candidate].Line
	}
	t.lines.mu.Lock()
	defer t.lines.mu.Unlock()
	now := time.Now()
	choice, canDivert := line.Choose(choices, now)
	t.call.CanDivert = canDivert
	t.joined = t.all[candidates[choice]]
	t.joined.Join(&t.call, now)
	t.lines.release(t.joined, now)
	return candidates[choice]
}

// skip sends the call through a line without waiting.
func (t *ticket) skip(destination int) {
	t.joined = t.all[destination]
	t.lines.update(t.joined, func(now time.Time) { t.joined.Skip(&t.call, now) })
}

func (t *ticket) succeeded() {
	t.lines.update(t.joined, func(now time.Time) { t.joined.Succeeded(&t.call, now) })
	t.joined = nil
}

// failed returns the state of the call's line. A call of decided must follow.
func (t *ticket) failed() (state *deciderv1.LineState) {
	t.lines.update(t.joined, func(now time.Time) { state = t.joined.Failed(&t.call, now) })
	return state
}

// decided applies a decision's closure, which may be nil, to the call's line and to those of others.
func (t *ticket) decided(closure *deciderv1.LineClosure, others []int) {
	t.lines.update(t.joined, func(now time.Time) {
		t.joined.Decided(&t.call, closure, now)
		for _, other := range others {
			if l := t.all[other]; l != t.joined {
				l.Close(closure, now)
				t.lines.release(l, now)
			}
		}
	})
	t.joined = nil
}

// describe fills in for how long each of the call's routes stays closed.
func (t *ticket) describe(routes []*deciderv1.Route) {
	t.lines.mu.Lock()
	defer t.lines.mu.Unlock()
	now := time.Now()
	for i, route := range routes {
		route.ClosedMs, route.HoldMs = t.all[i].ClosedMs(now), t.all[i].HoldMs(now)
	}
}

// addSleeping counts the call in or out of those that wait to retry on a line.
func (t *ticket) addSleeping(destination, count int) {
	t.lines.mu.Lock()
	defer t.lines.mu.Unlock()
	t.all[destination].Sleeping += count
}

// close ends the call's use of its lines, however the call ended.
func (t *ticket) close() {
	t.lines.mu.Lock()
	defer t.lines.mu.Unlock()
	now := time.Now()
	if t.joined != nil {
		t.joined.Leave(&t.call)
		t.lines.release(t.joined, now)
	}
	for _, l := range t.all {
		l.users--
		l.lastUse = now
	}
}
