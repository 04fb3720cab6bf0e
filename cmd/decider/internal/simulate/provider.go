package simulate

import (
	"math"
	"math/rand/v2"
	"time"
)

// provider is the state of one route's limits in one run.
type provider struct {
	limits   []Limit
	limiters []limiter
}

// refusal is a provider's answer to a request that it does not serve.
type refusal struct {
	status uint32
	body   string
	// retryAfter is the named wait in whole seconds, or 0 if none is named.
	retryAfter int
}

func newProvider(limits []Limit, rng *rand.Rand) *provider {
	p := &provider{limits: limits}
	for _, limit := range limits {
		p.limiters = append(p.limiters, limit.start(rng))
	}
	return p
}

// answer takes a request that would be served until end. It returns nil if it is.
func (p *provider) answer(now, end time.Duration, tokens int) *refusal {
	refused := p.firstRefusal(now, tokens)
	for i, limiter := range p.limiters {
		switch {
		case refused == nil:
			limiter.count(now, end, tokens)
		case p.limits[i].CountsRefusals:
			limiter.count(now, now, tokens)
		}
	}
	return refused
}

func (p *provider) firstRefusal(now time.Duration, tokens int) *refusal {
	for i, limiter := range p.limiters {
		wait, refused := limiter.refuses(now, tokens)
		if !refused {
			continue
		}
		limit := &p.limits[i]
		answer := &refusal{status: limit.Status, body: limit.Body}
		if limit.RetryAfter {
			answer.retryAfter = max(1, int(math.Ceil(wait.Seconds())))
		}
		return answer
	}
	return nil
}
