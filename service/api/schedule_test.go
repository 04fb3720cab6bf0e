package api

import (
	"context"
	"errors"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/retry-decider/decider/decide"
)

// endlessEngine never finishes a question about the model "slow".
type endlessEngine struct{ running atomic.Int64 }

func (*endlessEngine) DecideQuickly(req *decide.Request, _ time.Time) (decide.Decision, error) {
	if req.Model == "slow" {
		return decide.Decision{}, decide.ErrSlow
	}
	return decide.Decision{Action: decide.Retry}, nil
}

func (e *endlessEngine) DecideContext(ctx context.Context, _ *decide.Request, _ time.Time) (decide.Decision, error) {
	e.running.Add(1)
	defer e.running.Add(-1)
	<-ctx.Done()
	return decide.Decision{}, ctx.Err()
}

func TestSlowQuestionsHoldUpNoQuickOneAndStopWithTheirCallers(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s, e := newScheduler(), &endlessEngine{}
		callers, leave := context.WithCancel(t.Context())
		bodies := []string{"busy", strings.Repeat(" ", 64<<10), strings.Repeat(" ", 1<<20)}
		var canceled atomic.Int64
		const slowQuestions = 300
		for i := range slowQuestions {
			go func() {
				_, err := s.decide(callers, e, &decide.Request{Model: "slow", Body: bodies[i%3]}, time.Now())
				if errors.Is(err, context.Canceled) {
					canceled.Add(1)
				}
			}()
		}
		synctest.Wait()
		if got := e.running.Load(); got != int64(cap(s.slow)) {
			t.Errorf("%d slow questions run at once, want %d", got, cap(s.slow))
		}
		for _, body := range bodies { // synctest fails the test if one of these has to wait
			d, err := s.decide(t.Context(), e, &decide.Request{Body: body}, time.Now())
			if err != nil || d.Action != decide.Retry {
				t.Errorf("a quick question of %d bytes got %v, %v", len(body), d.Action, err)
			}
		}
		leave()
		synctest.Wait()
		if e.running.Load() != 0 || canceled.Load() != slowQuestions {
			t.Errorf("%d still run, and %d have stopped", e.running.Load(), canceled.Load())
		}
	})
}
