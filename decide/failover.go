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
	outOfUse := (lasting && !e.retryable) || refusal == HintTooLong || line.wasDiverted
	choice := routeChoice{diverts: reachesOthers && outOfUse}
	if !e.mayMove() {
		return choice
	}

	candidates := e.candidates(refusal, w)
	stays := len(candidates) == 0
	if !stays && refusal == 0 {
		opensFirst := max(candidates[0].delayMs, candidates[0].closedMs) > w.delay
		stays = opensFirst || !e.waitingWillNotHelp(w, line)
	}
	if stays {
		e.FallbackRoutes = e.routesOpenBy(w.delay, candidates)
		return choice
	}

	best := candidates[0]
	e.Route = e.req.Routes[best.index].Name
	e.FallbackRoutes = e.routesOpenBy(best.delayMs, candidates[1:])
	return routeChoice{moves: true, delayMs: best.delayMs, diverts: reachesOthers}
}

// routesOpenBy names the candidates that the call may go to after delayMs.
func (e *evaluation) routesOpenBy(delayMs int64, candidates []candidate) []string {
	var names []string
	for i, other := range candidates {
		if other.delayMs <= delayMs {
			names = slices.Grow(names, len(candidates)-i)
			names = append(names, e.req.Routes[other.index].Name)
		}
	}
	return names
}

// failoverApplies reports whether the policy and the failure leave any room for another route.
func (e *evaluation) failoverApplies() bool {
	s := e.settings
	class := e.Classification.Class
	keyRefused := class == classify.Auth || e.req.Status == 401
	switch {
	case s.Failover.Value == policy.FailoverNever, class == classify.Canceled:
		return false
	case keyRefused && e.req.Routes[e.route].CallersKey:
		return false // A junk key must not borrow the keys of a proxy.
	case s.Action.Value == policy.Fail:
		// A group that says to fail is taken at its word, unless it or a group that overrides it sets failover.
		return s.Failover.Layer == policy.GroupLayer &&
			(s.Failover.Group == s.Action.Group || s.Failover.Group == e.Group)
	}
	return true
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
	present := routeFailure{class: e.Classification.Class, scope: e.Classification.Scope, final: refusal != 0}
	anyModel := e.settings.Failover.Value == policy.FailoverAlways
	list := make([]candidate, 0, len(routes))
	for i := range routes {
		if i == e.route || present.rulesOut(&routes[e.route], &routes[i], failures[i], anyModel) {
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

// rulesOut reports whether a failure on one route is a reason to keep the call from another.
// left is the call's latest failure on that other route, or nil. With anyModel, a request
// that one model refuses may be taken to another.
func (f *routeFailure) rulesOut(from, to *Route, left *routeFailure, anyModel bool) bool {
	if !reaches(f.scope, f.class, from, to) {
		return false
	}
	// A spare may refuse what the first route takes: its key may lack the model, or its model a
	// parameter. The call then goes back to wait, or it would be worse off for having a spare.
	goesBack := left != nil && !left.final
	switch {
	case f.scope != classify.ScopeRequest:
		refusedForGood := f.final && !f.class.NormallyTransient()
		return !goesBack || !refusedForGood
	case sameModel(from, to):
		return true
	case f.class == classify.ContextLength:
		knownTooSmall := to.ContextTokens > 0
		return !goesBack || knownTooSmall
	case f.class == classify.ContentFilter:
		return !anyModel
	}
	return !goesBack && !anyModel
}

// consider works out when a route may be tried, given the call's earlier failures on the others.
func (e *evaluation) consider(index int, failures []*routeFailure) (other candidate, possible bool) {
	route := &e.req.Routes[index]
	other = candidate{index: index, delayMs: int64(route.HoldMs), closedMs: int64(route.ClosedMs)}
	for i, earlier := range failures {
		if earlier == nil {
			continue
		}
		// A fault in the request has let the call get this far, so it belongs to that model alone.
		const anyModel = true
		if i != index && !earlier.rulesOut(&e.req.Routes[i], route, failures[index], anyModel) {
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
