package decide_test

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"github.com/retry-decider/decider/decide"
	"github.com/retry-decider/decider/decide/classify"
)

var (
	transientFailures = []decide.Request{
		{Status: 429},
		{Status: 429, RetryAfter: "2"},
		{Status: 429, RetryAfter: "30"},
		{Status: 500},
		{Status: 503},
		{Status: 503, RetryAfter: "12"},
		{Error: "read: connection reset by peer"},
	}
	// refusals are the failures for good that a spare may have while the first route is sound.
	refusals = []decide.Request{
		{Status: 401},
		{Status: 402},
		{Status: 404, Body: `{"error": {"code": "model_not_found"}}`},
	}
	otherFailures = []decide.Request{
		{Status: 429, RetryAfter: "900"},
		{Status: 400},
		{Status: 400, Body: `{"error": {"code": "context_length_exceeded"}}`},
		{Error: "Request timed out."},
		{Error: "the flux capacitor sulks"},
	}
	// failures has the transient ones three times, so that many calls are long.
	failures = slices.Concat(slices.Repeat(transientFailures, 3), refusals, otherFailures)
)

func randomRoutes(rng *rand.Rand) []decide.Route {
	routes := make([]decide.Route, pick(rng, 0, 2, 2, 3, 5, decide.MaxRoutes))
	for i := range routes {
		routes[i] = decide.Route{
			Name:          fmt.Sprint("route-", i),
			Provider:      pick(rng, "one", "two", "three"),
			Model:         pick(rng, "small", "big"),
			Account:       pick(rng, "a", "b"),
			ContextTokens: pick[uint32](rng, 0, 8000, 200_000),
		}
	}
	return routes
}

// call is a caller that obeys each decision, in virtual time.
type call struct {
	id        string
	routes    []decide.Route
	route     string
	attempt   uint32
	elapsedMs uint32
	history   string
}

func newCall(rng *rand.Rand, routes []decide.Route) *call {
	c := &call{id: fmt.Sprint(rng.Int()), routes: routes, attempt: 1}
	if len(routes) > 0 {
		c.route = routes[0].Name
	}
	return c
}

func (c *call) request(failure decide.Request) decide.Request {
	failure.RequestID, failure.Attempt, failure.History = c.id, c.attempt, c.history
	failure.Routes, failure.Route, failure.ElapsedMs = c.routes, c.route, c.elapsedMs
	return failure
}

// obey waits and changes route as d says, and reports whether the call goes on.
func (c *call) obey(d decide.Decision) bool {
	c.attempt++
	c.elapsedMs += d.DelayMs
	c.route, c.history = d.Route, d.History
	return d.Action == decide.Retry
}

// failoverPolicies all end every call, and obey every wait that they do not fail on.
func failoverPolicies(t *testing.T) []*decide.Policy {
	policies := []*decide.Policy{decide.Builtin()}
	for _, settings := range []string{
		"maxRetries: 6",
		"maxRetries: 30, failoverAfterRetries: 0, failover: always, retryAfter: exact",
		"maxRetries: 30, failoverAfterRetries: unlimited, failoverAfterWaitMs: 20000",
		"maxRetries: unlimited, maxElapsedMs: 120000",
	} {
		policies = append(policies, mustLoad(t, "retry: {base: {baseDelayMs: 500, maxDelayMs: 60000, "+settings+"}}"))
	}
	// Here only the groups' own counts end a call.
	const unlimited = "retry: {extends: builtin, base: {maxRetries: unlimited, baseDelayMs: 1, maxDelayMs: 120000}}"
	return append(policies, mustLoad(t, unlimited))
}

func TestFailoverProperties(t *testing.T) {
	const endless = 1000
	rng := rand.New(rand.NewPCG(8, 9))
	policies := failoverPolicies(t)
	moves, returns := 0, 0
	for range 3000 {
		p := pick(rng, policies...)
		c := newCall(rng, randomRoutes(rng))
		notBeforeMs := map[string]uint32{} // the end of the wait that each route named
		for {
			req := c.request(pick(rng, failures...))
			d := mustDecide(t, p, req)
			holds := func(property string, ok bool) {
				if !ok {
					t.Fatalf("broken: %s\n%+v\n%+v", property, req, d)
				}
			}
			notBeforeMs[c.route] = c.elapsedMs + d.Classification.HintMs
			if !c.obey(d) {
				holds("a fail names no route", d.Route == "" && d.FallbackRoutes == nil && d.History == "")
				break
			}
			holds("no series is endless", c.attempt < endless)
			holds("a retry is within the stated count", int64(req.Attempt) <= d.MaxRetries)
			holds("no delay is above the cap", d.DelayMs <= d.MaxDelayMs)
			holds("a retry is within maxElapsedMs", d.MaxElapsedMs == 0 || c.elapsedMs <= d.MaxElapsedMs)
			holds("the reason tells a move", (d.Reason == decide.Failover) == (d.Route != req.Route))
			holds("the history is short", len(d.History) <= 512)
			for _, route := range append(d.FallbackRoutes, d.Route) {
				holds("no retry goes to a route before its named wait", c.elapsedMs >= notBeforeMs[route])
			}
			if _, tried := notBeforeMs[d.Route]; d.Reason == decide.Failover && tried {
				returns++
			} else if d.Reason == decide.Failover {
				moves++
			}
			if len(d.FallbackRoutes) > 0 && rng.IntN(5) == 0 {
				c.route = pick(rng, d.FallbackRoutes...)
			}
		}
	}
	if moves < 2000 || returns < 2000 {
		t.Errorf("only %d moves and %d returns were checked", moves, returns)
	}
}

// A caller with one route, or with failover off, gets what a caller with no routes does.
func TestRoutesThatCannotBeUsedChangeNothing(t *testing.T) {
	const never = "retry: {base: {maxRetries: 9, baseDelayMs: 500, maxDelayMs: 60000, failover: never}}"
	rng := rand.New(rand.NewPCG(10, 11))
	for p, routes := range map[*decide.Policy][]decide.Route{
		decide.Builtin():   {{Name: "only"}},
		mustLoad(t, never): {{Name: "main", Provider: "one"}, {Name: "spare", Provider: "two"}},
	} {
		for range 300 {
			plain, routed := newCall(rng, nil), newCall(rng, routes)
			routed.id = plain.id
			for {
				failure := pick(rng, failures...)
				want := mustDecide(t, p, plain.request(failure))
				got := mustDecide(t, p, routed.request(failure))
				if want.Route != "" || want.FallbackRoutes != nil || want.KeepError || want.RouteOutcomes != nil {
					t.Fatalf("a call with no routes is told of them: %+v", want)
				}
				routed.obey(got)
				got.Route, got.KeepError, got.RouteOutcomes, got.History = "", false, nil, want.History
				if !reflect.DeepEqual(got, want) {
					t.Fatalf("%+v\ngot  %+v\nwant %+v", failure, got, want)
				}
				if !plain.obey(want) {
					break
				}
			}
		}
	}
}

// The first route recovers after a few failures, which a call with no routes outlasts.
func TestBrokenSparesLoseNoCall(t *testing.T) {
	rng := rand.New(rand.NewPCG(12, 13))
	for range 2000 {
		routes := []decide.Route{{Name: "main", Provider: "one", Account: "a", Model: "m"}}
		broken := map[string]decide.Request{}
		for i := range 1 + rng.IntN(3) {
			spare := decide.Route{Name: fmt.Sprint("spare-", i), Provider: "one", Account: "a", Model: "m"}
			broken[spare.Name] = pick(rng, refusals...)
			switch rng.IntN(3) {
			case 0:
				spare.Account = spare.Name
			case 1:
				spare.Model = spare.Name
			default:
				spare.Provider = spare.Name
				broken[spare.Name] = pick(rng, failures...)
			}
			routes = append(routes, spare)
		}
		c := newCall(rng, routes)
		var course []string
		for left := 1 + rng.IntN(5); left > 0 || c.route != "main"; {
			failure := broken[c.route]
			if c.route == "main" {
				failure = pick(rng, transientFailures...)
				left--
			}
			d := mustDecide(t, decide.Builtin(), c.request(failure))
			course = append(course, c.route+": "+d.Message+"\n")
			if !c.obey(d) {
				t.Fatalf("the call is lost on %+v\n%s", routes, course)
			}
		}
	}
}

func TestEveryRouteIsInTheOutcomes(t *testing.T) {
	rng := rand.New(rand.NewPCG(14, 15))
	var routes []decide.Route
	var want []decide.RouteOutcome
	for i := range decide.MaxRoutes {
		name := fmt.Sprint("key-", i)
		routes = append(routes, decide.Route{Name: name, Account: name})
		want = append(want, decide.RouteOutcome{Route: name, Status: 402, Class: classify.Quota})
	}
	c := newCall(rng, routes)
	for {
		d := mustDecide(t, decide.Builtin(), c.request(decide.Request{Status: 402}))
		if !c.obey(d) {
			if !slices.Equal(d.RouteOutcomes, want) {
				t.Errorf("got %+v", d.RouteOutcomes)
			}
			return
		}
	}
}
