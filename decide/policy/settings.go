package policy

import "math"

const (
	// Unlimited is `maxRetries: unlimited`.
	Unlimited = math.MaxInt64
	// LongestDelayMs is the most that a delay may be: JavaScript timers overflow past it.
	LongestDelayMs = math.MaxInt32
	// DefaultLayer is the [Origin.Layer] of a value that no file sets.
	DefaultLayer = "default"
)

// Origin tells where a setting got its value.
type Origin struct {
	Layer string // "default", "base" or "group NAME"; empty if the setting is unset
	At    Pos    `json:"-"`
}

// IsSet reports whether there is a value. A value of 0 is not the same as none.
func (o Origin) IsSet() bool { return o.Layer != "" }

// Setting is a value and its origin.
type Setting[T any] struct {
	Value T
	Origin
}

func (s *Setting[T]) overlay(top Setting[T]) {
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
)

// Settings is one layer of a policy or, from [File.Resolve], all of them together.
// Each field is the policy setting of the same name.
type Settings struct {
	Action              Setting[Action]   `json:",omitzero"`
	MaxRetries          Setting[int64]    `json:",omitzero"`
	DelayStrategy       Setting[Strategy] `json:",omitzero"`
	BaseDelayMs         Setting[int64]    `json:",omitzero"`
	DelayMultiplier     Setting[float64]  `json:",omitzero"`
	DelaysMs            Setting[[]int64]  `json:",omitzero"`
	JitterRatio         Setting[float64]  `json:",omitzero"`
	MaxDelayMs          Setting[int64]    `json:",omitzero"`
	RetryAfter          Setting[HintUse]  `json:",omitzero"`
	LongRetryAfter      Setting[LongHint] `json:",omitzero"`
	MaxElapsedMs        Setting[int64]    `json:",omitzero"`
	ResumeFromLastToken Setting[bool]     `json:",omitzero"`
	RestartStream       Setting[bool]     `json:",omitzero"`
	ContentionRatio     Setting[float64]  `json:",omitzero"`
	SpreadPerWaiterMs   Setting[int64]    `json:",omitzero"`
	MaxSpreadMs         Setting[int64]    `json:",omitzero"`
	BudgetRatio         Setting[float64]  `json:",omitzero"`
	BudgetMinAttempts   Setting[int64]    `json:",omitzero"`
}

// defaults lies beneath base. JitterRatio is missing since its default depends on the strategy.
var defaults = Settings{
	Action:            byDefault(Retry),
	DelayStrategy:     byDefault(JitteredExponential),
	DelayMultiplier:   byDefault(2.0),
	RetryAfter:        byDefault(HintFloor),
	LongRetryAfter:    byDefault(LongHintFail),
	ContentionRatio:   byDefault(0.15),
	SpreadPerWaiterMs: byDefault[int64](0),
	MaxSpreadMs:       byDefault[int64](45_000),
	BudgetMinAttempts: byDefault[int64](10),
}

// Resolve lays each of the layers in turn over base, and applies base's ceilings.
func (f *File) Resolve(layers ...*Settings) Settings {
	base := defaults
	base.overlay(&f.Base)
	s := base
	for _, layer := range layers {
		if layer.DelayStrategy.IsSet() || layer.DelaysMs.IsSet() {
			// A new shape of backoff starts again from base, not from the group beneath.
			s.DelayStrategy, s.DelayMultiplier, s.JitterRatio = base.DelayStrategy, base.DelayMultiplier, base.JitterRatio
			s.SpreadPerWaiterMs = base.SpreadPerWaiterMs
		}
		if layer.DelayStrategy.IsSet() || layer.BaseDelayMs.IsSet() || layer.DelayMultiplier.IsSet() {
			s.DelaysMs = Setting[[]int64]{}
		}
		s.overlay(layer)
	}
	if !s.JitterRatio.IsSet() {
		s.JitterRatio = byDefault(0.0)
		if s.DelayStrategy.Value == JitteredExponential && !s.DelaysMs.IsSet() {
			s.JitterRatio.Value = 0.5
		}
	}
	if f.OwnBase && s.MaxRetries.Value > base.MaxRetries.Value {
		s.MaxRetries = base.MaxRetries
	}
	if f.OwnBase && s.MaxDelayMs.Value > base.MaxDelayMs.Value {
		s.MaxDelayMs = base.MaxDelayMs
	}
	return s
}

func (s *Settings) overlay(top *Settings) {
	for _, key := range settingKeys {
		key.overlay(s, top)
	}
}

// Retries reports whether resolved settings allow any retry.
func (s *Settings) Retries() bool { return s.Action.Value == Retry && s.MaxRetries.Value > 0 }

// Backoff returns the wait before the n-th retry under resolved settings, in
// milliseconds: capped but without jitter, and then the range that jitter draws from.
func (s *Settings) Backoff(n uint32) (plain, least, most int64) {
	base, ceiling := float64(s.BaseDelayMs.Value), float64(s.MaxDelayMs.Value)
	var d float64
	switch strategy, schedule := s.DelayStrategy.Value, s.DelaysMs.Value; {
	case len(schedule) > 0:
		d = float64(schedule[min(int64(n), int64(len(schedule)))-1])
	case strategy == Immediate:
	case strategy == Fixed:
		d = base
	case strategy == Linear:
		d = float64(n) * max(base, s.DelayMultiplier.Value)
	case base > 0: // the power may be infinite, and 0 times that is not 0
		d = base * math.Pow(s.DelayMultiplier.Value, float64(n-1))
	}
	d = min(d, ceiling)
	j := s.JitterRatio.Value
	return round(d), round(d * (1 - j)), round(min(d*(1+j), ceiling))
}

func round(ms float64) int64 { return int64(ms + 0.5) }

// Uses reports whether the setting of this name can bear on a decision under
// resolved settings. A multiplier does not under a fixed strategy, for one.
func (s *Settings) Uses(name string) bool {
	byStrategy, strategy := !s.DelaysMs.IsSet(), s.DelayStrategy.Value
	switch {
	case s.Action.Value == Fail:
		return name == "action"
	case s.MaxRetries.Value == 0:
		return name == "maxRetries" || name == "action"
	}
	switch name {
	case "delayStrategy":
		return byStrategy
	case "baseDelayMs":
		return byStrategy && strategy != Immediate
	case "delayMultiplier":
		return byStrategy && strategy != Immediate && strategy != Fixed
	case "jitterRatio":
		return !byStrategy || strategy != Immediate
	case "longRetryAfter":
		return s.RetryAfter.Value != HintIgnore
	case "contentionRatio", "maxSpreadMs":
		return s.SpreadPerWaiterMs.Value > 0
	case "budgetMinAttempts":
		return s.BudgetRatio.IsSet()
	}
	return true
}
