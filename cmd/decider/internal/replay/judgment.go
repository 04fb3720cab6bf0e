package replay

import (
	"github.com/retry-decider/decider/decide"
	"github.com/retry-decider/decider/internal/humanize"
	"github.com/retry-decider/decider/service/decisionlog"
)

// kind is how a decision would change, or why that cannot be told.
type kind string

const (
	same kind = ""

	// The kinds of change, the gravest first.
	retryToFail kind = "retry_to_fail"
	failToRetry kind = "fail_to_retry"
	otherRoute  kind = "other_route"
	notReached  kind = "not_reached" // the call would have ended, or been elsewhere, by this attempt
	longerWait  kind = "longer_wait"
	shorterWait kind = "shorter_wait"
	otherResume kind = "other_resume"
	otherLine   kind = "other_line"
	otherLabel  kind = "other_group_or_reason" // the caller does just the same

	// The reasons that there is no judgment.
	needsBody    kind = "body_not_logged"
	needsContext kind = "context_not_logged"
	needsHistory kind = "history_not_logged"
	invalid      kind = "invalid_request"
)

// judged reports whether it is known what the new policy would do.
func (k kind) judged() bool {
	return k != needsBody && k != needsContext && k != needsHistory && k != invalid
}

// hasDecision reports whether there is a new decision to show.
func (k kind) hasDecision() bool { return k.judged() && k != notReached }

// judgment is what a policy makes of one logged decision.
type judgment struct {
	Kind      kind    `json:"kind"`
	Before    outcome `json:"before"`
	After     outcome `json:"after,omitzero"`
	BeforeMs  int64   `json:"beforeDelayMs"`
	AfterMs   int64   `json:"afterDelayMs"`
	RequestID string  `json:"requestId,omitempty"`
	Attempt   uint32  `json:"attempt"`

	history string // of the new decision
}

// newJudgment returns a judgment that has no new decision.
func newJudgment(r *decisionlog.Record, k kind) judgment {
	return judgment{
		Kind:      k,
		Before:    newOutcome(r, &r.Decision),
		BeforeMs:  int64(r.Decision.DelayMs),
		RequestID: r.RequestID,
		Attempt:   r.Attempt,
	}
}

// outcome is a decision without its wait.
type outcome struct {
	Action     string `json:"action"`
	Reason     string `json:"reason,omitempty"` // of a fail
	Group      string `json:"group"`
	MovesTo    string `json:"movesTo,omitempty"` // the route of the retry, if that is not the one that failed
	ClosesLine bool   `json:"closesLine,omitempty"`
}

// newOutcome sums up d, which is a decision about the failure in r.
func newOutcome(r *decisionlog.Record, d *decisionlog.Decision) outcome {
	o := outcome{Action: d.Action, Group: d.Group, ClosesLine: d.CloseLine != nil}
	if d.Action != decide.Retry.String() {
		o.Reason = d.Reason
	}
	if d.Route != r.FailedRoute() {
		o.MovesTo = d.Route
	}
	return o
}

func (o outcome) describe(delayMs int64) string {
	text := "fail (" + o.Reason + ")"
	if o.Action == decide.Retry.String() {
		text = "retry in " + humanize.Duration(delayMs)
	}
	if o.MovesTo != "" {
		text += " on " + o.MovesTo
	}
	text += " by " + o.Group
	if o.ClosesLine {
		text += ", closing the line"
	}
	return text
}
