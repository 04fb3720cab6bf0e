package simulate

import (
	"math/rand/v2"
	"slices"
	"sort"
	"time"
)

// A limiter is the state of one limit in one run. Times count from the run's start.
type limiter interface {
	// refuses reports whether a request of so many tokens is refused now and, if so, for how long more.
	refuses(now time.Duration, tokens int) (wait time.Duration, refused bool)
	// count charges a request to the limit. It ends at until.
	count(now, until time.Duration, tokens int)
}

// cost returns what a request takes of a limit.
func cost(countsTokens bool, tokens int) int {
	if countsTokens {
		return tokens
	}
	return 1
}

// window allows so many requests or tokens in each fixed window, or in any sliding one.
type window struct {
	capacity     int
	countsTokens bool
	length       time.Duration
	sliding      bool

	phase   time.Duration // fixed windows do not begin when the fleet does
	charges []charge      // of the present window, oldest first
	total   int           // of all the charges of the run
	expired int           // the part of total that has left the window
}

type charge struct {
	at    time.Duration
	total int // the window's, with this charge
}

func (w window) start(rng *rand.Rand) limiter {
	w.phase = time.Duration(rng.Int64N(int64(w.length)))
	return &w
}

func (w *window) refuses(now time.Duration, tokens int) (time.Duration, bool) {
	opened := now - (now+w.phase)%w.length
	if w.sliding {
		opened = now - w.length
	}
	for len(w.charges) > 0 && w.charges[0].at < opened {
		w.expired = w.charges[0].total
		w.charges = w.charges[1:]
	}
	mustExpire := w.total + cost(w.countsTokens, tokens) - w.capacity
	if mustExpire <= w.expired {
		return 0, false
	}
	if w.sliding {
		last := sort.Search(len(w.charges), func(i int) bool { return w.charges[i].total >= mustExpire })
		opened = now // A request that is larger than the whole limit never fits.
		if last < len(w.charges) {
			opened = w.charges[last].at
		}
	}
	return opened + w.length - now, true
}

func (w *window) count(now, _ time.Duration, tokens int) {
	w.total += cost(w.countsTokens, tokens)
	w.charges = append(w.charges, charge{at: now, total: w.total})
}

// bucket is a token bucket that starts full.
type bucket struct {
	perSecond, burst float64
	countsTokens     bool

	level    float64
	filledAt time.Duration
}

func (b bucket) start(*rand.Rand) limiter {
	b.level = b.burst
	return &b
}

func (b *bucket) refuses(now time.Duration, tokens int) (time.Duration, bool) {
	b.fill(now)
	missing := float64(cost(b.countsTokens, tokens)) - b.level
	return time.Duration(missing / b.perSecond * float64(time.Second)), missing > 0
}

func (b *bucket) count(now, _ time.Duration, tokens int) {
	b.fill(now)
	// Refusals that count can overdraw the bucket, by one burst at most.
	b.level = max(-b.burst, b.level-float64(cost(b.countsTokens, tokens)))
}

func (b *bucket) fill(now time.Duration) {
	b.level = min(b.burst, b.level+(now-b.filledAt).Seconds()*b.perSecond)
	b.filledAt = now
}

// concurrency allows so many calls at once.
type concurrency struct {
	slots int
	ends  []time.Duration // of the running calls, in order
}

func (c concurrency) start(*rand.Rand) limiter { return &c }

func (c *concurrency) refuses(now time.Duration, _ int) (time.Duration, bool) {
	ended, _ := slices.BinarySearch(c.ends, now)
	c.ends = c.ends[ended:]
	if len(c.ends) < c.slots {
		return 0, false
	}
	return c.ends[0] - now, true
}

func (c *concurrency) count(_, until time.Duration, _ int) {
	i, _ := slices.BinarySearch(c.ends, until)
	c.ends = slices.Insert(c.ends, i, until)
}

// outage refuses everything for a time.
type outage struct{ from, length time.Duration }

func (o outage) start(*rand.Rand) limiter { return o }

func (o outage) refuses(now time.Duration, _ int) (time.Duration, bool) {
	end := o.from + o.length
	return end - now, now >= o.from && now < end
}

func (outage) count(_, _ time.Duration, _ int) {}

// random refuses a share of requests, whatever the load.
type random struct {
	ratio float64
	rng   *rand.Rand
}

func (f random) start(rng *rand.Rand) limiter {
	f.rng = rng
	return f
}

func (f random) refuses(time.Duration, int) (time.Duration, bool) {
	return 0, f.rng.Float64() < f.ratio
}

func (random) count(_, _ time.Duration, _ int) {}
