package decide

import (
	"context"
	"errors"
	"math"
	"time"

	"github.com/retry-decider/decider/decide/classify"
	"github.com/retry-decider/decider/decide/policy"
)

// Decide decides about one failed attempt. now measures a wait that the server gave
// as a point in time, and ends the groups that have an until. Any error is a [*RequestError].
//
// A request with a RequestID always gets the same decision from the same policy at the same time.
func (p *Policy) Decide(req *Request, now time.Time) (Decision, error) {
	return p.DecideContext(context.Background(), req, now)
}

// DecideContext is [Policy.Decide] for a caller that may go away. Once ctx is done it
// stops the search for an errorRegex, which is the only work that can be long, and returns ctx's error.
func (p *Policy) DecideContext(ctx context.Context, req *Request, now time.Time) (Decision, error) {
	return p.decide(ctx, req, now, math.MaxInt64)
}

// ErrSlow is the error of [Policy.DecideQuickly] for a request that needs a long search.
var ErrSlow = errors.New("the decision needs a long regex search")

// DecideQuickly is [Policy.Decide], but returns [ErrSlow] rather than search for errorRegex for
// more than a few milliseconds. A server can then keep such requests from holding up the others.
func (p *Policy) DecideQuickly(req *Request, now time.Time) (Decision, error) {
	const quickSearch = 2 << 20 // a regex of 32 steps on 64 KiB
	return p.decide(context.Background(), req, now, quickSearch)
}

func (p *Policy) decide(ctx context.Context, req *Request, now time.Time, searchLimit int64) (Decision, error) {
	if err := req.validate(); err != nil {
		return Decision{}, err
	}
	failure := classify.Failure{
		Status: req.Status, Body: req.Body, Error: req.Error,
		RetryAfter: req.RetryAfter, Provider: req.Provider, Headers: req.Headers,
	}
	e := evaluation{ctx: ctx, policy: p, req: *req, now: now, searchLeft: searchLimit}
	if req.Explain {
		var evidence string
		e.Classification, evidence = classify.Explain(&failure, now)
		e.traceFailure(evidence)
	} else {
		e.Classification = classify.Classify(&failure, now)
	}
	e.decide()
	if e.searchErr != nil {
		return Decision{}, e.searchErr
	}
	return e.Decision, nil
}

// Redecide decides again about a failure of which the classification was kept,
// but not the body or the error text. sure is false if a group's errorRegex or
// responsePath needed them, so that the decision may not be the real one.
func (p *Policy) Redecide(req *Request, c classify.Classification, now time.Time) (d Decision, sure bool, err error) {
	if err := req.validate(); err != nil {
		return Decision{}, false, err
	}
	e := evaluation{ctx: context.Background(), policy: p, req: *req, now: now, searchLeft: math.MaxInt64}
	e.Classification = c
	e.decide()
	return e.Decision, !e.readBody, nil
}

// evaluation is one decision in the making.
type evaluation struct {
	Decision
	ctx    context.Context
	policy *Policy
	req    Request // a copy, so that the caller's can stay on its stack
	now    time.Time

	matched      *policy.Group    // nil if no group matches
	matchedIndex int              // its place among the groups, or -1
	settings     *policy.Settings // of all the layers that apply
	retryable    bool             // the policy retries this failure on its route, guards aside
	skipContext  bool             // the request has a context key that the policy lacks,
	unknownKey   string           // and this is the first such key

	history history
	count   uint32 // the matched group's failures on this route, this one included
	route   int    // the index of the route that failed

	// What conditions need of the request, each worked out at most once.
	providers      []string // the provider's name or host and what else it is known as, in lower case
	model          string   // in lower case
	readBody       bool     // a condition asked for the body or the error text
	searchTexts    []string // what errorRegex searches
	textCandidates bitset   // the groups that searchTexts do not rule out
	pathHolds      bitset   // the groups whose responsePath holds

	searchLeft int64 // the regex work that is still allowed, in steps of a regex times bytes of text
	searchErr  error // why a search was given up, which voids the decision
}

// decide runs the stages that follow the classification.
func (e *evaluation) decide() {
	e.PolicyVersion = e.policy.version
	e.chooseSettings()
	e.countFailure()

	var w wait
	if e.retryable {
		w = e.plan()
	}
	line := e.readLine()
	e.fitWaitToLine(&w, &line)
	refusal := e.refusal(w, &line)

	next := e.chooseRoute(refusal, w, &line)
	switch {
	case next.moves:
		e.retry(wait{delay: next.delayMs, min: next.delayMs, max: next.delayMs, reason: Failover})
	case refusal == 0:
		e.retry(w)
		e.SkipLine = line.makesRoom
	default:
		e.fail(refusal, w)
	}
	e.closeLine(&line, next)
	e.recordRoute(next, refusal, w)
	if e.Action == Retry {
		e.History = e.history.encode()
	}

	e.Message = e.message(w, &line)
	if e.req.Explain {
		e.traceVerdict(w, &line)
	}
}

// chooseSettings finds the groups that apply, and whether they retry the failure.
func (e *evaluation) chooseSettings() {
	e.Group = policy.BaseName
	e.GroupIndex = -1
	e.matchedIndex = -1
	e.settings = &e.policy.base
	e.retryable = e.matchGroup() && e.settings.Retries()
	// A failure that is not retried may still move, and the context's limits hold for that too.
	if e.retryable || e.hasRoutes() {
		e.applyContext()
		e.retryable = e.retryable && e.settings.Retries()
	}
	e.MaxDelayMs = uint32(e.settings.MaxDelayMs.Value)
	e.MaxElapsedMs = uint32(e.settings.MaxElapsedMs.Value)
}

// countFailure adds the failure to the call's history, and works out how many retries the call may have.
func (e *evaluation) countFailure() {
	e.route = e.req.routeIndex()
	e.count = e.req.Attempt
	if !e.retryable && !e.hasRoutes() {
		return
	}
	var known bool
	e.history, known = decodeHistory(e.req.History, e.req.Attempt)
	own := e.history.add(e.req.routeName(), e.matchedName())
	if known && !e.settings.CountAllAttempts.Value {
		e.count = own
	}
	if !e.retryable {
		return
	}
	e.MaxRetries = e.settings.TotalRetries.Value
	if left := e.settings.MaxRetries.Value; left != Unlimited {
		e.MaxRetries = min(e.MaxRetries, int64(e.req.Attempt-e.count)+left, maxCount)
	}
}

func (e *evaluation) matchedName() string {
	if e.matched == nil {
		return policy.BaseName
	}
	return e.matched.Name
}

func (e *evaluation) retry(w wait) {
	e.Action = Retry
	e.Reason = w.reason
	e.DelayMs = uint32(w.delay)
	e.BackoffMs = uint32(w.backoff)
	e.LeastDelayMs = uint32(w.min)
	e.MostDelayMs = uint32(w.max)
	e.Resume = e.req.OutputStarted && e.settings.ResumeFromLastToken.Value
	if w.reason == Failover {
		e.MaxRetries = e.settings.TotalRetries.Value
	} else {
		e.Probe = e.probes()
	}
}

// probes reports whether the matched group is one for uncertain failures.
func (e *evaluation) probes() bool { return e.matched != nil && e.matched.Match.Probes() }

func (e *evaluation) fail(reason Reason, w wait) {
	e.Action = Fail
	e.Reason = reason
	e.Advice = e.advice()
	e.CallerDeadline = reason == Deadline && !e.passesMaxElapsed(w.delay)
}
