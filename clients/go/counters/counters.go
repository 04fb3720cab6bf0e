// Package counters keeps the figures that tell the decider how a client is faring at each
// provider. It has no clock, so the client and the simulator run the same code.
package counters

import (
	"sync"
	"sync/atomic"
	"time"
)

const (
	// MaxProviders is how many providers a Set keeps.
	MaxProviders = 256

	windowSeconds = 10
)

// Set holds a Counter for each provider. The zero value is ready, and is safe for concurrent use.
type Set struct {
	mu        sync.Mutex
	providers map[string]*Counter
	uses      uint64
}

// Of returns a provider's counter. A new one may push out the one longest unused.
func (s *Set) Of(provider string) *Counter {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.providers == nil {
		s.providers = map[string]*Counter{}
	}
	counter := s.providers[provider]
	if counter == nil {
		if len(s.providers) == MaxProviders {
			s.evict()
		}
		counter = &Counter{}
		s.providers[provider] = counter
	}
	s.uses++
	counter.lastUse = s.uses
	return counter
}

func (s *Set) evict() {
	var stalest string
	oldest := s.uses
	for provider, counter := range s.providers {
		if counter.lastUse <= oldest {
			stalest, oldest = provider, counter.lastUse
		}
	}
	delete(s.providers, stalest)
}

// Counter counts one provider's waiting calls, and its attempts in the last 10 s.
// The zero value is ready, and is safe for concurrent use.
type Counter struct {
	// Waiting is the number of calls that wait out a retry's delay. The owner keeps it.
	Waiting atomic.Int32

	lastUse uint64 // guarded by the mutex of the Set

	mu      sync.Mutex
	buckets [windowSeconds]bucket
}

// bucket holds the attempts that ended in one second.
type bucket struct {
	second             int64
	attempts, failures uint32
}

// Record counts an attempt that ended now.
func (c *Counter) Record(now time.Time, failed bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	second := now.Unix()
	b := &c.buckets[uint64(second)%windowSeconds]
	if b.second != second {
		*b = bucket{second: second}
	}
	b.attempts++
	if failed {
		b.failures++
	}
}

// Read returns a question's waiting, recent_attempts and recent_failures.
func (c *Counter) Read(now time.Time) (waiting, attempts, failures uint32) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, b := range c.buckets {
		age := now.Unix() - b.second
		if age >= 0 && age < windowSeconds {
			attempts += b.attempts
			failures += b.failures
		}
	}
	return uint32(c.Waiting.Load()), attempts, failures
}
