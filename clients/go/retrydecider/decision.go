package retrydecider

import (
	"errors"
	"net"
	"net/http"
	"time"

	deciderv1 "github.com/retry-decider/decider/gen/decider/v1"
)

var errUnknownAction = errors.New("the answer has an unknown action")

// Decision is the decider's answer, with its Reason, FailureClass, Advice and Message.
type Decision struct {
	*deciderv1.DecideResponse
	// StandIn says that the decider gave no answer, and the stand-in rule decided.
	StandIn bool
}

// Retry reports whether to wait for [Decision.Delay] and try again.
func (d Decision) Retry() bool { return d.GetAction() == deciderv1.Action_ACTION_RETRY }

// Delay is the wait before the retry.
func (d Decision) Delay() time.Duration { return time.Duration(d.GetDelayMs()) * time.Millisecond }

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

// decisionKey holds the decision in the context of a response's request.
type decisionKey struct{}

// decidedError adds the decision to an error, and changes nothing else about it.
type decidedError struct {
	error
	decision Decision
}

func (e *decidedError) Unwrap() error { return e.error }

// Timeout is for url.Error, which does not unwrap to find it.
func (e *decidedError) Timeout() bool {
	cause, ok := errors.AsType[net.Error](e.error)
	return ok && cause.Timeout()
}
