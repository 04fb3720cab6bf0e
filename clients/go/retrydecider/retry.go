package retrydecider

import (
	"context"
	"sync/atomic"
	"time"

	deciderv1 "github.com/retry-decider/decider/gen/decider/v1"
)

// Retry calls fn until it succeeds or the decider says to fail. It then returns
// what fn last returned, with the error wrapped so that [DecisionOf] finds the
// decision. It reads the error with [FailureOf], and passes on one that an inner
// layer has already given up on.
func Retry[T any](ctx context.Context, d *Decider, fn func(context.Context, *Attempt) (T, error)) (T, error) {
	var result T
	var last error
	c := d.newCall(ctx)
	var inner innerLayer
	ctx = context.WithValue(ctx, innerKey{}, &inner)
	decision, err := c.run(func() *Failure {
		if result, last = fn(ctx, &c.Attempt); last == nil {
			return nil
		}
		if response := responseOf(last); response != nil && response.Request != nil { //nolint:bodyclose // it is the error's
			d.warnOfSDKRetries(response.Request)
		}
		if decision := inner.gaveUp.Load(); decision != nil {
			last = &decidedError{last, *decision}
		}
		c.OutputStarted = c.OutputStarted || inner.streamed.Load()
		return new(FailureOf(last, c.Number))
	})
	switch {
	case err != nil:
		return result, err
	case decision != nil:
		return result, &decidedError{last, *decision}
	}
	return result, nil
}

// innerLayer is what the HTTP layer tells a Retry around it, through the context.
type innerLayer struct {
	streamed atomic.Bool // it has handed on a stream
	// gaveUp is set if its latest call failed behind a 2xx status. The SDK's error may then hold no response.
	gaveUp atomic.Pointer[Decision]
}

type innerKey struct{}

func innerOf(ctx context.Context) *innerLayer {
	inner, _ := ctx.Value(innerKey{}).(*innerLayer)
	return inner
}

// call is the state of one call over its attempts.
type call struct {
	*Decider
	Attempt
	ctx     context.Context
	start   time.Time
	oneShot bool                     // there can be no second attempt
	discard func()                   // frees a failed attempt before the wait
	retried *deciderv1.ReportRequest // the retry under way, if the decider ordered it
}

func (d *Decider) newCall(ctx context.Context) *call {
	return &call{Decider: d, Attempt: Attempt{Options: d.options(ctx)}, ctx: ctx, start: time.Now(), discard: func() {}}
}

// run makes attempts until one succeeds, which gives neither result, or the last
// one's failure stands, which gives the decision. An error means that the call
// was cancelled or never began.
func (c *call) run(attempt func() *Failure) (*Decision, error) {
	hooks := &c.config.Hooks
	var decision Decision
	for c.Number = 1; ; c.Number++ {
		var refusal error
		c.hook(hooks.BeforeRequest != nil, func() { refusal = hooks.BeforeRequest(c.ctx, c.Attempt) })
		if refusal != nil && c.Number == 1 {
			return nil, refusal
		} else if refusal != nil {
			return new(refuse(decision, deciderv1.Reason_REASON_CIRCUIT_OPEN, "the BeforeRequest hook refused the retry")), nil
		}
		failure := attempt()
		if failure == nil {
			c.finish(true)
			c.hook(hooks.OnSuccess != nil, func() { hooks.OnSuccess(c.ctx, c.Attempt) })
			return nil, nil
		}
		var err error
		if decision, err = c.judge(failure); err != nil {
			return nil, err
		}
		if !decision.Retry() {
			return &decision, nil
		}
		if err := c.wait(decision); err != nil {
			return nil, err
		}
	}
}

// finish counts an attempt and, if it was a retry, reports its outcome.
func (c *call) finish(success bool) {
	c.counters.of(c.Provider).record(time.Now(), !success)
	if c.retried != nil {
		c.retried.Success = success
		c.report(c.retried)
		c.retried = nil
	}
}

// judge gets the decision about a failed attempt.
func (c *call) judge(failure *Failure) (Decision, error) {
	if canceled(c.ctx) {
		return Decision{}, c.ctx.Err()
	}
	if decision, ok := DecisionOf(failure.Err); ok {
		return decision, nil
	}
	c.finish(false)
	failure.Attempt, failure.Elapsed, failure.OutputStarted = c.Number, time.Since(c.start), c.OutputStarted
	c.hook(c.config.Hooks.OnError != nil, func() { c.config.Hooks.OnError(c.ctx, c.Attempt, failure) })
	if c.ctx.Err() != nil {
		return refuse(Decision{}, deciderv1.Reason_REASON_DEADLINE, "the context is done"), nil
	}
	request := newRequest(c.ctx, c.Options, failure)
	request.Waiting, request.RecentAttempts, request.RecentFailures = c.counters.of(c.Provider).read(time.Now())
	decision, err := c.decide(c.ctx, request, failure.Err)
	if decision.Retry() && c.oneShot {
		return refuse(decision, deciderv1.Reason_REASON_UNSAFE_REPLAY, "the request's body cannot be sent again; set its GetBody"), nil
	}
	if decision.Retry() && !decision.StandIn {
		c.retried = &deciderv1.ReportRequest{
			RequestId: request.RequestId, Attempt: request.Attempt, Status: request.Status,
			Provider: request.Provider, Model: request.Model, Group: decision.Group, DelayMs: decision.DelayMs,
		}
	}
	return decision, err
}

// refuse makes a fail of the client's own, which keeps the class and the hint of the decision so far.
func refuse(d Decision, reason deciderv1.Reason, message string) Decision {
	d.DecideResponse = &deciderv1.DecideResponse{
		Action: deciderv1.Action_ACTION_FAIL, Reason: reason, Message: message,
		FailureClass: d.GetFailureClass(), HintMs: d.GetHintMs(),
	}
	return d
}

func (c *call) wait(decision Decision) error {
	c.discard()
	hooks := &c.config.Hooks
	c.log().InfoContext(c.ctx, "waiting to retry", "request_id", c.RequestID, "provider", c.Provider,
		"attempt", c.Number, "delay", decision.Delay(), "reason", decision.Reason.String(), "stand_in", decision.StandIn)
	waiting := &c.counters.of(c.Provider).waiting
	waiting.Add(1)
	c.hook(hooks.OnRetryScheduled != nil, func() { hooks.OnRetryScheduled(c.ctx, c.Attempt, decision) })
	select {
	case <-time.After(decision.Delay()):
	case <-c.ctx.Done():
	}
	waiting.Add(-1)
	if err := c.ctx.Err(); err != nil {
		return err
	}
	c.hook(hooks.OnRetryStarted != nil, func() { hooks.OnRetryStarted(c.ctx, c.Attempt, decision) })
	c.Resume = decision.Resume
	return nil
}
