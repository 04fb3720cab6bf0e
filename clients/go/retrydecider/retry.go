package retrydecider

import (
	"context"
	"sync/atomic"
)

// Retry calls fn until it succeeds or the decider says to fail. It then returns
// what fn last returned, with the error wrapped so that [DecisionOf] finds the
// decision. It reads the error with [FailureOf], and passes on one that an inner
// layer has already given up on.
//
// With [Options.Routes], fn must send each attempt to its [Attempt.Route], and a fail
// returns the most useful of the routes' errors. Calls that have routes or a
// Provider wait together in line while the provider refuses them.
//
// If the routes come from [WithOptions], a request that fn makes through the middleware or the
// transport is sent once and as it is, so that Retry can move the call.
func Retry[T any](ctx context.Context, d *Decider, fn func(context.Context, *Attempt) (T, error)) (T, error) {
	f := &function[T]{call: d.newCall(ctx), fn: fn}
	if err := CheckRoutes(f.Routes); err != nil {
		return f.latest.value, err
	}
	f.destinations = functionDestinations(f.Options)
	f.canMove = len(f.Routes) > 0
	f.usesLines = f.canMove || f.Provider != ""
	f.inner.sendsOnce = len(optionsOf(ctx).Routes) > 0

	decision, err := f.run(f)
	if decision != nil {
		return f.kept.value, &decidedError{f.kept.err, *decision, f.kept.route}
	}
	return f.latest.value, err
}

// function is the work of [Retry].
type function[T any] struct {
	*call
	fn           func(context.Context, *Attempt) (T, error)
	inner        innerLayer
	latest, kept returned[T]
}

type returned[T any] struct {
	value T
	err   error
	route string
}

func (f *function[T]) attempt() *Failure {
	f.inner.ended.Store(nil)
	value, err := f.fn(context.WithValue(f.ctx, innerKey{}, &f.inner), &f.Attempt)
	f.latest = returned[T]{value, err, f.Route.Name}
	if err == nil {
		return nil
	}
	if response := responseOf(err); response != nil && response.Request != nil { //nolint:bodyclose // it is the error's
		f.warnOfSDKRetries(response.Request)
	}
	f.OutputStarted = f.OutputStarted || f.inner.streamed.Load()
	switch ended := f.inner.ended.Load(); {
	case ended == nil:
	case ended.decision != nil:
		f.latest.err = &decidedError{err, *ended.decision, f.Route.Name}
	default:
		f.NonIdempotent = f.NonIdempotent || ended.nonIdempotent
		return ended.failure
	}
	return new(FailureOf(f.latest.err, f.Number))
}

func (f *function[T]) keep() { f.kept = f.latest }

func (f *function[T]) release() {}

// innerLayer is what a Retry and the HTTP layer inside it tell each other, through the context.
type innerLayer struct {
	sendsOnce bool                     // the Retry has routes of its own, and so makes all the retries
	streamed  atomic.Bool              // the HTTP layer has handed on a stream
	ended     atomic.Pointer[innerEnd] // how its latest call failed, if the function's error may not show that
}

// innerEnd has either the decision that gave up a failure behind a 2xx status, or the failure of a call sent once.
type innerEnd struct {
	decision      *Decision
	failure       *Failure
	nonIdempotent bool
}

type innerKey struct{}

func innerOf(ctx context.Context) *innerLayer {
	inner, _ := ctx.Value(innerKey{}).(*innerLayer)
	return inner
}
