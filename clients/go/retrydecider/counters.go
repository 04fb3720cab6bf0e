package retrydecider

import (
	"sync"
	"sync/atomic"
	"time"
)

const (
	maxProviders  = 256
	windowSeconds = 10
)

// counters tell the decider how this client is faring at each provider.
type counters struct {
	mu        sync.Mutex
	providers map[string]*counter
	uses      uint64
}

// of returns a provider's counter. A new one may push out the one longest unused.
func (cs *counters) of(provider string) *counter {
	cs.mu.Lock()
	defer cs.mu.Unlock()
	c := cs.providers[provider]
	if c == nil {
		if len(cs.providers) == maxProviders {
			cs.evict()
		}
		c = &counter{}
		cs.providers[provider] = c
	}
	cs.uses++
	c.lastUse = cs.uses
	return c
}

func (cs *counters) evict() {
	var stalest string
	oldest := cs.uses
	for provider, c := range cs.providers {
		if c.lastUse <= oldest {
			stalest, oldest = provider, c.lastUse
		}
	}
	delete(cs.providers, stalest)
}

// counter counts one provider's waiting calls, and its attempts in one-second buckets.
type counter struct {
	lastUse uint64 // guarded by the mutex of counters
	waiting atomic.Int32

	mu      sync.Mutex
	buckets [windowSeconds]bucket
}

type bucket struct {
	second             int64
	attempts, failures uint32
}

func (c *counter) record(now time.Time, failed bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	b := &c.buckets[now.Unix()%windowSeconds]
	if b.second != now.Unix() {
		*b = bucket{second: now.Unix()}
	}
	b.attempts++
	if failed {
		b.failures++
	}
}

func (c *counter) read(now time.Time) (waiting, attempts, failures uint32) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, b := range c.buckets {
		if age := now.Unix() - b.second; age >= 0 && age < windowSeconds {
			attempts, failures = attempts+b.attempts, failures+b.failures
		}
	}
	return uint32(c.waiting.Load()), attempts, failures
}
