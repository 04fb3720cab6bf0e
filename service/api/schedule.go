package api

import (
	"context"
	"errors"
	"runtime"
	"time"

	"github.com/retry-decider/decider/decide"
)

// These are sizes of a question's body and error text together.
const (
	smallBytes  = 2 << 10   // up to this, a question is answered at once
	mediumBytes = 128 << 10 // the project's clients send less
)

// engine is the part of [decide.Policy] that the scheduler calls.
type engine interface {
	DecideQuickly(req *decide.Request, now time.Time) (decide.Decision, error)
	DecideContext(ctx context.Context, req *decide.Request, now time.Time) (decide.Decision, error)
}

// scheduler keeps slow questions from holding up quick ones. Go shares the processors
// evenly, so thirty slow questions would otherwise leave a quick one a thirtieth.
//
// A question first waits only for those of its own size. If it proves to need a long
// regex search, it starts again among the slow ones, which get half of the processors.
type scheduler struct {
	medium, large, slow queue
}

// queue has an element for each question that runs. The others wait in order.
type queue chan struct{}

func newScheduler() scheduler {
	all := runtime.GOMAXPROCS(0)
	half := max(1, all/2)
	return scheduler{medium: make(queue, all), large: make(queue, half), slow: make(queue, half)}
}

// decide returns ctx's error if the caller goes first.
func (s scheduler) decide(ctx context.Context, e engine, req *decide.Request, now time.Time) (decide.Decision, error) {
	d, err := s.decideQuickly(ctx, e, req, now)
	if !errors.Is(err, decide.ErrSlow) {
		return d, err
	}
	if err := s.slow.enter(ctx); err != nil {
		return decide.Decision{}, err
	}
	defer s.slow.leave()
	return e.DecideContext(ctx, req, now)
}

func (s scheduler) decideQuickly(
	ctx context.Context, e engine, req *decide.Request, now time.Time,
) (decide.Decision, error) {
	size := len(req.Body) + len(req.Error)
	if size <= smallBytes {
		return e.DecideQuickly(req, now)
	}
	q := s.medium
	if size > mediumBytes {
		q = s.large
	}
	if err := q.enter(ctx); err != nil {
		return decide.Decision{}, err
	}
	defer q.leave()
	return e.DecideQuickly(req, now)
}

func (q queue) enter(ctx context.Context) error {
	select {
	case q <- struct{}{}:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (q queue) leave() { <-q }
