package decisionlog

import (
	"maps"
	"slices"

	"github.com/retry-decider/decider/decide"
	"github.com/retry-decider/decider/decide/classify"
)

// EngineRequest rebuilds a decision's request: for [decide.Policy.Decide] if the
// record has Texts, and otherwise for [decide.Policy.Redecide]. A withheld context
// value comes back empty, so a policy that selects on its key cannot be judged.
func (r *Record) EngineRequest() decide.Request {
	logged := &r.Request
	req := decide.Request{
		RequestID:      r.RequestID,
		Attempt:        r.Attempt,
		Status:         r.Status,
		Provider:       r.Provider,
		Model:          r.Model,
		Context:        logged.Context,
		ElapsedMs:      logged.ElapsedMs,
		RemainingMs:    logged.RemainingMs,
		OutputStarted:  logged.OutputStarted,
		NonIdempotent:  logged.NonIdempotent,
		CircuitOpen:    logged.CircuitOpen,
		Waiting:        logged.Waiting,
		RecentAttempts: logged.RecentAttempts,
		RecentFailures: logged.RecentFailures,
		History:        logged.History,
		Line:           logged.Line.engine(),
		Routes:         engineRoutes(logged.Routes),
		Route:          logged.Route,
	}
	if t := r.Texts; t != nil {
		req.Body, req.Error, req.RetryAfter, req.Headers = t.Body, t.Error, t.RetryAfter, t.Headers
	}
	if len(logged.WithheldContext) > 0 {
		req.Context = map[string]string{}
		maps.Copy(req.Context, logged.Context)
		for _, key := range logged.WithheldContext {
			req.Context[key] = ""
		}
	}
	return req
}

// Engine rebuilds the classifier's result. A class that this release lacks is Unknown.
func (c *Classification) Engine() classify.Classification {
	class := classify.Unknown
	if i := slices.Index(classify.ClassNames[:], c.Class); i > 0 {
		class = classify.Class(i)
	}
	result := classify.Classification{
		Class:      class,
		Transient:  c.Transient,
		Uncertain:  c.Uncertain,
		Scope:      class.UsualScope(),
		NeverBegan: c.NeverBegan,
		Recognized: c.Recognized,
		Rule:       c.Rule,
		Summary:    c.Summary,
		Advice:     classify.Advice(max(0, slices.Index(classify.AdviceNames[:], c.Advice))),
		HintMs:     c.HintMs,
		HintSource: c.HintSource,
	}
	if i := slices.Index(classify.ScopeNames[:], c.Scope); i > 0 {
		result.Scope = classify.Scope(i)
	}
	if c.Scope == "" {
		// The line is from a release that logged no uncertainty either. It had two
		// rules for a failure of which nothing was known.
		result.Uncertain = c.Rule == "unknown" || c.Rule == "error-in-success"
	}
	return result
}
