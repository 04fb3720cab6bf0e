package retrydecider

import (
	"context"
	"errors"
	"net"
	"strings"
	"time"

	"github.com/retry-decider/decider/clients/go/internal/dialect"
	deciderv1 "github.com/retry-decider/decider/gen/decider/v1"
)

// The history that a stand-in's decision gives is the decider's last one, or else startHistory,
// followed by a retryMark for each of the stand-in's retries since. So an application's own loop
// carries that count without knowing of it. The decider is never sent the marks.
const (
	startHistory = "start"
	retryMark    = "!" // not URL-safe, so never part of the decider's own history
)

// withoutRetryMarks returns the history to send to the decider.
func withoutRetryMarks(history string) string { return strings.TrimRight(history, retryMark) }

// standIn decides when the decider cannot.
func standIn(request *deciderv1.DecideRequest, failure *Failure) *deciderv1.DecideResponse {
	history := failure.History
	if history == "" {
		history = startHistory
	}
	state := dialect.StandInState{
		Retries:        len(history) - len(withoutRetryMarks(history)),
		MidSeries:      withoutRetryMarks(history) != startHistory,
		NeverConnected: neverConnected(failure.Err),
		Canceled:       errors.Is(failure.Err, context.Canceled),
		Now:            time.Now(),
	}
	if !state.MidSeries {
		state.Retries = failure.Attempt - 1 // This holds for a loop that passes no history, too.
	}
	answer := dialect.StandIn(request, state)
	answer.CallerDeadline = answer.Reason == deciderv1.Reason_REASON_DEADLINE
	if answer.Action == deciderv1.Action_ACTION_RETRY {
		answer.History = history
	}
	if answer.Action == deciderv1.Action_ACTION_RETRY && state.MidSeries {
		answer.History += retryMark
	}
	return answer
}

func neverConnected(err error) bool {
	cause, ok := errors.AsType[*net.OpError](err)
	return ok && (cause.Op == "dial" || cause.Op == "proxyconnect")
}
