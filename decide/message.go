package decide

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/retry-decider/decider/decide/classify"
	"github.com/retry-decider/decider/decide/policy"
	"github.com/retry-decider/decider/internal/yamldoc"
)

// message words the decision in one line. A retry's is on the hot path, so it avoids fmt.
func (e *evaluation) message(w wait) string {
	var room [256]byte
	line := append(append(room[:0], e.Classification.Summary...), "; "...)
	if e.Action == Retry {
		line = e.appendRetry(line, w)
	} else {
		line = append(line, e.whyFail(w)...)
	}
	if e.skipContext {
		line = append(line, "; context ignored, since contextPolicies lacks the key "...)
		line = append(append(line, yamldoc.Quote(e.unknownKey)...), " (add it, or set contextMatch: any)"...)
	}
	return string(line)
}

func (e *evaluation) appendRetry(line []byte, w wait) []byte {
	line = strconv.AppendUint(append(line, "retry "...), uint64(e.req.Attempt), 10)
	if e.MaxRetries != Unlimited {
		line = strconv.AppendInt(append(line, " of "...), e.MaxRetries, 10)
	}
	line = append(append(line, " in "...), duration(w.delay)...)
	switch {
	case w.delay == w.hint && w.reason == ServerHint:
		return append(line, ", as the server asked"...)
	case w.cut:
		return append(line, ", cut to fit remaining_ms"...)
	case w.spread > 0:
		return append(line, ", spread out since other calls wait too"...)
	}
	return line
}

// whyFail names the setting or input that refused the retry.
func (e *evaluation) whyFail(w wait) string {
	req, s := &e.req, e.settings
	switch e.Reason {
	case CircuitOpen:
		return "not retried, since circuit_open is set"
	case UnsafeReplay:
		if e.repeatsOutput() {
			return "not retried, since output_started is set; allow it with restartStream or resumeFromLastToken"
		}
		return "not retried, since non_idempotent is set and the work may have begun"
	case RetriesExhausted:
		return "giving up after " + strconv.FormatUint(uint64(req.Attempt), 10) + " attempts, since " +
			named("maxRetries", strconv.FormatInt(s.MaxRetries.Value, 10), s.MaxRetries.Origin)
	case Budget:
		return fmt.Sprintf("not retried, since %d of the last %d attempts failed and %s",
			req.RecentFailures, req.RecentAttempts, named("budgetRatio", fmt.Sprint(s.BudgetRatio.Value), s.BudgetRatio.Origin))
	case HintTooLong:
		return "the server asks for " + duration(int64(e.Classification.HintMs)) + ", but " +
			named("maxDelayMs", strconv.FormatInt(s.MaxDelayMs.Value, 10), s.MaxDelayMs.Origin) + e.unitDoubt()
	case Deadline:
		if e.passesRemaining(w.delay) {
			return fmt.Sprintf("a wait of %s and 1s for the attempt do not fit in remaining_ms, %d", duration(w.delay), *req.RemainingMs)
		}
		return fmt.Sprintf("a wait of %s after %s is too late, since %s", duration(w.delay), duration(int64(req.ElapsedMs)),
			named("maxElapsedMs", fmt.Sprint(s.MaxElapsedMs.Value), s.MaxElapsedMs.Origin))
	}
	return e.whyNotRetryable()
}

// remedies words each piece of advice.
var remedies = [len(classify.AdviceNames)]string{
	classify.NoAdvice:       "not retried",
	classify.ShrinkRequest:  "not retried: shrink the request",
	classify.FixCredentials: "not retried: check the API key and its permissions",
	classify.AddCredit:      "not retried: add credit or raise the limit",
	classify.SwitchProvider: "not retried: use another provider or model",
	classify.RetryLater:     "not retried: come back later",
	classify.FixRequest:     "not retried: mend the request",
	classify.ChangeContent:  "not retried: change the content",
	classify.CheckModel:     "not retried: check the model's name and the URL",
	classify.FixConnection:  "not retried: check the address, the proxy and the certificates",
	classify.CheckEffects:   "not retried: check what the first attempt did",
	classify.InspectError:   "not retried: read the provider's error, and add a group to errorPolicies if waiting helps",
}

func (e *evaluation) whyNotRetryable() string {
	s := e.settings
	switch byPolicy := e.Classification.Transient || e.GroupIndex >= 0; {
	case byPolicy && s.Action.Value == policy.Fail && e.GroupIndex >= 0 && e.policy.file.Groups[e.GroupIndex].Source == policy.Harness:
		return "not retried, since it is not among the retryableCodes of " + e.Group
	case byPolicy && s.Action.Value == policy.Fail:
		return "not retried, since " + named("action", "fail", s.Action.Origin)
	case byPolicy:
		return "not retried, since " + named("maxRetries", "0", s.MaxRetries.Origin)
	case e.Advice == classify.RetryLater && e.Classification.HintMs > 0:
		return "not retried: come back in " + duration(int64(e.Classification.HintMs))
	}
	return remedies[e.Advice]
}

// unitDoubt points out a retry_after that may have been meant as milliseconds.
func (e *evaluation) unitDoubt() string {
	text := strings.TrimSpace(e.req.RetryAfter)
	const leastLikely = 100 // a smaller number is surely seconds
	if number, err := strconv.ParseFloat(text, 64); err != nil || number < leastLikely || len(text) > 12 || e.Classification.HintSource != "retry_after" {
		return ""
	}
	return "; retry_after " + text + " means seconds, so send " + text + "ms if it is milliseconds"
}

func named(setting, value string, origin policy.Origin) string {
	return setting + " is " + value + " in " + origin.Layer
}

func duration(ms int64) string { return (time.Duration(ms) * time.Millisecond).String() }
