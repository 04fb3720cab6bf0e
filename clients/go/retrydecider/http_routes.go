package retrydecider

import (
	"cmp"
	"net/url"
	"slices"
	"strings"

	"github.com/retry-decider/decider/clients/go/internal/dialect"
)

// findDestinations works out where the request may go. Its routes have been checked.
func (e *exchange) findDestinations() {
	own := destination{provider: cmp.Or(e.Provider, e.request.URL.Hostname()), callersKey: true}
	own.origin, own.model = originOf(e.request.URL), cmp.Or(e.Model, e.info.Model)
	if e.info.Inference {
		own.credential = hashCredentials(e.request)
	}
	e.usesLines = e.info.Inference
	if !e.findFirstBase() {
		e.destinations = []destination{own}
		return
	}

	// A compressed body cannot be searched for the state that would tie the call to its account.
	e.canMove = e.info.Inference && !e.oneShot && e.request.Header.Get("Content-Encoding") == ""
	// An embedding keeps its model on every route, the first too, since another model's vectors would not compare.
	e.modelIsSwappable = e.canMove && !e.info.Embedding && namesModel(e.pathSuffix, e.jsonBody)
	for i, route := range e.Routes {
		d := e.destinationOf(route, own)
		if i == 0 || e.mayMoveTo(route) {
			e.destinations = append(e.destinations, d)
		}
	}
	if dialect.RefersToState(e.jsonBody) {
		holder := e.stateHolder()
		e.destinations = slices.DeleteFunc(e.destinations, func(d destination) bool { return d.account != holder })
	}
}

// findFirstBase splits the request's URL after the first route's, and reports whether it starts with that.
func (e *exchange) findFirstBase() bool {
	if len(e.Routes) == 0 {
		return false
	}
	// The keys are for the origin that the application asked for, and not for one that it was redirected to.
	original := e.request
	for original.Response != nil && original.Response.Request != nil {
		original = original.Response.Request
	}
	e.firstBase = &url.URL{Scheme: original.URL.Scheme, Host: original.URL.Host}
	if e.Routes[0].URL != "" {
		e.firstBase, _ = ParseBaseURL(e.Routes[0].URL)
	}
	suffix, hasPrefix := strings.CutPrefix(e.request.URL.EscapedPath(), e.firstBase.EscapedPath())
	e.pathSuffix = suffix
	endsAtSegment := suffix == "" || suffix[0] == '/'
	return hasPrefix && endsAtSegment && SameOrigin(e.firstBase, e.request.URL)
}

// destinationOf returns what a route changes of own, the request as the application made it.
func (e *exchange) destinationOf(route Route, own destination) destination {
	d := own
	d.route, d.base = route, e.firstBase
	if route.URL != "" {
		d.base, _ = ParseBaseURL(route.URL)
	}
	if !SameOrigin(d.base, e.firstBase) {
		d.origin, d.provider = originOf(d.base), d.base.Hostname()
		d.callersKey, d.credential = false, 0
	}
	if route.Key != "" {
		d.callersKey, d.credential = false, hashCredential(route.Key)
	}
	if e.modelIsSwappable {
		d.model = cmp.Or(route.Model, d.model)
	}
	d.provider = cmp.Or(route.Provider, d.provider)
	return d
}

// isAtAnotherOrigin reports whether the current attempt has left the first route's origin.
func (e *exchange) isAtAnotherOrigin() bool {
	base := e.destinations[e.current].base
	return base != nil && !SameOrigin(base, e.firstBase)
}

// mayMoveTo reports whether the call may use a route other than the first.
func (e *exchange) mayMoveTo(route Route) bool {
	keepsModel := route.Model == "" || route.Model == e.info.Model
	return e.canMove && (keepsModel || e.modelIsSwappable)
}

// stateHolder returns the account that holds what the request refers to. That is the first
// route's, unless the request continues an answer that another of its routes gave.
func (e *exchange) stateHolder() account {
	for _, id := range referredIDs(e.jsonBody) {
		holder, remembered := e.answers.accountOf(id)
		if remembered && slices.ContainsFunc(e.destinations, func(d destination) bool { return d.account == holder }) {
			return holder
		}
	}
	return e.destinations[0].account
}
