package replay

import (
	"slices"
	"strconv"

	"github.com/retry-decider/decider/decide"
	"github.com/retry-decider/decider/decide/policy"
	"github.com/retry-decider/decider/service/decisionlog"
)

// judge decides again about a logged decision, as of the time that it was made.
// history takes the place of the logged request's.
func judge(p *decide.Policy, r *decisionlog.Record, history string) judgment {
	before := &r.Decision
	j := newJudgment(r, same)
	if r.Texts == nil && before.PolicyVersion == p.Version() && history == r.Request.History {
		// Whatever the body was, the same policy makes the same of it.
		j.After, j.AfterMs, j.history = j.Before, j.BeforeMs, before.History
		return j
	}
	d, unjudged := redecide(p, r, history)
	if unjudged != "" {
		return newJudgment(r, unjudged)
	}
	after := decisionlog.DecisionOf(&d)
	if r.RequestID == "" && d.Action == decide.Retry && withinJitter(before, &d) {
		after.DelayMs = before.DelayMs
		if before.CloseLine != nil && after.CloseLine != nil {
			after.CloseLine.HoldMs = before.CloseLine.HoldMs // the hold follows the delay
		}
	}
	j.Kind = compare(before, &after)
	j.After, j.AfterMs, j.history = newOutcome(r, &after), int64(after.DelayMs), after.History
	if j.Kind == same && j.Before != j.After {
		j.Kind = otherLabel
	}
	return j
}

// compare returns the gravest difference that the caller would notice.
func compare(before, after *decisionlog.Decision) kind {
	switch {
	case before.Action != after.Action && after.Action == decide.Fail.String():
		return retryToFail
	case before.Action != after.Action:
		return failToRetry
	case before.Route != after.Route:
		return otherRoute
	case after.DelayMs > before.DelayMs:
		return longerWait
	case after.DelayMs < before.DelayMs:
		return shorterWait
	case before.Resume != after.Resume:
		return otherResume
	case before.SkipLine != after.SkipLine || !sameClosure(before.CloseLine, after.CloseLine):
		return otherLine
	}
	return same
}

func sameClosure(a, b *decisionlog.LineClosure) bool {
	if a == nil || b == nil {
		return a == b
	}
	return a.HoldMs == b.HoldMs && a.DivertMs == b.DivertMs && slices.Equal(a.OtherRoutes, b.OtherRoutes)
}

// withinJitter reports whether the old wait could be another draw of the new one.
func withinJitter(before *decisionlog.Decision, d *decide.Decision) bool {
	sameSchedule := before.BackoffMs == d.BackoffMs || d.Classification.HintMs > 0
	return sameSchedule && d.LeastDelayMs <= before.DelayMs && before.DelayMs <= d.MostDelayMs
}

// redecide returns the new decision, or else why it cannot be known.
func redecide(p *decide.Policy, r *decisionlog.Record, history string) (d decide.Decision, unjudged kind) {
	req := r.EngineRequest()
	req.History = history
	if r.RequestID != "" {
		return decideOnce(p, r, &req)
	}
	// A call with no id drew its jitter at random, and near a deadline the draw decides.
	// Such a decision has changed only if no draw gives the logged one.
	const draws = 64
	metDeadline := r.Decision.Reason == decide.Deadline.String()
	for draw := range draws {
		req.RequestID = strconv.Itoa(draw) + r.Time.String()
		d, unjudged = decideOnce(p, r, &req)
		if unjudged != "" || (d.Reason == decide.Deadline) == metDeadline {
			break
		}
	}
	return d, unjudged
}

func decideOnce(p *decide.Policy, r *decisionlog.Record, req *decide.Request) (d decide.Decision, unjudged kind) {
	var err error
	sure := true
	if r.Texts != nil {
		d, err = p.Decide(req, r.Time)
	} else {
		d, sure, err = p.Redecide(req, r.Classification.Engine(), r.Time)
	}
	hadText := r.Request.HasBody || r.Request.HasError
	switch {
	case err != nil:
		return d, invalid
	case !sure && hadText:
		return d, needsBody
	case d.Reason != decide.NotRetryable && selectsOnAny(p, r.Request.WithheldContext):
		return d, needsContext
	}
	return d, ""
}

// selectsOnAny reports whether the policy's contextPolicies have one of the keys.
func selectsOnAny(p *decide.Policy, keys []string) bool {
	if len(keys) == 0 {
		return false
	}
	return slices.ContainsFunc(p.File().Context, func(k policy.ContextKey) bool { return slices.Contains(keys, k.Key) })
}
