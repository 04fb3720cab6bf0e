// Package convert converts between the API's messages and the engine's types.
package convert

import (
	"cmp"
	"time"

	"github.com/retry-decider/decider/decide"
	deciderv1 "github.com/retry-decider/decider/gen/decider/v1"
)

// Decide answers a request of the API with a policy. Any error is a [*decide.RequestError].
func Decide(p *decide.Policy, in *deciderv1.DecideRequest, now time.Time) (*deciderv1.DecideResponse, error) {
	req := Request(in)
	decision, err := p.Decide(&req, now)
	if err != nil {
		return nil, err
	}
	return Response(&decision), nil
}

// Request converts a request for the engine. The two share their maps.
func Request(in *deciderv1.DecideRequest) decide.Request {
	return decide.Request{
		History:        in.History,
		Line:           lineState(in.Line),
		Routes:         routes(in.Routes),
		Route:          in.Route,
		Status:         in.Status,
		Body:           in.Body,
		RetryAfter:     in.RetryAfter,
		Attempt:        in.Attempt,
		Context:        in.Context,
		Headers:        in.Headers,
		Error:          in.Error,
		RequestID:      in.RequestId,
		Provider:       in.Provider,
		Model:          in.Model,
		ElapsedMs:      in.ElapsedMs,
		RemainingMs:    in.RemainingMs,
		OutputStarted:  in.OutputStarted,
		NonIdempotent:  in.NonIdempotent,
		CircuitOpen:    in.CircuitOpen,
		Waiting:        in.Waiting,
		RecentAttempts: in.RecentAttempts,
		RecentFailures: in.RecentFailures,
		Explain:        in.Explain,
	}
}

// Response converts a decision for the API.
func Response(d *decide.Decision) *deciderv1.DecideResponse {
	out := &deciderv1.DecideResponse{
		Action:         deciderv1.Action(d.Action),
		DelayMs:        d.DelayMs,
		Reason:         deciderv1.Reason(d.Reason),
		FailureClass:   deciderv1.FailureClass(cmp.Or(d.KeptClass, d.Classification.Class)),
		Group:          d.Group,
		HintMs:         d.Classification.HintMs,
		Resume:         d.Resume,
		Advice:         deciderv1.Advice(d.Advice),
		Message:        d.Message,
		PolicyVersion:  d.PolicyVersion,
		History:        d.History,
		Uncertain:      d.Classification.Uncertain,
		Scope:          deciderv1.Scope(d.Classification.Scope),
		CloseLine:      lineClosure(d.CloseLine),
		CallerDeadline: d.CallerDeadline,
		SkipLine:       d.SkipLine,
		Route:          d.Route,
		FallbackRoutes: d.FallbackRoutes,
		KeepError:      d.KeepError,
		RouteOutcomes:  routeOutcomes(d.RouteOutcomes),
	}
	if d.MaxRetries != decide.Unlimited {
		out.MaxRetries = new(uint32(d.MaxRetries))
	}
	for _, step := range d.Trace {
		out.Trace = append(out.Trace, &deciderv1.TraceStep{
			Stage: step.Stage, Subject: step.Subject, Detail: step.Detail, Layer: step.Layer,
		})
	}
	return out
}
