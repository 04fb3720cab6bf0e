package simulate

import (
	"time"

	"github.com/retry-decider/decider/decide"
)

// counters is what a shared client keeps for the decider. A nil one keeps nothing.
type counters struct {
	recent   []attempt // oldest first
	failures uint32    // among recent
	waiting  uint32
}

type attempt struct {
	at     time.Duration
	failed bool
}

func (c *counters) record(a *agent, failed bool) {
	if c == nil {
		return
	}
	if a.attempt > 1 {
		c.waiting--
	}
	if failed {
		c.failures++
	}
	for c.recent = append(c.recent, attempt{a.at, failed}); c.recent[0].at < a.at-decide.RecentWindow; c.recent = c.recent[1:] {
		if c.recent[0].failed {
			c.failures--
		}
	}
}

func (c *counters) wait() {
	if c != nil {
		c.waiting++
	}
}

func (c *counters) fill(req *decide.Request) {
	if c != nil {
		req.Waiting, req.RecentAttempts, req.RecentFailures = c.waiting, uint32(len(c.recent)), c.failures
	}
}
