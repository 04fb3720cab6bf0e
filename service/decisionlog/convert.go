package decisionlog

import (
	"maps"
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
	f := &d.Classification
	r := &Record{
		Version: Version, Time: now.UTC(), Kind: KindDecision,
		RequestID: req.RequestID, Attempt: req.Attempt, Status: req.Status, Provider: req.Provider, Model: req.Model,
		Request: Request{
			HasBody: req.Body != "", HasError: req.Error != "", Context: req.Context,
			ElapsedMs: req.ElapsedMs, RemainingMs: req.RemainingMs,
			OutputStarted: req.OutputStarted, NonIdempotent: req.NonIdempotent, CircuitOpen: req.CircuitOpen,
			Waiting: req.Waiting, RecentAttempts: req.RecentAttempts, RecentFailures: req.RecentFailures,
		},
		Failure: Failure{
			Class: f.Class.String(), Transient: f.Transient, NeverBegan: f.NeverBegan, Recognized: f.Recognized,
			Rule: f.Rule, Summary: f.Summary, Advice: f.Advice.String(), HintMs: f.HintMs, HintSource: f.HintSource,
		},
		Decision: Decision{
			Action: d.Action.String(), Reason: d.Reason.String(), DelayMs: d.DelayMs, BackoffMs: d.BackoffMs,
			Group: d.Group, Resume: d.Resume, Advice: d.Advice.String(), Message: d.Message, PolicyVersion: d.PolicyVersion,
		},
	}
	if d.MaxRetries != decide.Unlimited {
		r.Decision.MaxRetries = new(d.MaxRetries)
	}
	if bodies {
		r.Texts = &Texts{Body: req.Body, Error: req.Error, RetryAfter: req.RetryAfter, Headers: req.Headers}
	} else if len(req.Context) > 0 {
		r.Request.Context, r.Request.WithheldContext = safeContext(p, req.Context)
	}
	return r
}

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

// NewReport records a report.
func NewReport(now time.Time, in *deciderv1.ReportRequest) *Record {
	return &Record{
		Version: Version, Time: now.UTC(), Kind: KindReport,
		RequestID: in.RequestId, Attempt: in.Attempt, Status: in.Status, Provider: in.Provider, Model: in.Model,
		Report: &Report{Success: in.Success, Group: in.Group, DelayMs: in.DelayMs},
	}
}

// EngineRequest rebuilds a decision's request: for [decide.Policy.Decide] if the
// record has Texts, and otherwise for [decide.Policy.Redecide]. A withheld context
// value comes back empty, so a policy that selects on its key cannot be judged.
func (r *Record) EngineRequest() decide.Request {
	q := &r.Request
	req := decide.Request{
		RequestID: r.RequestID, Attempt: r.Attempt, Status: r.Status, Provider: r.Provider, Model: r.Model,
		Context: q.Context, ElapsedMs: q.ElapsedMs, RemainingMs: q.RemainingMs,
		OutputStarted: q.OutputStarted, NonIdempotent: q.NonIdempotent, CircuitOpen: q.CircuitOpen,
		Waiting: q.Waiting, RecentAttempts: q.RecentAttempts, RecentFailures: q.RecentFailures,
	}
	if t := r.Texts; t != nil {
		req.Body, req.Error, req.RetryAfter, req.Headers = t.Body, t.Error, t.RetryAfter, t.Headers
	}
	if len(q.WithheldContext) > 0 {
		req.Context = map[string]string{}
		maps.Copy(req.Context, q.Context)
		for _, key := range q.WithheldContext {
			req.Context[key] = ""
		}
	}
	return req
}

// Result rebuilds the classifier's result. A class that this release lacks is Unknown.
func (f *Failure) Result() classify.Classification {
	class := classify.Unknown
	if i := slices.Index(classify.ClassNames[:], f.Class); i > 0 {
		class = classify.Class(i)
	}
	return classify.Classification{
		Class: class, Transient: f.Transient, NeverBegan: f.NeverBegan, Recognized: f.Recognized,
		Rule: f.Rule, Summary: f.Summary, HintMs: f.HintMs, HintSource: f.HintSource,
		Advice: classify.Advice(max(0, slices.Index(classify.AdviceNames[:], f.Advice))),
	}
}
