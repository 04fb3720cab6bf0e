package simulate

import (
	"math"
	"net/http"
	"time"
)

// The defaults of adaptive connections in Inspect 0.3.299 (inspect_ai/util/_concurrency.py).
const (
	inspectMinLimit   = 10
	inspectStartLimit = 20
	inspectMaxLimit   = 100
	inspectLimitStep  = 5 // limits are multiples of this
	inspectDecrease   = 0.8
	inspectIncrease   = 0.05
	inspectSaturation = 0.8 // the share of the limit that must have been in use for it to grow
	inspectCoolDown   = 15 * time.Second

	// Its backoff, in seconds.
	inspectFirstBackoff = 3.0
	inspectJitter       = 3.0
	inspectMaxBackoff   = 1800.0
)

// InspectAdaptive models the adaptive connections of the Inspect evaluation framework: a
// client limits its calls under way, lowers the limit on a 429, and raises it after a round
// of calls with no retry. A call keeps its connection while it backs off, and never gives up.
type InspectAdaptive struct{}

func (InspectAdaptive) newClient(f *fleet) client {
	return &inspectClient{fleet: f, limit: inspectStartLimit}
}

type inspectClient struct {
	fleet        *fleet
	queue        []*call
	limit, inUse int

	throttled   bool // has ever been, which ends the doubling of the limit
	coolDownEnd time.Duration

	// The present round.
	successes, peakInUse int
}

func (n *inspectClient) begin(c *call) {
	n.queue = append(n.queue, c)
	n.release()
}

func (n *inspectClient) release() {
	for len(n.queue) > 0 && n.inUse < n.limit {
		c := n.queue[0]
		n.queue = n.queue[1:]
		n.inUse++
		n.peakInUse = max(n.peakInUse, n.inUse)
		n.attempt(c)
	}
}

func (n *inspectClient) attempt(c *call) {
	n.fleet.send(c, 0, func(refused *refusal) {
		if refused != nil {
			n.failed(c, refused)
			return
		}
		if c.attempts == 1 {
			n.countSuccess()
		}
		n.inUse--
		n.release()
	})
}

func (n *inspectClient) failed(c *call, refused *refusal) {
	if refused.status == http.StatusTooManyRequests {
		n.lowerLimit()
	}
	backoff := inspectFirstBackoff*math.Pow(2, float64(c.attempts-1)) + inspectJitter*n.fleet.rng.Float64()
	n.fleet.after(seconds(min(backoff, inspectMaxBackoff)), func() { n.attempt(c) })
}

func (n *inspectClient) lowerLimit() {
	n.successes, n.peakInUse = 0, 0
	n.throttled = true
	if n.fleet.now < n.coolDownEnd {
		return
	}
	lowered := int(float64(n.limit) * inspectDecrease)
	n.limit = max(inspectMinLimit, lowered-lowered%inspectLimitStep)
	n.coolDownEnd = n.fleet.now + inspectCoolDown
}

func (n *inspectClient) countSuccess() {
	if n.fleet.now < n.coolDownEnd {
		return
	}
	n.successes++
	if n.successes < n.limit {
		return
	}
	saturated := float64(n.peakInUse) >= inspectSaturation*float64(n.limit)
	n.successes, n.peakInUse = 0, 0
	switch {
	case !saturated:
	case n.throttled:
		steps := math.Ceil(float64(n.limit) * (1 + inspectIncrease) / inspectLimitStep)
		n.limit = min(int(steps)*inspectLimitStep, inspectMaxLimit)
	default:
		n.limit = min(2*n.limit, inspectMaxLimit)
	}
}
