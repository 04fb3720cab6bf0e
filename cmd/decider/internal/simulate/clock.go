package simulate

import (
	"container/heap"
	"time"
)

// clock runs events in virtual time, which counts from the start of a run.
type clock struct {
	now       time.Duration
	events    eventHeap
	scheduled uint64
}

type event struct {
	at    time.Duration
	order uint64 // events at the same time run in the order in which they were scheduled
	run   func()
}

// time returns the present as the engine and the client's packages take it.
func (c *clock) time() time.Time { return time.Unix(0, 0).Add(c.now) }

// after schedules an event.
func (c *clock) after(delay time.Duration, run func()) {
	c.scheduled++
	heap.Push(&c.events, event{at: c.now + delay, order: c.scheduled, run: run})
}

// step runs the next event. It reports false if there is none before end.
func (c *clock) step(end time.Duration) bool {
	if len(c.events) == 0 || c.events[0].at >= end {
		return false
	}
	next := heap.Pop(&c.events).(event)
	c.now = next.at
	next.run()
	return true
}

// timer is an event that can be moved. The zero value is not set.
type timer struct {
	at  time.Duration
	set bool
}

// reset makes run happen after delay, in place of what the timer was set to.
func (t *timer) reset(c *clock, delay time.Duration, run func()) {
	at := c.now + delay
	if t.set && t.at == at {
		return
	}
	*t = timer{at: at, set: true}
	c.after(delay, func() {
		if t.set && t.at == at {
			t.set = false
			run()
		}
	})
}

type eventHeap []event

func (h eventHeap) Len() int      { return len(h) }
func (h eventHeap) Swap(i, j int) { h[i], h[j] = h[j], h[i] }
func (h *eventHeap) Push(e any)   { *h = append(*h, e.(event)) }

func (h eventHeap) Less(i, j int) bool {
	if h[i].at != h[j].at {
		return h[i].at < h[j].at
	}
	return h[i].order < h[j].order
}

func (h *eventHeap) Pop() any {
	last := (*h)[len(*h)-1]
	*h = (*h)[:len(*h)-1]
	return last
}
