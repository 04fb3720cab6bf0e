package main

import (
	"context"
	"errors"
	"fmt"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/retry-decider/decider/clients/go/retrydecider"
	"github.com/retry-decider/decider/decide"
)

const questionTime = 2 * time.Second

// questions measures how many decisions a second the client gets, from a server and in process.
func questions(ctx context.Context, binary string) error {
	addr, stop, err := startDecider(binary, "")
	if err != nil {
		return err
	}
	defer stop()
	for _, source := range []struct {
		name   string
		config retrydecider.Config
	}{
		{"from a server", retrydecider.Config{Addr: addr}},
		{"in process", retrydecider.Config{Policy: decide.Builtin()}},
	} {
		for _, callers := range []int{1, 64} {
			count, err := askForAWhile(ctx, source.config, callers)
			if err != nil {
				return err
			}
			fmt.Printf("%.0f decisions a second %s, %d at a time\n", count/questionTime.Seconds(), source.name, callers)
		}
	}
	return nil
}

// askForAWhile returns how many decisions the callers got in questionTime.
func askForAWhile(ctx context.Context, config retrydecider.Config, callers int) (float64, error) {
	d, err := retrydecider.New(config)
	if err != nil {
		return 0, err
	}
	defer d.Close()
	failure := retrydecider.Failure{Attempt: 1, Status: 429, Body: rateLimitBody}
	var count atomic.Int64
	var group errgroup.Group
	end := time.Now().Add(questionTime)
	for range callers {
		group.Go(func() error {
			for time.Now().Before(end) {
				decision, err := d.Decide(ctx, failure)
				if err != nil || decision.StandIn {
					return errors.Join(errors.New("the decider gave no decision"), err)
				}
				count.Add(1)
			}
			return nil
		})
	}
	err = group.Wait()
	return float64(count.Load()), err
}
