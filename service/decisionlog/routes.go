package decisionlog

import "github.com/retry-decider/decider/decide"

// Route is one place that the call could be sent to. It holds no key and no URL.
type Route struct {
	Name          string `json:"name"`
	Provider      string `json:"provider,omitempty"`
	Model         string `json:"model,omitempty"`
	Account       string `json:"account,omitempty"`
	ClosedMs      uint32 `json:"closedMs,omitempty"`
	HoldMs        uint32 `json:"holdMs,omitempty"`
	ContextTokens uint32 `json:"contextTokens,omitempty"`
	Origin        string `json:"origin,omitempty"`
	CallersKey    bool   `json:"callersKey,omitempty"`
}

// FailedRoute returns the name of the route that failed, or "" if the call had no routes.
func (r *Record) FailedRoute() string {
	switch {
	case len(r.Request.Routes) == 0:
		return ""
	case r.Request.Route == "":
		return r.Request.Routes[0].Name
	}
	return r.Request.Route
}

// MovedTo returns the route that the decision sent the call to, or "" if the call did not move.
func (r *Record) MovedTo() string {
	if r.Decision.Route == r.FailedRoute() {
		return ""
	}
	return r.Decision.Route
}

func newRoutes(routes []decide.Route) []Route {
	var logged []Route
	for _, route := range routes {
		logged = append(logged, Route(route))
	}
	return logged
}

func engineRoutes(logged []Route) []decide.Route {
	var routes []decide.Route
	for _, route := range logged {
		routes = append(routes, decide.Route(route))
	}
	return routes
}
