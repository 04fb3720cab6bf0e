package policy

import "math"

const (
	// Unlimited is `maxRetries: unlimited`.
	Unlimited = math.MaxInt64
	// LongestDelayMs is the most that a delay may be: JavaScript timers overflow past it.
	LongestDelayMs = math.MaxInt32
)

// Layer is the kind of place that a setting's value comes from.
type Layer uint8

// The layers, from the lowest up.
const (
	Unset Layer = iota
	DefaultLayer
	BaseLayer
	GroupLayer
)

// Origin tells where a setting got its value.
type Origin struct {
	Layer Layer
	// Implied is set if the value follows from the kind of file, and nobody chose it.
	Implied bool
	// Group is the group's name, in a GroupLayer.
	Group string
	At    Pos
}

// IsSet reports whether there is a value. A value of 0 is not the same as none.
func (o Origin) IsSet() bool { return o.Layer != Unset }

// String gives "default", "base" or "group NAME".
func (o Origin) String() string {
	switch o.Layer {
	case DefaultLayer:
		return "default"
	case BaseLayer:
		return BaseName
	case GroupLayer:
		return "group " + o.Group
	}
	return ""
}

// Setting is a value and its origin.
type Setting[T any] struct {
	Value T
	Origin
}

// override takes the value of top, if it has one.
func (s *Setting[T]) override(top Setting[T]) {
	if top.IsSet() {
		*s = top
	}
}

func byDefault[T any](value T) Setting[T] {
	return Setting[T]{Value: value, Origin: Origin{Layer: DefaultLayer}}
}

// The choices of each setting that takes a word, as a policy file spells them.
type (
	// Action is what a group does with a failure that it matches.
	Action string
	// Strategy is how the backoff grows with the attempt.
	Strategy string
	// HintUse is what to do with a wait that the server names.
	HintUse string
	// LongHint is what to do when that wait is above maxDelayMs.
	LongHint string
	// FailoverMode is which failures may move a call to another route.
	FailoverMode string
)

// docs/policy.md describes each choice.
const (
	Retry Action = "retry"
	Fail  Action = "fail"

	Immediate           Strategy = "immediate"
	Fixed               Strategy = "fixed"
	Linear              Strategy = "linear"
	Exponential         Strategy = "exponential"
	JitteredExponential Strategy = "jittered-exponential"

	HintFloor  HintUse = "floor"
	HintExact  HintUse = "exact"
	HintIgnore HintUse = "ignore"

	LongHintFail    LongHint = "fail"
	LongHintBackoff LongHint = "backoff"

	FailoverAuto   FailoverMode = "auto"
	FailoverNever  FailoverMode = "never"
	FailoverAlways FailoverMode = "always"
)

// Settings is one layer of a policy or, from [File.Resolve], all of them together.
// Each field but the last is the policy setting of the same name.
type Settings struct {
	Action              Setting[Action]
	MaxRetries          Setting[int64]
	CountAllAttempts    Setting[bool]
	DelayStrategy       Setting[Strategy]
	BaseDelayMs         Setting[int64]
	DelayMultiplier     Setting[float64]
	DelaysMs            Setting[[]int64]
	AltDelaysMs         Setting[[]int64]
	JitterRatio         Setting[float64]
	MaxDelayMs          Setting[int64]
	RetryAfter          Setting[HintUse]
	LongRetryAfter      Setting[LongHint]
	MaxElapsedMs        Setting[int64]
	ResumeFromLastToken Setting[bool]
	RestartStream       Setting[bool]

	ContentionRatio   Setting[float64]
	SpreadPerWaiterMs Setting[int64]
	MaxSpreadMs       Setting[int64]
	BudgetRatio       Setting[float64]
	BudgetMinAttempts Setting[int64]

	Line           Setting[bool]
	LineStrayRatio Setting[float64]
	LineHoldMs     Setting[int64]
	LineMaxHoldMs  Setting[int64]
	LineScoutMs    Setting[int64]
	LineStartRate  Setting[float64]
	LineDoublingMs Setting[int64]

	Failover             Setting[FailoverMode]
	FailoverAfterRetries Setting[int64]
	FailoverAfterWaitMs  Setting[int64]
	CoolDownMs           Setting[int64]
	MaxCoolDownMs        Setting[int64]

	// TotalRetries bounds the whole call, whatever each attempt failed of and on
	// whichever route. Resolve takes it from the maxRetries that counts every attempt.
	TotalRetries Setting[int64]
}

// defaults lies beneath base. JitterRatio is missing since its default depends on the strategy.
var defaults = Settings{
	Action:           byDefault(Retry),
	MaxRetries:       byDefault[int64](8),
	CountAllAttempts: byDefault(false),
	DelayStrategy:    byDefault(JitteredExponential),
	DelayMultiplier:  byDefault(2.0),
	RetryAfter:       byDefault(HintFloor),
	LongRetryAfter:   byDefault(LongHintFail),

	ContentionRatio:   byDefault(0.15),
	SpreadPerWaiterMs: byDefault[int64](0),
	MaxSpreadMs:       byDefault[int64](45_000),
	BudgetMinAttempts: byDefault[int64](10),

	Line:           byDefault(false),
	LineStrayRatio: byDefault(0.05),
	LineHoldMs:     byDefault[int64](1000),
	LineMaxHoldMs:  byDefault[int64](25_000),
	LineScoutMs:    byDefault[int64](250),
	LineStartRate:  byDefault(4.0),
	LineDoublingMs: byDefault[int64](700),

	Failover:             byDefault(FailoverAuto),
	FailoverAfterRetries: byDefault[int64](1),
	FailoverAfterWaitMs:  byDefault[int64](5000),
	CoolDownMs:           byDefault[int64](5000),
	MaxCoolDownMs:        byDefault[int64](60_000),
}

// Retries reports whether resolved settings allow any retry.
func (s *Settings) Retries() bool { return s.Action.Value == Retry && s.MaxRetries.Value > 0 }
