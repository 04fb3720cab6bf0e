package api

import (
	"context"
	"errors"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"
)

func TestSlowQuestionsHoldUpNoQuickOneAndStopWithTheirCallers(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newScheduler()
		callers, leave := context.WithCancel(t.Context())
		var running, canceled atomic.Int64
		endless := func(ctx context.Context) error {
			running.Add(1)
			defer running.Add(-1)
			<-ctx.Done()
			return ctx.Err()
		}
		const each = 100
		for range each {
			for _, size := range []int{64 << 10, 1 << 20} {
				go func() {
					if errors.Is(s.run(callers, size, endless), context.Canceled) {
						canceled.Add(1)
					}
				}()
			}
		}
		time.Sleep(time.Second)
		if got := running.Load(); got != int64(cap(s.slow)) {
			t.Errorf("%d slow questions run at once, want %d", got, cap(s.slow))
		}
		for _, size := range []int{100, 64 << 10} {
			start := time.Now()
			err := s.run(t.Context(), size, func(context.Context) error { return nil })
			if err != nil || time.Since(start) > 0 {
				t.Errorf("a quick question of %d bytes got %v after %s", size, err, time.Since(start))
			}
		}
		leave()
		synctest.Wait()
		if running.Load() != 0 || canceled.Load() != 2*each {
			t.Errorf("%d still run, and %d have stopped", running.Load(), canceled.Load())
		}
	})
}
