package simulate

import (
	"cmp"
	"slices"
	"strconv"
	"time"

	"github.com/retry-decider/decider/clients/go/counters"
	"github.com/retry-decider/decider/clients/go/line"
	"github.com/retry-decider/decider/decide"
	deciderv1 "github.com/retry-decider/decider/gen/decider/v1"
	"github.com/retry-decider/decider/service/convert"
)

// PolicyStrategy is a client that obeys a policy. It runs the Go client's own lines and counters.
type PolicyStrategy struct {
	Policy *decide.Policy
	// Provider is sent for a route that names none.
	Provider string
}

func (s PolicyStrategy) newClient(f *fleet) client {
	return &policyClient{
		PolicyStrategy: s,
		fleet:          f,
		lines:          make([]line.Line, len(f.Routes)),
		timers:         make([]timer, len(f.Routes)),
	}
}

type policyClient struct {
	PolicyStrategy
	fleet    *fleet
	lines    []line.Line // of each route
	timers   []timer     // of each line
	counters counters.Set
}

// policyCall is a call with what its client keeps between attempts.
type policyCall struct {
	*call
	place      line.Call
	candidates []int // the routes that the next attempt may take, the best first
	history    string
}

func (p *policyClient) begin(c *call) {
	pc := &policyCall{call: c}
	pc.place = line.Call{Began: p.fleet.time(), Context: p.fleet.Context, Owner: pc}
	for route := range p.lines {
		pc.candidates = append(pc.candidates, route)
	}
	p.join(pc)
}

// join puts the call in the line of the best of its candidates.
func (p *policyClient) join(c *policyCall) {
	choices := make([]*line.Line, len(c.candidates))
	for i, route := range c.candidates {
		choices[i] = &p.lines[route]
	}
	chosen, canDivert := line.Choose(choices, p.fleet.time())
	c.place.CanDivert = canDivert
	choices[chosen].Join(&c.place, p.fleet.time())
	p.release(c.candidates[chosen])
}

// release sends the calls whose wait in a route's line is over, and sets the timer for the next.
func (p *policyClient) release(route int) {
	now := p.fleet.time()
	released := p.lines[route].Release(now)
	if !released.Next.IsZero() {
		p.timers[route].reset(&p.fleet.clock, released.Next.Sub(now), func() { p.release(route) })
	}
	for _, place := range released.Admitted {
		p.attempt(place.Owner.(*policyCall), route)
	}
	for _, place := range released.Diverted {
		p.join(place.Owner.(*policyCall))
	}
}

func (p *policyClient) attempt(c *policyCall, route int) {
	p.fleet.send(c.call, route, func(refused *refusal) {
		p.counter(route).Record(p.fleet.time(), refused != nil)
		if refused != nil {
			p.failed(c, route, refused)
			return
		}
		p.lines[route].Succeeded(&c.place, p.fleet.time())
		p.release(route)
	})
}

// failed asks the decider about a refusal, and obeys.
func (p *policyClient) failed(c *policyCall, route int, refused *refusal) {
	now := p.fleet.time()
	decision, err := convert.Decide(p.Policy, p.question(c, route, refused), now)
	if err != nil {
		p.fleet.err = err
		return
	}
	p.lines[route].Decided(&c.place, decision.CloseLine, now)
	for _, other := range p.routesNamed(decision.CloseLine.GetOtherRoutes()) {
		p.lines[other].Close(decision.CloseLine, now)
		p.release(other)
	}
	p.release(route)
	if decision.Action != deciderv1.Action_ACTION_RETRY {
		return
	}
	c.history = decision.History
	c.candidates = p.routesNamed(append([]string{decision.Route}, decision.FallbackRoutes...))
	if len(c.candidates) == 0 {
		c.candidates = []int{route}
	}
	p.sleep(c, route, decision)
}

func (p *policyClient) question(c *policyCall, route int, refused *refusal) *deciderv1.DecideRequest {
	f := p.fleet
	req := &deciderv1.DecideRequest{
		Status:    refused.status,
		Body:      refused.body,
		Attempt:   c.attempts,
		Provider:  p.provider(route),
		Model:     f.Routes[route].Model,
		Context:   f.Context,
		RequestId: f.requestID(c.call),
		ElapsedMs: uint32((f.now - c.began).Milliseconds()),
		History:   c.history,
		Line:      p.lines[route].Failed(&c.place, f.time()),
	}
	if refused.retryAfter > 0 {
		req.RetryAfter = strconv.Itoa(refused.retryAfter)
	}
	req.Waiting, req.RecentAttempts, req.RecentFailures = p.counter(route).Read(f.time())
	if len(f.Routes) == 1 {
		return req
	}
	req.Route = f.Routes[route].Name
	for i, other := range f.Routes {
		req.Routes = append(req.Routes, &deciderv1.Route{
			Name:     other.Name,
			Provider: p.provider(i),
			Model:    other.Model,
			Account:  other.Account,
			ClosedMs: p.lines[i].ClosedMs(f.time()),
			HoldMs:   p.lines[i].HoldMs(f.time()),
		})
	}
	return req
}

// sleep waits out a retry's delay, and then makes the retry.
func (p *policyClient) sleep(c *policyCall, failedRoute int, decision *deciderv1.DecideResponse) {
	next := c.candidates[0]
	waiting := &p.counter(failedRoute).Waiting
	waiting.Add(1)
	p.lines[next].Sleeping++
	p.fleet.after(time.Duration(decision.DelayMs)*time.Millisecond, func() {
		waiting.Add(-1)
		p.lines[next].Sleeping--
		if !decision.SkipLine {
			p.join(c)
			return
		}
		p.lines[next].Skip(&c.place, p.fleet.time())
		p.attempt(c, next)
	})
}

func (p *policyClient) routesNamed(names []string) (routes []int) {
	for _, name := range names {
		route := slices.IndexFunc(p.fleet.Routes, func(r Route) bool { return r.Name == name })
		if route >= 0 {
			routes = append(routes, route)
		}
	}
	return routes
}

func (p *policyClient) provider(route int) string {
	return cmp.Or(p.fleet.Routes[route].Provider, p.Provider)
}

func (p *policyClient) counter(route int) *counters.Counter { return p.counters.Of(p.provider(route)) }
