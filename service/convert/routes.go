package convert

import (
	"github.com/retry-decider/decider/decide"
	deciderv1 "github.com/retry-decider/decider/gen/decider/v1"
)

func routes(in []*deciderv1.Route) []decide.Route {
	if len(in) == 0 {
		return nil
	}
	out := make([]decide.Route, len(in))
	for i, route := range in {
		out[i] = decide.Route{
			Name:          route.GetName(),
			Provider:      route.GetProvider(),
			Model:         route.GetModel(),
			Account:       route.GetAccount(),
			ClosedMs:      route.GetClosedMs(),
			HoldMs:        route.GetHoldMs(),
			ContextTokens: route.GetContextTokens(),
			Origin:        route.GetOrigin(),
			CallersKey:    route.GetCallersKey(),
		}
	}
	return out
}

func routeOutcomes(outcomes []decide.RouteOutcome) []*deciderv1.RouteOutcome {
	var out []*deciderv1.RouteOutcome
	for _, outcome := range outcomes {
		out = append(out, &deciderv1.RouteOutcome{
			Route: outcome.Route, Status: outcome.Status, FailureClass: deciderv1.FailureClass(outcome.Class),
		})
	}
	return out
}
