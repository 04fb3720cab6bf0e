package replay

import (
	"github.com/retry-decider/decider/cmd/decider/internal/recent"
	"github.com/retry-decider/decider/decide"
	"github.com/retry-decider/decider/service/decisionlog"
)

// maxKeyBytes bounds the memory for one call. One with a longer id and history is not followed.
const maxKeyBytes = 256

// histories rebuilds each call's history under the new policy. The logged one counts
// failures by the old policy's groups, and the new policy may group them otherwise.
type histories struct {
	policy *decide.Policy
	calls  recent.Map[callState, rebuilt]
}

// callState is a call between two attempts. A decision gives it, and the next request repeats it.
type callState struct{ requestID, loggedHistory string }

// rebuilt is the state in which the new policy would have left a call.
type rebuilt struct {
	history string
	left    bool // the call would have failed or taken another route, and so not made the logged attempts
}

// correct takes the judgment of r that used its logged history, and returns the right one.
// It must be given each call's decisions in order.
func (h *histories) correct(r *decisionlog.Record, j judgment) judgment {
	logged := r.Request.History
	if logged != "" && logged != decide.EmptyHistory {
		state, known := h.calls.Get(callState{r.RequestID, logged})
		switch {
		case !known && dependsOnHistory(j):
			j = newJudgment(r, needsHistory)
		case state.left:
			j = newJudgment(r, notReached)
		case known && state.history != logged:
			j = judge(h.policy, r, state.history)
		}
	}
	h.remember(r, j)
	return j
}

// dependsOnHistory reports whether a judgment is in doubt when the call's earlier lines are
// missing. If the same group takes the failure, the logged count stands, as after a reload.
func dependsOnHistory(j judgment) bool {
	return j.Kind.judged() && j.After.Group != j.Before.Group && j.After.Reason != decide.NotRetryable.String()
}

func (h *histories) remember(r *decisionlog.Record, j judgment) {
	next := callState{r.RequestID, r.Decision.History}
	hasNext := next.requestID != "" && next.loggedHistory != ""
	if !hasNext || !j.Kind.judged() || len(next.requestID)+len(next.loggedHistory) > maxKeyBytes {
		return
	}
	left := j.Kind == retryToFail || j.Kind == otherRoute || j.Kind == notReached
	h.calls.Set(next, rebuilt{history: j.history, left: left})
}
