package decide

import (
	"time"

	"github.com/retry-decider/decider/decide/classify"
	"github.com/retry-decider/decider/decide/policy"
)

// Decide decides about one failed attempt. now is used only to measure a wait
// that the server gave as a point in time. Any error is a [*RequestError].
//
// A request with a RequestID always gets the same decision from the same policy.
func (p *Policy) Decide(req *Request, now time.Time) (Decision, error) {
	if err := req.validate(); err != nil {
		return Decision{}, err
	}
	failure := classify.Failure{
		Status: req.Status, Body: req.Body, Error: req.Error,
		RetryAfter: req.RetryAfter, Provider: req.Provider, Headers: req.Headers,
	}
	e := evaluation{policy: p, req: *req}
	if req.Explain {
		var evidence string
		e.Classification, evidence = classify.Explain(&failure, now)
		e.traceFailure(evidence)
	} else {
		e.Classification = classify.Classify(&failure, now)
	}
	e.decide()
	return e.Decision, nil
}

// Redecide decides again about a failure of which the classification was kept,
// but not the body or the error text. sure is false if a group's errorRegex or
// responsePath needed them, so that the decision may not be the real one.
func (p *Policy) Redecide(req *Request, failure classify.Classification) (d Decision, sure bool, err error) {
	if err := req.validate(); err != nil {
		return Decision{}, false, err
	}
	e := evaluation{policy: p, req: *req}
	e.Classification = failure
	e.decide()
	return e.Decision, !e.readBody, nil
}

// evaluation is one decision in the making.
type evaluation struct {
	Decision
	policy *Policy
	req    Request // a copy, so that the caller's can stay on its stack

	settings     *policy.Settings // of all the layers that apply
	matchedGroup string           // layer 2's group, which layer 3's may replace in the decision
	skipContext  bool             // the request has a context key that the policy lacks,
	unknownKey   string           // and this is the first such key

	// What conditions need of the request, each worked out at most once.
	provider, model string   // in lower case
	readBody        bool     // a condition asked for one of the two below
	haystacks       []string // what errorRegex searches
	pathHolds       bitset   // the groups whose responsePath holds
}

func (e *evaluation) decide() {
	e.PolicyVersion = e.policy.version
	e.Group, e.GroupIndex, e.settings = policy.BaseName, -1, &e.policy.base
	retryable := e.matchGroup() && e.settings.Retries()
	e.matchedGroup = e.Group
	if retryable {
		e.applyContext()
		retryable = e.settings.Retries()
	}
	e.MaxDelayMs = uint32(e.settings.MaxDelayMs.Value)
	var w wait
	if retryable {
		e.MaxRetries, w = e.settings.MaxRetries.Value, e.plan()
	}

	if e.Reason = e.refusal(retryable, w); e.Reason != 0 {
		e.Action, e.Advice = Fail, e.advice()
	} else {
		e.Action, e.Reason = Retry, w.reason
		e.DelayMs, e.BackoffMs = uint32(w.delay), uint32(w.backoff)
		e.LeastDelayMs, e.MostDelayMs = uint32(w.least), uint32(w.most)
		e.Resume = e.req.OutputStarted && e.settings.ResumeFromLastToken.Value
	}
	e.Message = e.message(w)
	if e.req.Explain {
		e.traceVerdict(w)
	}
}
