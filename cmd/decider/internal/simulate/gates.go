package simulate

import (
	"math/rand/v2"
	"slices"
	"time"
)

// A gate is the state of one limit in one run. Times count from the run's start.
type gate interface {
	// refuses reports whether a request is refused now and, if so, for how long more.
	refuses(now time.Duration) (wait time.Duration, refused bool)
	// admit records a request that no gate refused.
	admit(now, until time.Duration)
}

// window allows so many requests in each fixed window, or in any sliding one.
type window struct {
	requests int
	length   time.Duration
	sliding  bool

	phase    time.Duration // fixed windows do not begin when the fleet does
	admitted []time.Duration
}

func (w window) start(r *run) gate {
	w.phase = time.Duration(r.rng.Int64N(int64(w.length)))
	return &w
}

func (w *window) refuses(now time.Duration) (time.Duration, bool) {
	opened := now - (now+w.phase)%w.length
	if w.sliding {
		opened = now - w.length
	}
	expired, _ := slices.BinarySearch(w.admitted, opened)
	if w.admitted = w.admitted[expired:]; len(w.admitted) < w.requests {
		return 0, false
	}
	if w.sliding {
		opened = w.admitted[0]
	}
	return opened + w.length - now, true
}

func (w *window) admit(now, _ time.Duration) { w.admitted = append(w.admitted, now) }

// bucket is a token bucket that starts full.
type bucket struct {
	perSecond, burst float64

	tokens float64
	filled time.Duration
}

func (b bucket) start(*run) gate {
	b.tokens = b.burst
	return &b
}

func (b *bucket) refuses(now time.Duration) (time.Duration, bool) {
	b.tokens, b.filled = min(b.burst, b.tokens+(now-b.filled).Seconds()*b.perSecond), now
	return time.Duration((1 - b.tokens) / b.perSecond * float64(time.Second)), b.tokens < 1
}

func (b *bucket) admit(_, _ time.Duration) { b.tokens-- }

// concurrency allows so many calls at once.
type concurrency struct {
	slots int
	ends  []time.Duration // of the running calls, in order
}

func (c concurrency) start(*run) gate { return &c }

func (c *concurrency) refuses(now time.Duration) (time.Duration, bool) {
	ended, _ := slices.BinarySearch(c.ends, now)
	if c.ends = c.ends[ended:]; len(c.ends) < c.slots {
		return 0, false
	}
	return c.ends[0] - now, true
}

func (c *concurrency) admit(_, until time.Duration) {
	i, _ := slices.BinarySearch(c.ends, until)
	c.ends = slices.Insert(c.ends, i, until)
}

// outage refuses everything for a time.
type outage struct{ from, length time.Duration }

func (o outage) start(*run) gate { return o }

func (o outage) refuses(now time.Duration) (time.Duration, bool) {
	return o.from + o.length - now, now >= o.from && now < o.from+o.length
}

func (outage) admit(_, _ time.Duration) {}

// random refuses a share of requests, whatever the load.
type random struct {
	ratio float64
	rng   *rand.Rand
}

func (f random) start(r *run) gate {
	f.rng = r.rng
	return f
}

func (f random) refuses(time.Duration) (time.Duration, bool) { return 0, f.rng.Float64() < f.ratio }

func (random) admit(_, _ time.Duration) {}
