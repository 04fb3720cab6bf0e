package retrydecider

import (
	"errors"
	"net"
	"net/http"
	"time"

	"google.golang.org/protobuf/proto"

	deciderv1 "github.com/retry-decider/decider/gen/decider/v1"
)

// Decision is the decider's answer, with its Reason, FailureClass, Advice and Message.
type Decision struct {
	*deciderv1.DecideResponse
	// StandIn says that the decider gave no answer, and the stand-in rule decided.
	StandIn bool
	// CallerMayRetry says that the policy would have retried, and only an SDK's own timeout, [Options.WaitLimit]
	// or a body too large for a proxy to hold ended the call. The SDK is then left free to retry it.
	CallerMayRetry bool
}

// Retry reports whether to wait for [Decision.Delay] and try again.
func (d Decision) Retry() bool { return d.GetAction() == deciderv1.Action_ACTION_RETRY }

// Delay is the wait before the retry.
func (d Decision) Delay() time.Duration { return time.Duration(d.GetDelayMs()) * time.Millisecond }

// refuse turns a decision into a fail of the client's own. What it says of the failure stays.
func refuse(d Decision, reason deciderv1.Reason, message string) Decision {
	answer := &deciderv1.DecideResponse{}
	if d.DecideResponse != nil {
		answer = proto.CloneOf(d.DecideResponse)
	}
	answer.Action, answer.Reason, answer.Message = deciderv1.Action_ACTION_FAIL, reason, message
	answer.Advice = deciderv1.Advice_ADVICE_RETRY_LATER
	answer.DelayMs, answer.Resume, answer.SkipLine = 0, false, false
	answer.History, answer.Route, answer.FallbackRoutes = "", "", nil
	return Decision{DecideResponse: answer, StandIn: d.StandIn}
}

// DecisionOf returns the decision that ended a call, from the call's error or its *http.Response.
func DecisionOf(result any) (Decision, bool) {
	switch result := result.(type) {
	case *http.Response:
		if result != nil && result.Request != nil {
			decision, ok := result.Request.Context().Value(decisionKey{}).(Decision)
			return decision, ok
		}
	case error:
		if decided, ok := errors.AsType[*decidedError](result); ok {
			return decided.decision, true
		}
		return DecisionOf(responseOf(result)) //nolint:bodyclose // it is the error's
	}
	return Decision{}, false
}

// RouteHeader is the response header that names the route that answered.
const RouteHeader = "X-Decider-Route"

// RouteOf returns the name of the route that gave a call's *http.Response or error,
// or "" if the call had no routes.
func RouteOf(result any) string {
	switch result := result.(type) {
	case *http.Response:
		if result != nil {
			return result.Header.Get(RouteHeader)
		}
	case error:
		if decided, ok := errors.AsType[*decidedError](result); ok && decided.route != "" {
			return decided.route
		}
		return RouteOf(responseOf(result)) //nolint:bodyclose // it is the error's
	}
	return ""
}

// decisionKey holds the decision in the context of a response's request.
type decisionKey struct{}

// decidedError adds the decision and the route to an error, and changes nothing else about it.
type decidedError struct {
	error
	decision Decision
	route    string
}

func (e *decidedError) Unwrap() error { return e.error }

// Timeout is for url.Error, which does not unwrap to find it.
func (e *decidedError) Timeout() bool {
	cause, ok := errors.AsType[net.Error](e.error)
	return ok && cause.Timeout()
}
