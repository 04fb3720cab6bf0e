package retrydecider

import (
	"fmt"
	"slices"
	"time"

	deciderv1 "github.com/retry-decider/decider/gen/decider/v1"
)

// count counts an attempt and, if it was a retry, reports its outcome.
func (c *call) count(success bool) {
	c.counters.Of(c.Provider).Record(time.Now(), !success)
	if c.retried != nil {
		c.retried.Success = success
		_, _ = c.engine.Report(c.ctx, c.retried) // reports feed only metrics
		c.retried = nil
	}
}

// failed gets the decision about a failed attempt, and applies it to the lines.
func (c *call) failed(failure *Failure) (decision Decision, err error) {
	if canceled(c.ctx) {
		return Decision{}, c.ctx.Err()
	}
	if inner, ok := DecisionOf(failure.Err); ok {
		return inner, nil
	}
	c.count(false)
	var lineState *deciderv1.LineState
	if c.usesLines {
		lineState = c.ticket.failed()
		defer func() {
			closure := decision.GetCloseLine()
			c.ticket.decided(closure, c.indexesOf(closure.GetOtherRoutes()))
		}()
	}
	failure.Attempt, failure.Elapsed = c.Number, time.Since(c.began)
	failure.OutputStarted, failure.History = c.OutputStarted, c.history
	c.onError(failure)
	if c.ctx.Err() != nil {
		decision = refuse(Decision{}, deciderv1.Reason_REASON_DEADLINE, "the context is done")
		decision.CallerMayRetry = c.sdkTimeout && !c.NonIdempotent && !failure.CircuitOpen
		return decision, nil
	}
	onOwnStack(func() { decision, err = c.ask(failure, lineState) })
	return decision, err
}

func (c *call) ask(failure *Failure, lineState *deciderv1.LineState) (Decision, error) {
	request := newRequest(c.Options, failure, c.waitDeadline())
	request.Waiting, request.RecentAttempts, request.RecentFailures = c.counters.Of(c.Provider).Read(time.Now())
	request.Line = lineState
	if c.canMove {
		request.Route, request.Routes = c.Route.Name, c.describeRoutes()
	}
	decision, err := c.decide(c.ctx, request, failure)
	if err != nil {
		return Decision{}, err
	}
	c.history = decision.History
	switch {
	case decision.Retry() && c.oneShot:
		decision = refuse(decision, deciderv1.Reason_REASON_UNSAFE_REPLAY, c.oneShotMessage())
		decision.CallerMayRetry = c.Proxied // A proxy's caller still has the body.
	case decision.CallerDeadline:
		decision.CallerMayRetry = c.sdkTimeout || c.limitedByOption()
	case decision.Retry() && !decision.StandIn:
		c.retried = &deciderv1.ReportRequest{
			RequestId: request.RequestId, Attempt: request.Attempt, Status: request.Status,
			Provider: request.Provider, Model: request.Model, Group: decision.Group, DelayMs: decision.DelayMs,
		}
	}
	return decision, nil
}

func (c *call) oneShotMessage() string {
	if c.Proxied {
		return "the request's body was too large to hold, so it cannot be sent again"
	}
	return "the request's body cannot be sent again; set its GetBody"
}

// describeRoutes lists the call's routes for the decider, with no key and no URL.
func (c *call) describeRoutes() []*deciderv1.Route {
	routes := make([]*deciderv1.Route, len(c.destinations))
	for i, d := range c.destinations {
		first := slices.IndexFunc(c.destinations, func(other destination) bool { return other.account == d.account })
		routes[i] = &deciderv1.Route{
			Name:          d.route.Name,
			Provider:      clip(d.provider, maxName),
			Model:         clip(d.model, maxName),
			Origin:        clip(d.origin, maxName),
			Account:       fmt.Sprint("a", first),
			ContextTokens: uint32(d.route.ContextTokens),
			CallersKey:    c.Proxied && d.callersKey,
		}
	}
	c.ticket.describe(routes)
	return routes
}
