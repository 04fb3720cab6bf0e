// Package explain is the command "decider explain". It follows one failure through a policy:
// the engine's trace of the decision, and then every attempt of a call that keeps failing that way.
package explain

import (
	"cmp"
	"encoding/json"
	"time"

	"google.golang.org/protobuf/proto"

	"github.com/retry-decider/decider/decide"
	deciderv1 "github.com/retry-decider/decider/gen/decider/v1"
	"github.com/retry-decider/decider/service/convert"
	"github.com/retry-decider/decider/service/series"
)

type request = deciderv1.DecideRequest

// explanation is a decision, with its trace, and what would follow it.
type explanation struct {
	Response     json.RawMessage `json:"decision"` // a DecideResponse
	Timeline     timeline        `json:"timeline"`
	Alternatives []alternative   `json:"alternatives,omitempty"`
	Line         *lineEffects    `json:"line,omitempty"` // nil if the request has a line of its own

	request   *request // that the decision is about
	decision  decide.Decision
	unreached int // failures of the series that come after the call has ended

	unknownProvider bool // the policy is another program's settings, and lacks the request's provider
}

// explainer decides with one policy at one time.
type explainer struct {
	policy *decide.Policy
	now    time.Time
}

// explain decides about the last of a call's failures, or about an earlier one that ends the call.
func (x explainer) explain(failures []*request) (*explanation, error) {
	for _, failure := range failures {
		// With an id, the same input always prints the same.
		failure.RequestId = cmp.Or(failure.RequestId, "example")
		if len(failure.Routes) > 0 && failure.Line == nil {
			failure.Line = &deciderv1.LineState{} // a client that has routes keeps a line for each
		}
	}
	e := &explanation{}
	if err := x.reachLastFailure(e, failures); err != nil {
		return nil, err
	}
	var err error
	e.Response, err = convert.MarshalJSON(convert.Response(&e.decision))
	if err != nil {
		return nil, err
	}
	e.Timeline, err = x.timeline(failures)
	if err != nil {
		return nil, err
	}
	e.Alternatives = x.alternatives(e.request, &e.decision)
	e.unknownProvider = x.lacksProvider(e.request.Provider)
	if e.request.Line == nil {
		e.Line = x.lineEffects(e.request)
	}
	return e, nil
}

func (x explainer) reachLastFailure(e *explanation, failures []*request) error {
	var call series.Call
	for i, failure := range failures {
		e.request = call.Request(failure)
		e.unreached = len(failures) - 1 - i
		var err error
		e.decision, err = x.trace(e.request)
		if err != nil || e.decision.Action == decide.Fail {
			return err
		}
		call.Retry(e.request, convert.Response(&e.decision))
	}
	return nil
}

// trace returns the decision about in, with its trace.
func (x explainer) trace(in *request) (decide.Decision, error) {
	req := convert.Request(in)
	req.Explain = true
	return x.policy.Decide(&req, x.now)
}

// traceChanged is trace for a request that is known to be valid, after a change that keeps it so.
func (x explainer) traceChanged(in *request, change func(*request)) decide.Decision {
	changed := proto.CloneOf(in)
	change(changed)
	d, _ := x.trace(changed)
	return d
}
