package decide

import (
	"github.com/retry-decider/decider/decide/classify"
	"github.com/retry-decider/decider/decide/policy"
)

// Unlimited is the [Decision.MaxRetries] of a call that may retry forever.
const Unlimited = policy.Unlimited

// Decision says what to do about a failure, and why.
type Decision struct {
	Action  Action
	DelayMs uint32 // the wait before the retry; 0 on a fail
	Reason  Reason
	Resume  bool            // continue from the last token; only on a retry after OutputStarted
	Advice  classify.Advice // only on a fail
	Message string          // one line for a person; never quotes the body or the error

	Classification classify.Classification // what happened, and the wait that the server named

	Group         string // the group that applied, or "base"
	GroupIndex    int    // its place in the policy's groups, from 0; -1 for base
	MaxRetries    int64  // 0 if the failure is not retryable; may be Unlimited
	MaxDelayMs    uint32 // the ceiling on this call's waits
	MaxElapsedMs  uint32 // the limit on the time since the call began; 0 if there is none
	Probe         bool   // the retry is to find out about an uncertain failure
	PolicyVersion string

	// On a retry: the schedule's wait before jitter and hints, and the range that
	// DelayMs lies in whatever the request id.
	BackoffMs, LeastDelayMs, MostDelayMs uint32

	// CallerDeadline is set on a Deadline that only the request's RemainingMs caused.
	CallerDeadline bool

	History string // on a retry, for the call's next request

	CloseLine *LineClosure // nil if the line stays as it is
	SkipLine  bool         // the retry does not wait in the line

	// These are set only if the request had routes.
	Route          string         // for the retry
	FallbackRoutes []string       // for the retry, if Route goes out of use first
	KeepError      bool           // this failure's error is the most useful so far
	RouteOutcomes  []RouteOutcome // on a fail
	// KeptClass is set on a fail for which the application gets an earlier route's error: that error's class.
	KeptClass classify.Class

	Trace []Step // only if the request set Explain
}

// LineClosure tells a client to stop sending on a line and how to start again, as in the API.
type LineClosure struct {
	HoldMs  uint32 // until the scout is sent
	ScoutMs uint32 // a scout that has not failed after this long is through
	Pace    []PaceStep
	WaitLimit
	ContextLimits []ContextLimit
	Memory        string
	DivertMs      uint32   // for so long, calls that have another route take that one
	OtherRoutes   []string // whose lines close too
}

// PaceStep is one step in the reopening of a line.
type PaceStep struct {
	DurationMs uint32
	GapUs      uint32 // between two sends, in microseconds
}

// WaitLimit bounds a call's wait in a line.
type WaitLimit struct {
	MaxWaitMs    uint32  // while no scout gets through
	MaxElapsedMs *uint32 // since the call began; nil if there is no limit
}

// ContextLimit is the limit for calls whose context has Key with one of Values.
type ContextLimit struct {
	Key    string
	Values []string // in lower case
	WaitLimit
}

// RouteOutcome is the last failure on one route.
type RouteOutcome struct {
	Route  string
	Status uint32
	Class  classify.Class
}

// Action is the verdict. Its values equal those of the API's Action.
type Action uint8

// The verdicts.
const (
	Retry Action = iota + 1
	Fail
)

// ActionNames spells each Action in lower case, indexed by Action.
var ActionNames = [...]string{"", "retry", "fail"}

func (a Action) String() string { return ActionNames[a] }

// Reason is why the verdict is what it is. Its values equal those of the API's Reason.
type Reason uint8

// A retry has ServerHint, Backoff or Failover. The rest are the guards, in the order checked.
const (
	ServerHint Reason = iota + 1
	Backoff
	NotRetryable
	CircuitOpen
	UnsafeReplay
	RetriesExhausted
	Budget
	HintTooLong
	Deadline
	Failover
)

// ReasonNames spells each Reason in lower case, indexed by Reason.
var ReasonNames = [...]string{
	"", "server_hint", "backoff", "not_retryable", "circuit_open", "unsafe_replay",
	"retries_exhausted", "budget", "hint_too_long", "deadline", "failover",
}

func (r Reason) String() string { return ReasonNames[r] }

// Step is one step of a decision, as in the API's TraceStep.
type Step struct {
	Stage   string // classify, evidence, hint, match, context, history, setting, guard, delay, line or route
	Subject string // the rule, source, group, key, setting or guard
	Detail  string
	Layer   string // for a setting: "default", "base", "group NAME" or "context NAME"
}
