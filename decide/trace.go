package decide

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/retry-decider/decider/decide/policy"
	"github.com/retry-decider/decider/internal/humanize"
)

// This file writes the trace. Nothing in it runs unless the request sets Explain.

func (e *evaluation) tracef(stage, subject, format string, args ...any) {
	e.Trace = append(e.Trace, Step{Stage: stage, Subject: subject, Detail: fmt.Sprintf(format, args...)})
}

func (e *evaluation) traceFailure(evidence string) {
	f := &e.Classification
	e.tracef("classify", f.Rule, "%s, %s: %s", f.Class, e.permanence(), f.Summary)
	e.tracef("evidence", e.certainty(), "%s", evidence)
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

func (e *evaluation) certainty() string {
	if e.Classification.Uncertain {
		return "uncertain"
	}
	return "certain"
}

func (e *evaluation) traceMatch(group *policy.Group, why miss) {
	const lift = "; set action: retry to match it anyway"
	var detail string
	switch m := group.Match; why {
	case matched:
		detail = "matches"
	case missNoMatch:
		detail = "has no match: only a context policy reaches it"
	case missExpired:
		detail = expiry(group)
	case missUncertain:
		detail = fmt.Sprintf("wants uncertain: %t, but the reading is %s", *m.Uncertain, e.certainty())
	case missStatus:
		detail = fmt.Sprintf("statusCodes does not list %d", e.req.Status)
	case missClass:
		detail = "classes does not list " + e.Classification.Class.String()
	case missTransient:
		detail = fmt.Sprintf("wants transient: %t, but the failure is %s", *m.Transient, e.permanence())
	case missProvider:
		detail = nameMiss("provider", e.req.Provider)
	case missModel:
		detail = nameMiss("model", e.req.Model)
	case missNotTransient:
		detail = "a match with only any, providers or models leaves out permanent failures" + lift
	case missShownPermanent:
		detail = fmt.Sprintf("statusCodes leaves out a %d that the response shows to be permanent", e.req.Status) + lift
	case missPath:
		detail = "responsePath " + humanize.Quote(m.Path.String()) + " gives no wanted value"
	case missRegex:
		detail = "errorRegex " + humanize.Quote(m.Regex.String()) + " is not found"
	}
	e.tracef("match", group.Name, "%s", detail)
}

// nameMiss tells why providers or models does not hold. field is the request's, in the singular.
func nameMiss(field, name string) string {
	if name == "" {
		return "is for certain " + field + "s, and the request names none"
	}
	return field + "s does not match " + humanize.Quote(name)
}

func expiry(group *policy.Group) string {
	return "expired at " + group.Until.Format(time.RFC3339) + ", its until"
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
			e.tracef("context", name, "contextPolicies lacks this key, so the whole context is ignored")
		case !known:
			e.tracef("context", name, "contextPolicies lacks this key; ignored under contextMatch: any")
		case !selects:
			e.tracef("context", name, "%s selects no group", humanize.Quote(value))
		case e.policy.file.Groups[i].Expired(e.now):
			group := &e.policy.file.Groups[i]
			e.tracef("context", name, "%s selects %s, which %s", humanize.Quote(value), group.Name, expiry(group))
		case e.skipContext:
			e.tracef("context", name, "%s would select %s", humanize.Quote(value), e.policy.file.Groups[i].Name)
		case key.order == first.order:
			e.tracef("context", name, "%s selects %s, which overrides %s",
				humanize.Quote(value), first.group.Name, e.matchedName())
		default:
			e.tracef("context", name, "%s selects %s, but an earlier key wins; only its stream settings apply",
				humanize.Quote(value), e.policy.file.Groups[i].Name)
		}
	}
}
