package decide

import (
	"math"

	"github.com/retry-decider/decider/decide/policy"
)

// closeLine writes the decision's closure, if the failure closes its line or takes its route out of use.
func (e *evaluation) closeLine(v *lineVerdict, next routeChoice) {
	state := e.req.Line
	if state == nil {
		return
	}
	named := e.namedWaitMs()
	lengthens := v.joins && e.usesLine() && named > int64(state.ClosedMs)
	if !v.closes && !lengthens && !next.diverts {
		return
	}
	v.memory.diverted = next.diverts
	v.memory.holdMs = saturated(max(v.holdMs, named))
	closure := &LineClosure{
		HoldMs:  v.memory.holdMs,
		ScoutMs: saturated(e.scoutMs()),
		Pace:    e.pace(v.memory),
		Memory:  v.memory.encode(),
	}
	if v.makesRoom && !next.moves {
		closure.HoldMs = saturated(v.holdMs + e.scoutMs())
	}
	// Without the line, a closure only steers calls to other routes and holds none.
	if e.usesLine() {
		closure.WaitLimit = e.policy.waitLimit(e.matchedIndex)
		closure.ContextLimits = e.contextLimits()
	}
	if next.diverts {
		closure.DivertMs = max(saturated(e.coolDownMs(v.memory.strikes)), closure.HoldMs)
		closure.OtherRoutes = e.routesClosedToo()
		// The other calls have somewhere to go, so they can afford to see even a slow failure through.
		closure.ScoutMs = max(closure.ScoutMs, saturated(2*int64(state.AttemptMs)))
	}
	e.CloseLine = closure
}

// namedWaitMs returns the wait that the provider named, unless the policy ignores it.
func (e *evaluation) namedWaitMs() int64 {
	s := e.settings
	ignored := e.hintTooLong() && s.LongRetryAfter.Value == policy.LongHintBackoff
	if ignored || s.RetryAfter.Value == policy.HintIgnore {
		return 0
	}
	return int64(e.Classification.HintMs)
}

// scoutMs returns how long a refusal may take to come back: twice what this one took, within bounds.
func (e *evaluation) scoutMs() int64 {
	const maxStretch = 20
	shortest := e.settings.LineScoutMs.Value
	return min(max(shortest, 2*int64(e.req.Line.AttemptMs)), maxStretch*shortest)
}

// coolDownMs returns how long a route that was left stays out of use.
func (e *evaluation) coolDownMs(strikes uint32) int64 {
	s := e.settings
	if named := e.namedWaitMs(); named > 0 {
		return named
	}
	if !e.Classification.Transient {
		return s.MaxCoolDownMs.Value
	}
	return min(s.CoolDownMs.Value<<min(strikes, 20), max(s.CoolDownMs.Value, s.MaxCoolDownMs.Value))
}

// waitLimit returns the limits on waiting in a line that a group closed, for a call with no context.
func (p *Policy) waitLimit(group int) WaitLimit {
	s := &p.base
	if group >= 0 {
		s = p.resolved[group]()
	}
	limit := WaitLimit{MaxWaitMs: saturated(s.MaxDelayMs.Value)}
	if s.MaxElapsedMs.IsSet() {
		limit.MaxElapsedMs = new(saturated(s.MaxElapsedMs.Value))
	}
	return limit
}

// groupLimit is a context's limit on waiting, and the group that sets it.
type groupLimit struct {
	ContextLimit
	group *policy.Group
}

// contextLimits returns the limits of the context groups whose until has not passed.
func (e *evaluation) contextLimits() []ContextLimit {
	var limits []ContextLimit
	for _, limit := range e.policy.contextLimits {
		if !limit.group.Expired(e.now) {
			limits = append(limits, limit.ContextLimit)
		}
	}
	return limits
}

// newContextLimits lists the context values whose groups wait less than others, or not at all.
// A new call has not failed yet, so its client needs these to know how long it may be held.
func newContextLimits(f *policy.File, index contextIndex) []groupLimit {
	var limits []groupLimit
	for _, key := range f.Context {
		for _, choice := range key.Choices {
			group, exists := index[key.Key].groups[choice.Values[0]]
			if !exists {
				continue
			}
			limit := selectedWaitLimit(f, &f.Groups[group])
			if limit.MaxWaitMs != math.MaxUint32 || limit.MaxElapsedMs != nil {
				forContext := ContextLimit{Key: key.Key, Values: choice.Values, WaitLimit: limit}
				limits = append(limits, groupLimit{forContext, &f.Groups[group]})
			}
		}
	}
	return limits
}

func selectedWaitLimit(f *policy.File, selected *policy.Group) WaitLimit {
	withLine := policy.Group{}
	withLine.Settings.Line = policy.Setting[bool]{Value: true, Origin: policy.Origin{Layer: policy.GroupLayer}}
	if s := f.Resolve(&withLine, selected); !s.Retries() || !s.Line.Value {
		return WaitLimit{}
	}
	limit := WaitLimit{MaxWaitMs: math.MaxUint32}
	if written := selected.Settings.MaxDelayMs; written.IsSet() {
		limit.MaxWaitMs = saturated(written.Value)
	}
	if written := selected.Settings.MaxElapsedMs; written.IsSet() {
		limit.MaxElapsedMs = new(saturated(written.Value))
	}
	return limit
}
