package retrydecider

import (
	"context"
	"errors"
	"fmt"
	"hash/fnv"
	"math"
	"net/http"
	"strconv"
	"strings"
	"time"

	deciderv1 "github.com/retry-decider/decider/gen/decider/v1"
)

// The stand-in rule is the same in every language's client.
const (
	standInRetries = 2
	standInMaxHint = 60          // seconds
	attemptTime    = time.Second // what a retry must leave of the deadline
)

// standIn decides when the decider cannot.
func standIn(ctx context.Context, r *deciderv1.DecideRequest, cause error) *deciderv1.DecideResponse {
	// A number too large to parse comes back as the largest; anything else as 0.
	hint, _ := strconv.ParseUint(strings.TrimSpace(r.RetryAfter), 10, 32)
	reason, delay := deciderv1.Reason_REASON_SERVER_HINT, time.Duration(hint)*time.Second
	answer := &deciderv1.DecideResponse{Action: deciderv1.Action_ACTION_FAIL, HintMs: milliseconds(delay), MaxRetries: new(uint32(standInRetries))}
	if hint == 0 {
		reason, delay = deciderv1.Reason_REASON_BACKOFF, standInBackoff(r)
	}
	transient := r.Status == 0 || r.Status == http.StatusRequestTimeout || r.Status == http.StatusTooManyRequests || r.Status/100 == 5
	deadline, hasDeadline := ctx.Deadline()
	switch {
	case !transient || errors.Is(cause, context.Canceled):
		answer.Reason = deciderv1.Reason_REASON_NOT_RETRYABLE
	case r.CircuitOpen:
		answer.Reason = deciderv1.Reason_REASON_CIRCUIT_OPEN
	case r.OutputStarted || r.NonIdempotent:
		answer.Reason = deciderv1.Reason_REASON_UNSAFE_REPLAY
	case r.Attempt > standInRetries:
		answer.Reason = deciderv1.Reason_REASON_RETRIES_EXHAUSTED
	case hint > standInMaxHint:
		answer.Reason = deciderv1.Reason_REASON_HINT_TOO_LONG
	case hasDeadline && delay+attemptTime > time.Until(deadline):
		answer.Reason = deciderv1.Reason_REASON_DEADLINE
	default:
		answer.Action, answer.Reason, answer.DelayMs = deciderv1.Action_ACTION_RETRY, reason, milliseconds(delay)
	}
	answer.Message = "the decider gave no decision, so the stand-in rule decided"
	return answer
}

// standInBackoff is 1 s and then 2 s, each moved by up to 25% by a hash of the request id.
func standInBackoff(r *deciderv1.DecideRequest) time.Duration {
	hash := fnv.New32a()
	fmt.Fprintf(hash, "%s:%d", r.RequestId, r.Attempt)
	jitter := 0.75 + 0.5*float64(hash.Sum32())/(1<<32)
	return time.Duration(math.Round(1000*float64(r.Attempt)*jitter)) * time.Millisecond
}
