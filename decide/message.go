package decide

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/retry-decider/decider/decide/classify"
	"github.com/retry-decider/decider/decide/policy"
	"github.com/retry-decider/decider/internal/humanize"
)

// message puts the decision in one line. A retry's is on the hot path, so it avoids fmt.
func (e *evaluation) message(w wait, verdict *lineVerdict) string {
	var room [256]byte
	line := append(room[:0], e.Classification.Summary...)
	line = append(line, "; "...)
	if e.Action == Retry {
		line = e.appendRetry(line, w)
	} else {
		line = append(line, e.whyFail(w, verdict)...)
		line = e.appendOutcomes(line)
	}
	if e.skipContext {
		line = append(line, "; context ignored, since contextPolicies lacks the key "...)
		line = append(line, humanize.Quote(e.unknownKey)...)
		line = append(line, " (add it, or set contextMatch: any)"...)
	}
	return string(line)
}

func (e *evaluation) appendRetry(line []byte, w wait) []byte {
	line = append(line, "retry "...)
	line = strconv.AppendUint(line, uint64(e.req.Attempt), 10)
	if e.MaxRetries != Unlimited {
		line = append(line, " of "...)
		line = strconv.AppendInt(line, e.MaxRetries, 10)
	}
	line = append(line, " in "...)
	line = append(line, duration(int64(e.DelayMs))...)
	switch {
	case e.Reason == Failover:
		return append(line, ", on route "+humanize.Quote(e.Route)...)
	case w.delay == w.hint && w.reason == ServerHint:
		return append(line, ", as the server asked"...)
	case w.cut:
		return append(line, ", cut to fit remaining_ms"...)
	case w.shared:
		return append(line, " or later, in line with the other calls"...)
	case w.spread > 0:
		return append(line, ", spread out since other calls wait too"...)
	case e.Probe:
		return append(line, ", to see whether the failure passes"...)
	}
	return line
}

// appendOutcomes tells what each route answered, if the call tried more than one.
func (e *evaluation) appendOutcomes(line []byte) []byte {
	if len(e.RouteOutcomes) < 2 {
		return line
	}
	separator := "; routes: "
	for _, outcome := range e.RouteOutcomes {
		status := "no response"
		if outcome.Status != 0 {
			status = strconv.Itoa(int(outcome.Status))
		}
		line = fmt.Appendf(line, "%s%s %s (%s)", separator, humanize.Quote(outcome.Route), outcome.Class, status)
		separator = ", "
	}
	return line
}

// whyFail names the setting or input that refused the retry.
func (e *evaluation) whyFail(w wait, verdict *lineVerdict) string {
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
		return fmt.Sprintf("giving up after %d attempts, since %s", req.Attempt, e.whyExhausted(verdict))
	case Budget:
		return fmt.Sprintf("not retried, since %d of the last %d attempts failed and %s",
			req.RecentFailures, req.RecentAttempts, named("budgetRatio", s.BudgetRatio))
	case HintTooLong:
		hint := duration(int64(e.Classification.HintMs))
		return "the server asks for " + hint + ", but " + named("maxDelayMs", s.MaxDelayMs) + e.unitDoubt()
	case Deadline:
		if e.passesRemaining(w.delay) {
			return fmt.Sprintf("a wait of %s and 1s for the attempt do not fit in remaining_ms, %d",
				duration(w.delay), *req.RemainingMs)
		}
		return fmt.Sprintf("a wait of %s after %s is too late, since %s",
			duration(w.delay), duration(int64(req.ElapsedMs)), named("maxElapsedMs", s.MaxElapsedMs))
	}
	return e.whyNotRetryable()
}

func (e *evaluation) whyExhausted(verdict *lineVerdict) string {
	s := e.settings
	switch {
	case int64(e.count) > s.MaxRetries.Value && e.probes():
		return "the failure came back and " + named("maxRetries", s.MaxRetries) + "; " + inspectError
	case int64(e.count) > s.MaxRetries.Value:
		return named("maxRetries", s.MaxRetries)
	case e.outlastedByOutage(verdict):
		return fmt.Sprintf("no call has got through for longer than all the waits that %s allows", s.MaxRetries.Origin)
	}
	return named("maxRetries", s.TotalRetries) + ", for all of a call's failures together"
}

const inspectError = "read the provider's error, and add a group to errorPolicies if waiting helps"

// remedies puts each piece of advice in words.
var remedies = [len(classify.AdviceNames)]string{
	classify.NoAdvice:       "not retried",
	classify.ShrinkRequest:  "not retried: shrink the request",
	classify.FixCredentials: "not retried: check the API key and its permissions",
	classify.AddCredit:      "not retried: add credit or raise the limit",
	classify.SwitchProvider: "not retried: use another provider or model",
	classify.RetryLater:     "not retried: come back later",
	classify.FixRequest:     "not retried: correct the request",
	classify.ChangeContent:  "not retried: change the content",
	classify.CheckModel:     "not retried: check the model's name and the URL",
	classify.FixConnection:  "not retried: check the address, the proxy and the certificates",
	classify.CheckEffects:   "not retried: check what the first attempt did",
	classify.InspectError:   "not retried: " + inspectError,
}

func (e *evaluation) whyNotRetryable() string {
	s := e.settings
	byPolicy := e.Classification.Transient || e.matched != nil
	switch {
	case byPolicy && s.Action.Value == policy.Fail:
		if terms := e.policy.file.Groups[e.GroupIndex].Terms; terms.WhyFail != "" {
			return "not retried, since " + terms.WhyFail + " " + e.Group
		}
		return "not retried, since " + named("action", s.Action)
	case byPolicy:
		return "not retried, since " + named("maxRetries", s.MaxRetries)
	case e.Advice == classify.RetryLater && e.Classification.HintMs > 0:
		return "not retried: come back in " + duration(int64(e.Classification.HintMs))
	}
	return remedies[e.Classification.Advice]
}

// unitDoubt points out a retry_after that was likely meant as milliseconds: it is over an
// hour, yet no whole number of minutes, as a long wait that was chosen would be. A countdown
// to the end of a quota can be any number, so a failure of that class is left alone.
func (e *evaluation) unitDoubt() string {
	const hourSeconds = 3600
	text := strings.TrimSpace(e.req.RetryAfter)
	seconds, err := strconv.ParseUint(text, 10, 32)
	if err != nil || e.Classification.HintSource != "retry_after" || e.Classification.Class == classify.Quota {
		return ""
	}
	fitsAsMs := int64(seconds) <= e.settings.MaxDelayMs.Value
	if seconds <= hourSeconds || seconds%60 == 0 || !fitsAsMs {
		return ""
	}
	return "; retry_after " + text + " means seconds, so send " + text + "ms if it is milliseconds"
}

// named tells a setting's value and where it comes from.
func named[T any](name string, setting policy.Setting[T]) string {
	if setting.Layer == policy.DefaultLayer {
		return fmt.Sprintf("%s is %v by default", name, setting.Value)
	}
	return fmt.Sprintf("%s is %v in %s", name, setting.Value, setting.Origin)
}

func duration(ms int64) string { return (time.Duration(ms) * time.Millisecond).String() }
