package dialect

import (
	"fmt"
	"hash/fnv"
	"math"
	"net/http"
	"regexp"
	"strconv"
	"strings"
	"time"

	deciderv1 "github.com/retry-decider/decider/gen/decider/v1"
)

// StandInState is what the stand-in needs beyond the question that the decider did not answer.
type StandInState struct {
	// Retries counts the stand-in's own retries since the decider last answered for this call.
	Retries int
	// MidSeries says that the decider has answered for this call before.
	MidSeries bool
	// NeverConnected says that the attempt failed before any of the request was sent.
	NeverConnected bool
	// Canceled says that the failure is the application's own cancel.
	Canceled bool
	// Now is the time against which a date in Retry-After is read, if the response has no Date.
	Now time.Time
}

// StandIn decides when the decider cannot.
func StandIn(question *deciderv1.DecideRequest, state StandInState) *deciderv1.DecideResponse {
	maxRetries := StandInRetries
	if state.MidSeries {
		maxRetries = StandInMidSeriesRetries
	}
	hintMs := standInHint(question, state.Now)
	reason, delayMs := deciderv1.Reason_REASON_BACKOFF, standInBackoff(question, min(state.Retries, maxRetries))
	// In mid-series a short hint must not use up the retries before the decider is back.
	if hintMs > delayMs || (hintMs > 0 && !state.MidSeries) {
		reason, delayMs = deciderv1.Reason_REASON_SERVER_HINT, hintMs
	}

	decision := &deciderv1.DecideResponse{
		Action:     deciderv1.Action_ACTION_FAIL,
		HintMs:     hintMs,
		MaxRetries: new(uint32(maxRetries)),
		Message:    "the decider gave no decision, so the stand-in rule decided",
	}
	mayHaveBegun := !state.NeverConnected && !isRefusal(question.Status)
	switch {
	case state.Canceled || !looksTransient(question):
		decision.Reason = deciderv1.Reason_REASON_NOT_RETRYABLE
	case question.CircuitOpen:
		decision.Reason = deciderv1.Reason_REASON_CIRCUIT_OPEN
	case question.OutputStarted || (question.NonIdempotent && mayHaveBegun):
		decision.Reason = deciderv1.Reason_REASON_UNSAFE_REPLAY
	case state.Retries >= maxRetries:
		decision.Reason = deciderv1.Reason_REASON_RETRIES_EXHAUSTED
	case hintMs > StandInMaxHintMs:
		decision.Reason = deciderv1.Reason_REASON_HINT_TOO_LONG
	case question.RemainingMs != nil && delayMs+StandInAttemptMs > *question.RemainingMs:
		decision.Reason = deciderv1.Reason_REASON_DEADLINE
	default:
		decision.Action, decision.Reason, decision.DelayMs = deciderv1.Action_ACTION_RETRY, reason, delayMs
	}
	return decision
}

// looksTransient follows the OpenAI and Anthropic SDKs.
func looksTransient(question *deciderv1.DecideRequest) bool {
	status := question.Status
	if status/100 == 2 {
		return question.Body == "" // The body was cut or blank, and holds no error that might be permanent.
	}
	switch question.Headers["x-should-retry"] {
	case "true":
		return true
	case "false":
		return false
	}
	return status == 0 || status == http.StatusRequestTimeout || status == http.StatusConflict ||
		status == http.StatusTooManyRequests || status >= http.StatusInternalServerError
}

// statusClientClosed is what nginx and others log when the caller left while the work went on.
const statusClientClosed = 499

// isRefusal reports whether a status shows that the work never began.
func isRefusal(status uint32) bool {
	return status/100 == 4 && status != http.StatusRequestTimeout && status != statusClientClosed
}

// standInBackoff doubles the base delay for each retry, and moves it by a hash of the request id.
func standInBackoff(question *deciderv1.DecideRequest, retries int) uint32 {
	hash := fnv.New32a()
	fmt.Fprintf(hash, "%s:%d", question.RequestId, question.Attempt)
	jitter := 1 - StandInJitterRatio + 2*StandInJitterRatio*float64(hash.Sum32())/(1<<32)
	return uint32(math.Round(math.Ldexp(StandInBaseDelayMs, retries) * jitter))
}

// standInHint returns the wait that the response names, in milliseconds, or 0.
func standInHint(question *deciderv1.DecideRequest, now time.Time) uint32 {
	ms := decimal(question.Headers["retry-after-ms"])
	if ms == 0 {
		ms = 1000 * decimal(question.RetryAfter)
	}
	retryAt, err := http.ParseTime(question.RetryAfter)
	if ms == 0 && err == nil {
		sentAt, err := http.ParseTime(question.Headers["date"])
		if err == nil {
			now = sentAt
		}
		ms = float64(retryAt.Sub(now).Milliseconds())
	}
	return uint32(min(max(math.Round(ms), 0), math.MaxUint32))
}

var decimalPattern = regexp.MustCompile(`^\d+(\.\d+)?$`)

// decimal returns 0 for anything but digits with an optional fraction.
func decimal(text string) float64 {
	text = strings.TrimSpace(text)
	if !decimalPattern.MatchString(text) {
		return 0
	}
	number, _ := strconv.ParseFloat(text, 64) // A number too large comes back as infinity.
	return number
}
