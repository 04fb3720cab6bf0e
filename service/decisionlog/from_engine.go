package decisionlog

import (
	"slices"
	"strings"
	"time"

	"github.com/retry-decider/decider/decide"
	"github.com/retry-decider/decider/decide/classify"
	"github.com/retry-decider/decider/decide/policy"
	deciderv1 "github.com/retry-decider/decider/gen/decider/v1"
)

// NewDecision records that p decided d about req. Only with bodies does the record
// hold the whole request.
func NewDecision(now time.Time, p *decide.Policy, req *decide.Request, d *decide.Decision, bodies bool) *Record {
	r := &Record{
		Version:        Version,
		Time:           now.UTC(),
		Kind:           KindDecision,
		RequestID:      req.RequestID,
		Attempt:        req.Attempt,
		Status:         req.Status,
		Provider:       req.Provider,
		Model:          req.Model,
		Request:        newRequest(req),
		Classification: newClassification(&d.Classification),
		Decision:       DecisionOf(d),
	}
	if bodies {
		r.Texts = &Texts{Body: req.Body, Error: req.Error, RetryAfter: req.RetryAfter, Headers: req.Headers}
	} else if len(req.Context) > 0 {
		r.Request.Context, r.Request.WithheldContext = safeContext(p, req.Context)
	}
	return r
}

// NewReport records a report.
func NewReport(now time.Time, in *deciderv1.ReportRequest) *Record {
	return &Record{
		Version:   Version,
		Time:      now.UTC(),
		Kind:      KindReport,
		RequestID: in.RequestId,
		Attempt:   in.Attempt,
		Status:    in.Status,
		Provider:  in.Provider,
		Model:     in.Model,
		Report:    &Report{Success: in.Success, Group: in.Group, DelayMs: in.DelayMs},
	}
}

func newRequest(req *decide.Request) Request {
	return Request{
		HasBody:        req.Body != "",
		HasError:       req.Error != "",
		Context:        req.Context,
		ElapsedMs:      req.ElapsedMs,
		RemainingMs:    req.RemainingMs,
		OutputStarted:  req.OutputStarted,
		NonIdempotent:  req.NonIdempotent,
		CircuitOpen:    req.CircuitOpen,
		Waiting:        req.Waiting,
		RecentAttempts: req.RecentAttempts,
		RecentFailures: req.RecentFailures,
		History:        opaque(req.History),
		Line:           newLineState(req.Line),
		Routes:         newRoutes(req.Routes),
		Route:          req.Route,
	}
}

func newClassification(c *classify.Classification) Classification {
	return Classification{
		Class:      c.Class.String(),
		Transient:  c.Transient,
		Uncertain:  c.Uncertain,
		Scope:      c.Scope.String(),
		NeverBegan: c.NeverBegan,
		Recognized: c.Recognized,
		Rule:       c.Rule,
		Summary:    c.Summary,
		Advice:     c.Advice.String(),
		HintMs:     c.HintMs,
		HintSource: c.HintSource,
	}
}

// DecisionOf returns what the log keeps of a decision.
func DecisionOf(d *decide.Decision) Decision {
	logged := Decision{
		Action:         d.Action.String(),
		Reason:         d.Reason.String(),
		DelayMs:        d.DelayMs,
		BackoffMs:      d.BackoffMs,
		Group:          d.Group,
		Resume:         d.Resume,
		Advice:         d.Advice.String(),
		Message:        d.Message,
		PolicyVersion:  d.PolicyVersion,
		History:        d.History,
		Probe:          d.Probe,
		CloseLine:      newLineClosure(d.CloseLine),
		SkipLine:       d.SkipLine,
		Route:          d.Route,
		FallbackRoutes: d.FallbackRoutes,
		KeepError:      d.KeepError,
	}
	if d.MaxRetries != decide.Unlimited {
		logged.MaxRetries = new(d.MaxRetries)
	}
	return logged
}

// opaque returns a value that a caller hands back to the engine, such as a history. One
// that is longer than any that the engine makes is some other text, and is left out.
func opaque(value string) string {
	const maxBytes = 512
	if len(value) > maxBytes {
		return ""
	}
	return value
}

// safeContext splits a context into the entries that may be logged, and the keys of the others.
func safeContext(p *decide.Policy, context map[string]string) (kept map[string]string, withheld []string) {
	kept = map[string]string{}
	for key, value := range context {
		selects := slices.ContainsFunc(p.File().Context, func(k policy.ContextKey) bool { return k.Key == key })
		if selects || strings.EqualFold(value, "true") || strings.EqualFold(value, "false") {
			kept[key] = value
		} else {
			withheld = append(withheld, key)
		}
	}
	slices.Sort(withheld)
	return kept, withheld
}
