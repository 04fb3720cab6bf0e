package decide

import (
	"github.com/retry-decider/decider/decide/classify"
)

// This file keeps what each route answered, and chooses the error that the application gets.

// recordRoute adds the failure to what the call knows of its routes. refusal and w say what staying would have meant.
func (e *evaluation) recordRoute(next routeChoice, refusal Reason, w wait) {
	if len(e.req.Routes) == 0 {
		return
	}
	name := e.req.routeName()
	if e.Action == Retry && !next.moves {
		e.Route = name
	}
	c := &e.Classification
	failure := routeFailure{
		key: nameKey(name, ""), failures: e.failuresOnRoute(),
		status: e.req.Status, class: c.Class, scope: c.Scope,
		final:       refusal != 0,
		notBeforeMs: saturated(int64(e.req.ElapsedMs) + w.delay),
	}
	e.history.record(failure)

	kept := &e.history.kept
	rank := e.usefulness()
	e.KeepError = rank >= kept.rank || kept.key == failure.key
	if e.KeepError {
		*kept = keptError{key: failure.key, rank: rank, class: c.Class, advice: c.Advice}
	}
	if e.Action == Fail {
		e.listOutcomes()
	}
}

// usefulness ranks an error by what it tells the application. Among errors of one
// kind, that of the route which the application prefers ranks highest.
func (e *evaluation) usefulness() uint32 {
	const (
		spareIsMisconfigured = iota // It would send the application looking at its own key or model.
		noResponse
		providersAnswer
		faultInTheRequest
	)
	class := e.Classification.Class
	firstModel := sameModel(&e.req.Routes[0], &e.req.Routes[e.route])
	kind := providersAnswer
	switch {
	case class == classify.ContentFilter:
		kind = faultInTheRequest
	case firstModel && (class == classify.InvalidRequest || class == classify.ContextLength):
		kind = faultInTheRequest
	case e.route > 0 && (class == classify.Auth || class == classify.NotFound):
		kind = spareIsMisconfigured
	case e.req.Status == 0 && (class == classify.Transport || class == classify.Timeout):
		kind = noResponse
	}
	return uint32(kind*MaxRoutes + MaxRoutes - e.route)
}

// listOutcomes completes a fail with what each route answered.
func (e *evaluation) listOutcomes() {
	for _, route := range e.req.Routes {
		if failure := e.history.onRoute(route.Name); failure != nil {
			e.RouteOutcomes = append(e.RouteOutcomes, RouteOutcome{route.Name, failure.status, failure.class})
		}
	}
	// The decision goes to the application with the kept error, so it must speak of that one.
	if !e.KeepError && e.Reason != UnsafeReplay {
		e.KeptClass = e.history.kept.class
		e.Advice = e.history.kept.advice
	}
}
