package decide

import (
	"github.com/retry-decider/decider/decide/classify"
	"github.com/retry-decider/decider/decide/policy"
)

// attemptRoomMs is what a retry must leave of RemainingMs for the attempt itself.
const attemptRoomMs = 1000

// refusal returns the first guard that forbids a retry on the same route after w, or 0.
func (e *evaluation) refusal(w wait, line *lineVerdict) Reason {
	switch {
	case !e.retryable:
		return NotRetryable
	case e.req.CircuitOpen:
		return CircuitOpen
	case e.repeatsOutput() || e.repeatsEffect():
		return UnsafeReplay
	case int64(e.req.Attempt) > e.MaxRetries || e.outlastedByOutage(line):
		return RetriesExhausted
	case e.overBudget():
		return Budget
	case e.hintTooLong() && e.settings.LongRetryAfter.Value == policy.LongHintFail:
		return HintTooLong
	case e.passesMaxElapsed(w.delay) || e.passesRemaining(w.delay):
		return Deadline
	}
	return 0
}

func (e *evaluation) repeatsOutput() bool {
	return e.req.OutputStarted && !e.settings.ResumeFromLastToken.Value && !e.settings.RestartStream.Value
}

func (e *evaluation) repeatsEffect() bool {
	status := e.req.Status
	refused := status/100 == 4 && status != 408 && status != 499
	neverBegan := (refused || e.Classification.NeverBegan) && !e.req.OutputStarted
	return e.req.NonIdempotent && !neverBegan
}

func (e *evaluation) overBudget() bool {
	s := e.settings
	applies := s.BudgetRatio.IsSet() && int64(e.req.RecentAttempts) >= s.BudgetMinAttempts.Value
	return applies && e.failureRatio() > s.BudgetRatio.Value
}

func (e *evaluation) hintTooLong() bool {
	s := e.settings
	return s.RetryAfter.Value != policy.HintIgnore && int64(e.Classification.HintMs) > s.MaxDelayMs.Value
}

func (e *evaluation) passesMaxElapsed(delayMs int64) bool {
	limit := e.settings.MaxElapsedMs
	return limit.IsSet() && int64(e.req.ElapsedMs)+delayMs > limit.Value
}

func (e *evaluation) passesRemaining(delayMs int64) bool {
	return e.req.RemainingMs != nil && delayMs+attemptRoomMs > int64(*e.req.RemainingMs)
}

// advice says what could make the call work, once Reason has refused it.
func (e *evaluation) advice() classify.Advice {
	switch {
	case e.Reason == UnsafeReplay:
		return classify.CheckEffects
	case e.Reason == CircuitOpen:
		return classify.SwitchProvider
	case e.Reason == HintTooLong:
		return classify.RetryLater
	case e.Classification.Transient && (e.Reason == Budget || e.Reason == Deadline):
		return classify.RetryLater
	}
	return e.Classification.Advice
}
