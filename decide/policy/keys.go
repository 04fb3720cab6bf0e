package policy

import (
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/retry-decider/decider/internal/yamldoc"
)

// settingKeys is the one list of settings: how each is spelled, read, overridden and
// shown, and when it has no effect. [File.Version] follows its order, so a new key may
// go anywhere but none may move.
var settingKeys = []settingKey{
	key("action", func(s *Settings) *Setting[Action] { return &s.Action },
		oneOf(Retry, Fail)),
	key("maxRetries", func(s *Settings) *Setting[int64] { return &s.MaxRetries },
		retryCount, whenFailing),
	key("countAllAttempts", func(s *Settings) *Setting[bool] { return &s.CountAllAttempts },
		boolean, whenNoRetries),
	key("delayStrategy", func(s *Settings) *Setting[Strategy] { return &s.DelayStrategy },
		oneOf(Immediate, Fixed, Linear, Exponential, JitteredExponential), whenNoRetries, whenScheduled),
	key("baseDelayMs", func(s *Settings) *Setting[int64] { return &s.BaseDelayMs },
		delayMs, whenNoRetries, whenScheduled, whenStrategyIs(Immediate)),
	key("delayMultiplier", func(s *Settings) *Setting[float64] { return &s.DelayMultiplier },
		number(1, LongestDelayMs), whenNoRetries, whenScheduled, whenStrategyIs(Immediate, Fixed)),
	key("delaysMs", func(s *Settings) *Setting[[]int64] { return &s.DelaysMs },
		listOf(delayMs), whenNoRetries),
	key("altDelaysMs", func(s *Settings) *Setting[[]int64] { return &s.AltDelaysMs },
		listOf(delayMs), whenNoRetries).about(AltSchedule),
	key("jitterRatio", func(s *Settings) *Setting[float64] { return &s.JitterRatio },
		ratio, whenNoRetries, whenStrategyIs(Immediate)),
	key("maxDelayMs", func(s *Settings) *Setting[int64] { return &s.MaxDelayMs },
		delayMs, whenNoRetries),
	key("retryAfter", func(s *Settings) *Setting[HintUse] { return &s.RetryAfter },
		oneOf(HintFloor, HintExact, HintIgnore), whenNoRetries),
	key("longRetryAfter", func(s *Settings) *Setting[LongHint] { return &s.LongRetryAfter },
		oneOf(LongHintFail, LongHintBackoff), whenNoRetries, whenHintsIgnored),
	key("maxElapsedMs", func(s *Settings) *Setting[int64] { return &s.MaxElapsedMs },
		whole(0, math.MaxUint32), whenNoRetries),
	key("resumeFromLastToken", func(s *Settings) *Setting[bool] { return &s.ResumeFromLastToken },
		boolean, whenNoRetries),
	key("restartStream", func(s *Settings) *Setting[bool] { return &s.RestartStream },
		boolean, whenNoRetries),

	key("contentionRatio", func(s *Settings) *Setting[float64] { return &s.ContentionRatio },
		ratio, whenNoRetries, whenNoSpread),
	key("spreadPerWaiterMs", func(s *Settings) *Setting[int64] { return &s.SpreadPerWaiterMs },
		delayMs, whenNoRetries),
	key("maxSpreadMs", func(s *Settings) *Setting[int64] { return &s.MaxSpreadMs },
		delayMs, whenNoRetries, whenNoSpread),
	key("budgetRatio", func(s *Settings) *Setting[float64] { return &s.BudgetRatio },
		ratio, whenNoRetries),
	key("budgetMinAttempts", func(s *Settings) *Setting[int64] { return &s.BudgetMinAttempts },
		whole(1, math.MaxUint32), whenNoRetries, whenNoBudget),

	key("line", func(s *Settings) *Setting[bool] { return &s.Line },
		boolean, whenNoRetries).about(TheLine),
	key("lineStrayRatio", func(s *Settings) *Setting[float64] { return &s.LineStrayRatio },
		ratio, whenNoRetries, whenNoLine).about(TheLine),
	key("lineHoldMs", func(s *Settings) *Setting[int64] { return &s.LineHoldMs },
		delayMs, whenNoRetries, whenNoLine).about(TheLine),
	key("lineMaxHoldMs", func(s *Settings) *Setting[int64] { return &s.LineMaxHoldMs },
		delayMs, whenNoRetries, whenNoLine).about(TheLine),
	key("lineScoutMs", func(s *Settings) *Setting[int64] { return &s.LineScoutMs },
		delayMs, whenNoRetries, whenNoLine).about(TheLine),
	key("lineStartRate", func(s *Settings) *Setting[float64] { return &s.LineStartRate },
		number(0.01, 1000), whenNoRetries, whenNoLine).about(TheLine),
	key("lineDoublingMs", func(s *Settings) *Setting[int64] { return &s.LineDoublingMs },
		whole(2, 600_000), whenNoRetries, whenNoLine).about(TheLine),

	key("failover", func(s *Settings) *Setting[FailoverMode] { return &s.Failover },
		oneOf(FailoverAuto, FailoverNever, FailoverAlways)).about(Routes),
	key("failoverAfterRetries", func(s *Settings) *Setting[int64] { return &s.FailoverAfterRetries },
		retryCount, whenNoRetries, whenNoFailover).about(Routes),
	key("failoverAfterWaitMs", func(s *Settings) *Setting[int64] { return &s.FailoverAfterWaitMs },
		delayMs, whenNoRetries, whenNoFailover).about(Routes),
	key("coolDownMs", func(s *Settings) *Setting[int64] { return &s.CoolDownMs },
		delayMs, whenNoFailover).about(Routes),
	key("maxCoolDownMs", func(s *Settings) *Setting[int64] { return &s.MaxCoolDownMs },
		delayMs, whenNoFailover).about(Routes),
}

// Topic sorts settings by when a person needs to see them.
type Topic uint8

// The topics of settings.
const (
	Always      Topic = iota
	AltSchedule       // When it is in use, it shows as delaysMs.
	TheLine           // It bears only on a client that keeps lines.
	Routes            // It bears only on a call that has routes.
)

type settingKey struct {
	name     string
	topic    Topic
	read     func(d *yamldoc.Doc, n *yamldoc.Node, layer Origin, into *Settings)
	override func(s, top *Settings)
	get      func(s *Settings) (any, Origin)
	unused   []unusedWhen
}

func key[T any](name string, field func(*Settings) *Setting[T], read valueReader[T], unused ...unusedWhen) settingKey {
	return settingKey{
		name: name,
		read: func(d *yamldoc.Doc, n *yamldoc.Node, layer Origin, into *Settings) {
			*field(into) = readSetting(d, n, name, layer, read)
		},
		override: func(s, top *Settings) { field(s).override(*field(top)) },
		get:      func(s *Settings) (any, Origin) { return field(s).Value, field(s).Origin },
		unused:   unused,
	}
}

func (k settingKey) about(topic Topic) settingKey {
	k.topic = topic
	return k
}

// settingNames holds every key that base or a group's policy may have.
var settingNames = func() []string {
	names := make([]string, len(settingKeys))
	for i, key := range settingKeys {
		names[i] = key.name
	}
	return names
}()

// WhyUnused names the setting that keeps the one called name from bearing on any
// decision under resolved settings. It returns "" if there is none.
func (s *Settings) WhyUnused(name string) string {
	for _, unused := range settingKeys[slices.Index(settingNames, name)].unused {
		if why := unused(s); why != "" {
			return why
		}
	}
	return ""
}

// Uses reports whether the setting called name can bear on a decision under resolved settings.
func (s *Settings) Uses(name string) bool { return s.WhyUnused(name) == "" }

// Shown is a setting as text.
type Shown struct {
	Name, Value string
	Topic       Topic
	Origin
}

// List returns the settings that are set, as a policy file spells them.
func (s *Settings) List() []Shown {
	var list []Shown
	for _, key := range settingKeys {
		if value, origin := key.get(s); origin.IsSet() {
			list = append(list, Shown{key.name, show(value), key.topic, origin})
		}
	}
	return list
}

func show(value any) string {
	if value == int64(Unlimited) {
		return "unlimited"
	}
	if number, ok := value.(float64); ok {
		return strconv.FormatFloat(number, 'f', -1, 64)
	}
	return fmt.Sprint(value)
}
