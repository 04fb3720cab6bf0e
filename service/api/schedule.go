package api

import (
	"context"
	"errors"
	"runtime"
	"time"
)

// A question's cost grows with its size and with the policy's regexes. Go shares the
// processors evenly, so thirty slow questions would leave a quick one a thirtieth.
const (
	// smallBytes is the size of body and error text up to which a question is answered at once.
	smallBytes = 2 << 10
	// quickBytes is the size up to which a question may be quick. The project's clients send less.
	quickBytes = 128 << 10
	// quickTime is how long such a question runs before it starts again among the slow ones.
	quickTime = 5 * time.Millisecond
)

// scheduler keeps slow questions from holding up quick ones.
type scheduler struct {
	quick, slow queue
}

// queue has an element for each question that runs. The others wait in order.
type queue chan struct{}

func newScheduler() scheduler {
	processors := runtime.GOMAXPROCS(0)
	return scheduler{quick: make(queue, processors), slow: make(queue, max(1, processors/2))}
}

// run calls decide, perhaps twice, for a question of size bytes. decide must stop when its context ends.
func (s scheduler) run(ctx context.Context, size int, decide func(context.Context) error) error {
	if size <= smallBytes {
		return decide(ctx)
	}
	if size <= quickBytes {
		err := s.quick.run(ctx, func(ctx context.Context) error {
			brief, cancel := context.WithTimeout(ctx, quickTime)
			defer cancel()
			return decide(brief)
		})
		if !errors.Is(err, context.DeadlineExceeded) {
			return err
		}
	}
	return s.slow.run(ctx, decide)
}

func (q queue) run(ctx context.Context, decide func(context.Context) error) error {
	select {
	case q <- struct{}{}:
		defer func() { <-q }()
		return decide(ctx)
	case <-ctx.Done():
		return ctx.Err()
	}
}
