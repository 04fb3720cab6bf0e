package decide

import (
	"cmp"
	"slices"

	"github.com/retry-decider/decider/decide/classify"
	"github.com/retry-decider/decider/decide/policy"
)

// routeChoice is what a failure means for the call's routes.
type routeChoice struct {
	moves   bool  // the retry goes to another route, which Decision.Route names
	delayMs int64 // before that retry
	diverts bool  // later calls should keep away from the route that failed
}

// candidate is a route that a call could move to.
type candidate struct {
	index   int
	delayMs int64 // the least wait before the call may go there
	// closedMs is how long the route stays out of use for other calls' failures.
	closedMs int64
	// failedAt tells how lately this call failed within the route's scope. It is 0 if it never has.
	failedAt int
}

func (e *evaluation) hasRoutes() bool { return len(e.req.Routes) > 1 }

// chooseRoute decides whether the call leaves its route. refusal and w say what staying would mean.
func (e *evaluation) chooseRoute(refusal Reason, w wait, line *lineVerdict) routeChoice {
	if !e.hasRoutes() || !e.failoverApplies() {
		return routeChoice{}
	}
	c := &e.Classification
	// A failure that the policy gave up on closes the route even for a call that cannot move itself.
	lasting := !c.Transient || e.hintTooLong()
	reachesOthers := c.Scope != classify.ScopeRequest && !c.Uncertain
	choice := routeChoice{diverts: reachesOthers && lasting && !e.retryable}
	choice.diverts = choice.diverts || (reachesOthers && (refusal == HintTooLong || line.wasDiverted))
	if !e.mayMove() {
		return choice
	}

	candidates := e.candidates(refusal, w)
	for _, other := range candidates {
		if other.delayMs <= w.delay && refusal == 0 {
			e.FallbackRoutes = append(e.FallbackRoutes, e.req.Routes[other.index].Name)
		}
	}
	if len(candidates) == 0 || (refusal == 0 && !e.waitingWillNotHelp(w, line)) {
		return choice
	}
	best := candidates[0]
	if refusal == 0 && max(best.delayMs, best.closedMs) > w.delay {
		return choice // This route opens first.
	}

	e.Route = e.req.Routes[best.index].Name
	e.FallbackRoutes = nil
	for _, other := range candidates[1:] {
		if other.delayMs <= best.delayMs {
			e.FallbackRoutes = append(e.FallbackRoutes, e.req.Routes[other.index].Name)
		}
	}
	return routeChoice{moves: true, delayMs: best.delayMs, diverts: reachesOthers}
}

// failoverApplies reports whether the policy and the failure leave any room for another route.
func (e *evaluation) failoverApplies() bool {
	s := e.settings
	class := e.Classification.Class
	switch {
	case s.Failover.Value == policy.FailoverNever, class == classify.Canceled:
		return false
	case s.Action.Value == policy.Fail:
		// A group that says to fail is taken at its word, unless it also speaks of failover.
		return s.Failover.Layer == policy.GroupLayer
	}
	// A junk key must not borrow the keys of a proxy.
	refusedKey := class == classify.Auth || e.req.Status == 401
	return !refusedKey || !e.req.Routes[e.route].CallersKey
}

// mayMove applies the guards that hold across routes.
func (e *evaluation) mayMove() bool {
	unsafe := e.repeatsOutput() || e.repeatsEffect()
	return !unsafe && !e.req.CircuitOpen && int64(e.req.Attempt) <= e.settings.TotalRetries.Value
}

// waitingWillNotHelp reports whether a call that could retry on its route should rather leave it.
func (e *evaluation) waitingWillNotHelp(w wait, line *lineVerdict) bool {
	s := e.settings
	crowdFails := line.crowd || line.wasDiverted
	if crowdFails && s.FailoverAfterRetries.Value != Unlimited {
		return true // Other calls have had the quick retry for this one.
	}
	return int64(e.failuresOnRoute()) > s.FailoverAfterRetries.Value || w.hint > s.FailoverAfterWaitMs.Value
}

// failuresOnRoute counts the call's failures on its route, this one included.
func (e *evaluation) failuresOnRoute() uint32 {
	if earlier := e.history.onRoute(e.req.routeName()); earlier != nil {
		return earlier.failures + 1
	}
	return e.count
}

// candidates lists the routes that the call could move to, the best first.
func (e *evaluation) candidates(refusal Reason, w wait) []candidate {
	routes := e.req.Routes
	failures := make([]*routeFailure, len(routes))
	for i := range routes {
		if i != e.route {
			failures[i] = e.history.onRoute(routes[i].Name)
		}
	}
	list := make([]candidate, 0, len(routes))
	for i := range routes {
		if i == e.route || !e.escapesTo(&routes[i], failures[i]) {
			continue
		}
		other, possible := e.consider(i, failures)
		if other.failedAt > 0 && refusal == 0 {
			// Going round the routes again is a retry like any other, and backs off like one.
			other.delayMs = max(other.delayMs, min(w.jittered, w.delay))
		}
		fits := other.delayMs <= e.settings.MaxDelayMs.Value &&
			!e.passesMaxElapsed(other.delayMs) && !e.passesRemaining(other.delayMs)
		if possible && fits {
			list = append(list, other)
		}
	}
	slices.SortStableFunc(list, func(a, b candidate) int {
		return cmp.Or(
			cmp.Compare(max(a.delayMs, a.closedMs), max(b.delayMs, b.closedMs)),
			cmp.Compare(a.failedAt, b.failedAt),
		)
	})
	return list
}

// escapesTo reports whether the present failure would not meet the call on another
// route. earlier is the call's latest failure there, or nil.
func (e *evaluation) escapesTo(other *Route, earlier *routeFailure) bool {
	from := &e.req.Routes[e.route]
	c := &e.Classification
	if !reaches(c.Scope, c.Class, from, other) {
		return true
	}
	if c.Scope != classify.ScopeRequest || c.Class == classify.ContextLength || sameModel(from, other) {
		return false
	}
	// A spare model may refuse what the first one takes. The call then goes back to wait
	// for that one, or it would be worse off for having a spare.
	goesBack := earlier != nil && !earlier.final && c.Class != classify.ContentFilter
	return goesBack || e.settings.Failover.Value == policy.FailoverAlways
}

// consider works out when a route may be tried, given the call's earlier failures on the others.
func (e *evaluation) consider(index int, failures []*routeFailure) (other candidate, possible bool) {
	route := &e.req.Routes[index]
	other = candidate{index: index, delayMs: int64(route.HoldMs), closedMs: int64(route.ClosedMs)}
	for i, earlier := range failures {
		if earlier == nil {
			continue
		}
		from := &e.req.Routes[i]
		// A fault in the request has let the call get this far, so it belongs to that model alone.
		onlyThatModel := earlier.scope == classify.ScopeRequest && earlier.class != classify.ContextLength
		elsewhere := !reaches(earlier.scope, earlier.class, from, route) || (onlyThatModel && !sameModel(from, route))
		if i != index && elsewhere {
			continue
		}
		if earlier.final {
			return other, false
		}
		other.delayMs = max(other.delayMs, int64(earlier.notBeforeMs)-int64(e.req.ElapsedMs))
		other.failedAt = max(other.failedAt, 1+slices.Index(e.history.routes, *earlier))
	}
	return other, true
}

// reaches reports whether a failure on one route applies to another too.
func reaches(scope classify.Scope, class classify.Class, from, to *Route) bool {
	sameOrigin := from.origin() == to.origin()
	switch {
	case class == classify.ContextLength:
		return to.ContextTokens <= from.ContextTokens
	case scope == classify.ScopeKey:
		return sameOrigin && from.Account == to.Account
	case scope == classify.ScopeModel:
		return sameModel(from, to)
	case scope == classify.ScopeProvider:
		return sameOrigin
	}
	return true
}

// sameModel reports whether two routes lead to one model. Another provider's copy of it fails apart.
func sameModel(a, b *Route) bool { return a.origin() == b.origin() && a.Model == b.Model }

// routesClosedToo names the other routes that later calls should keep away from.
func (e *evaluation) routesClosedToo() []string {
	c := &e.Classification
	if c.Class == classify.RateLimit {
		return nil // Providers count limits for each model and key apart.
	}
	var names []string
	for i := range e.req.Routes {
		if i != e.route && reaches(c.Scope, c.Class, &e.req.Routes[e.route], &e.req.Routes[i]) {
			names = append(names, e.req.Routes[i].Name)
		}
	}
	return names
}
