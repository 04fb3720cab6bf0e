package decide

import (
	"fmt"
	"slices"
	"strings"

	"github.com/retry-decider/decider/decide/policy"
	"github.com/retry-decider/decider/internal/humanize"
)

// This file writes the part of the trace that follows the choice of groups.

func (e *evaluation) traceVerdict(w wait, line *lineVerdict) {
	contextUnread := !e.retryable && e.GroupIndex == e.matchedIndex && !e.hasRoutes()
	if contextUnread && len(e.req.Context) > 0 {
		e.tracef("context", "all keys", "contextPolicies apply only to a retryable failure")
	}
	if e.retryable && e.count != e.req.Attempt {
		e.tracef("history", e.matchedName(),
			"this is its failure number %d, and the call's number %d", e.count, e.req.Attempt)
	}
	if e.matched != nil || e.Classification.Transient || e.hasRoutes() {
		e.traceSettings()
	}
	if e.Action == Fail {
		e.tracef("guard", e.Reason.String(), "%s", e.whyFail(w, line))
	} else {
		e.tracef("guard", "all", "no guard refuses retry %d", e.req.Attempt)
	}
	if e.Action == Retry && e.Reason != Failover {
		e.traceDelay(w)
	}
	if e.req.Line != nil {
		e.traceLine(line)
	}
	if e.hasRoutes() {
		e.traceRoute()
	}
}

// traceSettings lists the settings that bear on the decision, each with its layer.
func (e *evaluation) traceSettings() {
	for _, s := range e.settings.List() {
		if !e.bearsOn(s) {
			continue
		}
		step := Step{Stage: "setting", Subject: s.Name, Detail: s.Value, Layer: fmt.Sprint(s.Origin)}
		if s.Layer == policy.GroupLayer && s.Group != e.matchedName() {
			step.Layer = "context " + s.Group
		}
		if asked := e.clamped(s); asked != "" {
			step.Detail += " (the ceiling; " + asked + ")"
		}
		e.Trace = append(e.Trace, step)
	}
}

func (e *evaluation) bearsOn(s policy.Shown) bool {
	switch {
	case !e.settings.Uses(s.Name), s.Topic == policy.AltSchedule:
		return false
	case s.Topic == policy.TheLine:
		return e.req.Line != nil && e.retryable
	case s.Topic == policy.Routes:
		return e.hasRoutes()
	case s.Name == "countAllAttempts":
		return e.settings.CountAllAttempts.Value
	}
	return e.matched != nil || e.Classification.Transient
}

// clamped tells what a group asked for, if base's value stands in its place.
func (e *evaluation) clamped(inForce policy.Shown) string {
	isCeiling := inForce.Name == "maxRetries" || inForce.Name == "maxDelayMs"
	if inForce.Layer != policy.BaseLayer || !isCeiling {
		return ""
	}
	for _, index := range []int{e.GroupIndex, e.matchedIndex} {
		if index < 0 {
			continue
		}
		written := e.policy.file.Groups[index].Settings.List()
		if i := slices.IndexFunc(written, func(s policy.Shown) bool { return s.Name == inForce.Name }); i >= 0 {
			return fmt.Sprintf("%s asks for %s", written[i].Origin, written[i].Value)
		}
	}
	return ""
}

func (e *evaluation) traceDelay(w wait) {
	backoff := e.settings.Backoff(e.count)
	e.tracef("delay", "backoff", "%s before jitter, %s to %s with it",
		duration(backoff.Plain), duration(backoff.Min), duration(backoff.Max))
	switch hint := duration(int64(e.Classification.HintMs)); {
	case e.Classification.HintMs == 0:
	case w.hint == 0:
		e.tracef("delay", "hint", "%s is not used, under retryAfter or longRetryAfter", hint)
	case w.reason == ServerHint:
		e.tracef("delay", "hint", "%s takes the place of the backoff", hint)
	default:
		e.tracef("delay", "hint", "%s is shorter than the backoff", hint)
	}
	if w.shared {
		e.tracef("delay", "line", "the call waits with the others in its line, and not by its own schedule")
	}
	if w.ahead {
		e.tracef("delay", "elapsed_ms", "the call has waited longer than its schedule, so the backoff is a quarter")
	}
	if w.quick {
		e.tracef("delay", "line", "other calls are getting through, so the failure is a stray and is retried quickly")
	}
	if w.spread > 0 {
		e.tracef("delay", "contention", "%d of %d recent attempts failed and %d calls wait, so up to %s is added",
			e.req.RecentFailures, e.req.RecentAttempts, e.req.Waiting, duration(w.spread))
	}
	if w.cut {
		e.tracef("delay", "remaining_ms", "the wait is cut to fit in %s", duration(int64(*e.req.RemainingMs)))
	}
	e.tracef("delay", "result", "%s", duration(w.delay))
}

func (e *evaluation) traceLine(v *lineVerdict) {
	closure := e.CloseLine
	switch {
	case closure != nil:
		e.tracef("line", "closed", "%s; a scout goes in %s", e.whyClosed(v), duration(int64(closure.HoldMs)))
		if len(closure.Pace) > 0 {
			e.tracef("line", "pace", "once a scout is through, calls follow at %.3g a second, and then faster",
				1e6/float64(closure.Pace[0].GapUs))
		}
	case v.joins:
		e.tracef("line", "unchanged", "another call's failure has closed it already")
	case !e.usesLine():
		e.tracef("line", "open", "only a transient failure beyond one request closes it, in a group with line: true")
	default:
		e.tracef("line", "open",
			"the failure may be a stray: too few other calls have failed, and it names no wait for all")
	}
}

func (e *evaluation) whyClosed(v *lineVerdict) string {
	switch {
	case v.makesRoom:
		return "other calls keep getting through ahead of this one, so they wait for it"
	case v.closes && v.memory.strikes > 0:
		return "the scout failed"
	case e.namedWaitMs() > 0:
		return "the provider named a wait"
	case v.crowd:
		return "more calls fail than strays would"
	}
	return "the route is out of use"
}

func (e *evaluation) traceRoute() {
	from := e.req.routeName()
	scope := e.Classification.Scope
	switch {
	case e.Reason == Failover:
		e.tracef("route", e.Route, "the failure's scope is %s, so the call leaves %s", scope, humanize.Quote(from))
	case !e.failoverApplies():
		e.tracef("route", from,
			"the call does not move: failover is off for this failure, or the caller's own key was refused")
	case !e.mayMove():
		e.tracef("route", from,
			"the call does not move: the guards on replay, the breaker and total attempts hold on every route")
	case e.Action == Retry:
		e.tracef("route", from,
			"the call stays: it has a quick retry left, or no route outside its scope, %s, opens sooner", scope)
	default:
		e.tracef("route", from, "no route is left outside the failure's scope, %s", scope)
	}
	if closure := e.CloseLine; closure != nil && closure.DivertMs > 0 {
		names := strings.Join(append([]string{from}, closure.OtherRoutes...), ", ")
		e.tracef("route", "cool-down", "later calls keep away from %s for %s",
			humanize.Quote(names), duration(int64(closure.DivertMs)))
	}
}
