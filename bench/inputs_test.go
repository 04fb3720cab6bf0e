package main

import (
	"testing"
	"time"

	"github.com/retry-decider/decider/decide"
	deciderv1 "github.com/retry-decider/decider/gen/decider/v1"
	"github.com/retry-decider/decider/service/casefile"
	"github.com/retry-decider/decider/service/convert"
)

// The regex groups match none of the requests, so both policies do the same work after them.
func TestRequestsGetTheirAnswers(t *testing.T) {
	cases := must(casefile.ReadFile("requests.yaml"))
	if len(cases) == 0 {
		t.Fatal("no cases")
	}
	for _, p := range []*decide.Policy{decide.Builtin(), regexPolicy()} {
		for _, c := range cases {
			_, differences, err := c.Run(func(in *deciderv1.DecideRequest) (*deciderv1.DecideResponse, error) {
				return convert.Decide(p, in, time.Now())
			})
			if err != nil || len(differences) > 0 {
				t.Errorf("%s: %v %v", c.ID, err, differences)
			}
		}
	}
}

func TestSpecialRequestsTakeThePathsThatTheyAreNamedFor(t *testing.T) {
	in := withHistoryAndRoutes()
	out := must(convert.Decide(decide.Builtin(), in, time.Now()))
	if in.History == "" || in.Route == in.Routes[0].Name || out.Route == "" {
		t.Errorf("history and routes: %v got %v", in, out)
	}
	out = must(convert.Decide(decide.Builtin(), closingALine(), time.Now()))
	if out.CloseLine == nil {
		t.Errorf("no line was closed: %v", out)
	}
}
