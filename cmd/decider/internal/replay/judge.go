package replay

import (
	"slices"
	"strconv"

	"github.com/retry-decider/decider/decide"
	"github.com/retry-decider/decider/decide/policy"
	"github.com/retry-decider/decider/service/decisionlog"
)

// Kind is how a decision would change, or why that cannot be told.
type Kind string

// The kinds of change, the gravest first, and then the reasons that there is no judgment.
const (
	Same         Kind = ""
	RetryToFail  Kind = "retry_to_fail"
	FailToRetry  Kind = "fail_to_retry"
	LongerWait   Kind = "longer_wait"
	ShorterWait  Kind = "shorter_wait"
	OtherResume  Kind = "other_resume"
	OtherLabel   Kind = "other_group_or_reason" // the caller does just the same
	NeedsBody    Kind = "body_not_logged"
	NeedsContext Kind = "context_not_logged"
	Invalid      Kind = "invalid_request"
)

// Judged reports whether the new decision is known.
func (k Kind) Judged() bool { return k != NeedsBody && k != NeedsContext && k != Invalid }

// Outcome is a decision without its wait.
type Outcome struct {
	Action string `json:"action"`
	Reason string `json:"reason,omitempty"` // of a fail
	Group  string `json:"group"`
}

func newOutcome(action, reason, group string) Outcome {
	if action == decide.Retry.String() {
		reason = ""
	}
	return Outcome{action, reason, group}
}

// Judgment is what a policy makes of one logged decision.
type Judgment struct {
	Kind      Kind    `json:"kind"`
	Before    Outcome `json:"before"`
	After     Outcome `json:"after,omitzero"`
	BeforeMs  int64   `json:"beforeDelayMs"`
	AfterMs   int64   `json:"afterDelayMs"`
	RequestID string  `json:"requestId,omitempty"`
	Attempt   uint32  `json:"attempt"`
}

// judge decides again about a logged decision, as of the time that it was made.
func judge(p *decide.Policy, r *decisionlog.Record) Judgment {
	old := &r.Decision
	j := Judgment{Before: newOutcome(old.Action, old.Reason, old.Group), BeforeMs: int64(old.DelayMs), RequestID: r.RequestID, Attempt: r.Attempt}
	if r.Texts == nil && old.PolicyVersion == p.Version() {
		return j // whatever the body was
	}
	d, unjudged := redecide(p, r)
	if j.Kind = unjudged; unjudged != Same {
		return j
	}
	j.After, j.AfterMs = newOutcome(d.Action.String(), d.Reason.String(), d.Group), int64(d.DelayMs)
	if r.RequestID == "" && d.Action == decide.Retry && withinJitter(old, &d) {
		j.AfterMs = j.BeforeMs
	}
	switch {
	case j.Before.Action != j.After.Action && d.Action == decide.Fail:
		j.Kind = RetryToFail
	case j.Before.Action != j.After.Action:
		j.Kind = FailToRetry
	case j.AfterMs > j.BeforeMs:
		j.Kind = LongerWait
	case j.AfterMs < j.BeforeMs:
		j.Kind = ShorterWait
	case d.Resume != old.Resume:
		j.Kind = OtherResume
	case j.Before != j.After:
		j.Kind = OtherLabel
	}
	return j
}

// withinJitter reports whether the old wait could be another draw of the new one.
func withinJitter(old *decisionlog.Decision, d *decide.Decision) bool {
	sameSchedule := old.BackoffMs == d.BackoffMs || d.Classification.HintMs > 0
	return sameSchedule && d.LeastDelayMs <= old.DelayMs && old.DelayMs <= d.MostDelayMs
}

// redecide returns the new decision, or else why it cannot be known.
func redecide(p *decide.Policy, r *decisionlog.Record) (d decide.Decision, unjudged Kind) {
	// A call with no id drew its jitter at random, and near a deadline the draw decides.
	// Such a decision has changed only if no draw gives the logged one.
	const draws = 64
	req := r.EngineRequest()
	for draw := range draws {
		if r.RequestID == "" {
			req.RequestID = strconv.Itoa(draw) + r.Time.String()
		}
		d, unjudged = decideOnce(p, r, &req)
		byDeadline := (d.Reason == decide.Deadline) != (r.Decision.Reason == decide.Deadline.String())
		if r.RequestID != "" || unjudged != Same || !byDeadline {
			break
		}
	}
	return d, unjudged
}

func decideOnce(p *decide.Policy, r *decisionlog.Record, req *decide.Request) (d decide.Decision, unjudged Kind) {
	var err error
	sure := true
	if r.Texts != nil {
		d, err = p.Decide(req, r.Time)
	} else {
		d, sure, err = p.Redecide(req, r.Classification.Engine(), r.Time)
	}
	withheld := func(key policy.ContextKey) bool { return slices.Contains(r.Request.WithheldContext, key.Key) }
	switch {
	case err != nil:
		return d, Invalid
	case !sure && (r.Request.HasBody || r.Request.HasError):
		return d, NeedsBody
	case len(r.Request.WithheldContext) > 0 && d.Reason != decide.NotRetryable && slices.ContainsFunc(p.File().Context, withheld):
		return d, NeedsContext
	}
	return d, Same
}
