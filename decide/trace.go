package decide

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/retry-decider/decider/decide/policy"
	"github.com/retry-decider/decider/internal/yamldoc"
)

// This file words the trace. Nothing in it runs unless the request sets Explain.

func (e *evaluation) tracef(stage, subject, format string, args ...any) {
	e.Trace = append(e.Trace, Step{Stage: stage, Subject: subject, Detail: fmt.Sprintf(format, args...)})
}

func (e *evaluation) traceFailure(evidence string) {
	f := &e.Classification
	e.tracef("classify", f.Rule, "%s, %s: %s; evidence: %s", f.Class, e.permanence(), f.Summary, evidence)
	if f.HintMs > 0 {
		e.tracef("hint", f.HintSource, "the server names a wait of %s", duration(int64(f.HintMs)))
	} else {
		e.tracef("hint", "none", "the server names no usable wait")
	}
}

func (e *evaluation) permanence() string {
	if e.Classification.Transient {
		return "transient"
	}
	return "permanent"
}

func (e *evaluation) traceMatch(group *policy.Group, why miss) {
	const lift = "; write action out to take it all the same"
	var detail string
	switch m := group.Match; why {
	case matched:
		detail = "matches"
	case missNoMatch:
		detail = "has no match: only a context policy reaches it"
	case missStatus:
		detail = fmt.Sprintf("statusCodes does not list %d", e.req.Status)
	case missClass:
		detail = "classes does not list " + e.Classification.Class.String()
	case missTransient:
		detail = fmt.Sprintf("wants transient: %t, but the failure is %s", *m.Transient, e.permanence())
	case missProvider:
		detail = "providers does not match " + yamldoc.Quote(e.req.Provider)
	case missModel:
		detail = "models does not match " + yamldoc.Quote(e.req.Model)
	case missNotTransient:
		detail = "narrowed: a match with only any, providers or models takes transient failures only" + lift
	case missShownPermanent:
		detail = fmt.Sprintf("narrowed: statusCodes passes over a %d that the response shows to be permanent%s", e.req.Status, lift)
	case missPath:
		detail = "responsePath " + yamldoc.Quote(m.Path.String()) + " gives no wanted value"
	case missRegex:
		detail = "errorRegex " + yamldoc.Quote(m.Regex.String()) + " is not found"
	}
	e.tracef("match", group.Name, "%s", detail)
}

func (e *evaluation) traceNoMatch() {
	if e.Classification.Transient {
		e.tracef("match", policy.BaseName, "no group matches, so this transient failure is retried on base")
	} else {
		e.tracef("match", policy.BaseName, "no group matches, and the failure is permanent")
	}
}

func (e *evaluation) traceContext(first selection) {
	for _, name := range slices.Sorted(maps.Keys(e.req.Context)) {
		key, known := e.policy.context[name]
		value := e.req.Context[name]
		i, selects := key.groups[strings.ToLower(value)]
		switch {
		case !known && e.skipContext:
			e.tracef("context", name, "contextPolicies lacks this key, so layer 3 is skipped")
		case !known:
			e.tracef("context", name, "contextPolicies lacks this key; ignored under contextMatch: any")
		case !selects:
			e.tracef("context", name, "%s selects no group", yamldoc.Quote(value))
		case e.skipContext:
			e.tracef("context", name, "%s would select %s", yamldoc.Quote(value), e.policy.file.Groups[i].Name)
		case key.order == first.order:
			e.tracef("context", name, "%s selects %s, laid over %s", yamldoc.Quote(value), first.group.Name, e.matchedGroup)
		default:
			e.tracef("context", name, "%s selects %s, but an earlier key wins; only its stream settings apply",
				yamldoc.Quote(value), e.policy.file.Groups[i].Name)
		}
	}
}

func (e *evaluation) traceVerdict(w wait) {
	if e.Reason == NotRetryable && e.Group == e.matchedGroup && len(e.req.Context) > 0 {
		e.tracef("context", "all keys", "layer 3 applies only to a retryable failure")
	}
	if e.GroupIndex >= 0 || e.Classification.Transient {
		e.traceSettings()
	}
	if e.Action == Fail {
		e.tracef("guard", e.Reason.String(), "%s", e.whyFail(w))
		return
	}
	e.tracef("guard", "all", "no guard refuses retry %d", e.req.Attempt)
	e.traceDelay(w)
}

// traceSettings lists the settings that bear on the decision, each with its layer.
func (e *evaluation) traceSettings() {
	for _, s := range e.settings.List() {
		if !e.settings.Uses(s.Name) {
			continue
		}
		step := Step{Stage: "setting", Subject: s.Name, Detail: s.Value, Layer: s.Layer}
		if name, ok := strings.CutPrefix(s.Layer, "group "); ok && name != e.matchedGroup {
			step.Layer = "context " + name
		}
		if asked := e.clamped(s); asked != "" {
			step.Detail += " (the ceiling; " + asked + ")"
		}
		e.Trace = append(e.Trace, step)
	}
}

// clamped tells what a group asked for, if base's value stands in its place.
func (e *evaluation) clamped(inForce policy.Shown) string {
	if inForce.Layer != policy.BaseName {
		return ""
	}
	for _, name := range []string{e.Group, e.matchedGroup} {
		i := slices.IndexFunc(e.policy.file.Groups, func(g policy.Group) bool { return g.Name == name })
		if i < 0 {
			continue
		}
		for _, written := range e.policy.file.Groups[i].Settings.List() {
			if written.Name == inForce.Name && strings.HasPrefix(written.Name, "max") {
				return written.Layer + " asks for " + written.Value
			}
		}
	}
	return ""
}

func (e *evaluation) traceDelay(w wait) {
	_, least, most := e.settings.Backoff(e.req.Attempt)
	e.tracef("delay", "backoff", "%s before jitter, %s to %s with it", duration(w.backoff), duration(least), duration(most))
	switch hint := duration(int64(e.Classification.HintMs)); {
	case e.Classification.HintMs == 0:
	case w.hint == 0:
		e.tracef("delay", "hint", "%s is not used, under retryAfter or longRetryAfter", hint)
	case w.reason == ServerHint:
		e.tracef("delay", "hint", "%s takes the place of the backoff", hint)
	default:
		e.tracef("delay", "hint", "%s is shorter than the backoff", hint)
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
