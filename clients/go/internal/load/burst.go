package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"sync"
	"sync/atomic"
	"time"

	"github.com/retry-decider/decider/clients/go/retrydecider"
)

const (
	burstCalls = 5000
	// burstFailures is how often each call is refused. It is more than the stand-in alone would outlast.
	burstFailures = 3
	// burstPolicy has no line, so that nothing spares the decider a question.
	burstPolicy     = "retry: {base: {maxRetries: 5, baseDelayMs: 200, maxDelayMs: 1000}}"
	maxStandInShare = 0.01
)

// burst checks that a busy client does not take a healthy decider for a dead one.
func burst(ctx context.Context, binary string) error {
	addr, stop, err := startDecider(binary, burstPolicy)
	if err != nil {
		return err
	}
	defer stop()
	var decisions, standIns, lost atomic.Int32
	count := func(_ context.Context, _ retrydecider.Attempt, decision retrydecider.Decision) {
		decisions.Add(1)
		if decision.StandIn {
			standIns.Add(1)
		}
	}
	hooks := retrydecider.Hooks{OnRetryScheduled: count}
	d, err := retrydecider.New(retrydecider.Config{Addr: addr, Logger: quiet, Hooks: hooks})
	if err != nil {
		return err
	}
	defer d.Close()
	provider := httptest.NewServer(&burstProvider{attempts: map[string]int{}, allArrived: make(chan struct{})})
	defer provider.Close()
	stopSpinner, err := startSpinner()
	if err != nil {
		return err
	}
	defer stopSpinner()

	transport := d.Transport(&http.Transport{MaxIdleConnsPerHost: burstCalls})
	began := time.Now()
	var calls sync.WaitGroup
	for i := range burstCalls {
		calls.Go(func() {
			if complete(ctx, transport, provider.URL, fmt.Sprint(i)) != http.StatusOK {
				lost.Add(1)
			}
		})
	}
	calls.Wait()

	fmt.Printf("%d calls failed at once: %d lost, and the stand-in made %d of %d decisions, in %.1f s\n",
		burstCalls, lost.Load(), standIns.Load(), decisions.Load(), time.Since(began).Seconds())
	if lost.Load() > 0 || float64(standIns.Load()) >= maxStandInShare*float64(decisions.Load()) {
		return errors.New("the target is none lost, and under 1% decided by the stand-in")
	}
	return nil
}

// burstProvider holds the first attempts until all have arrived, so that they fail together.
type burstProvider struct {
	mu         sync.Mutex
	attempts   map[string]int // by the request's body
	allArrived chan struct{}
}

func (p *burstProvider) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body)
	p.mu.Lock()
	p.attempts[string(body)]++
	attempt := p.attempts[string(body)]
	if attempt == 1 && len(p.attempts) == burstCalls {
		close(p.allArrived)
	}
	p.mu.Unlock()

	select {
	case <-p.allArrived:
	case <-r.Context().Done():
	}
	if attempt <= burstFailures {
		refuse(w)
		return
	}
	answer(w)
}

// startSpinner keeps a core busy, in a process of its own.
func startSpinner() (stop func(), err error) {
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	spinner := exec.Command(self, "spin")
	stdin, err := spinner.StdinPipe()
	if err != nil {
		return nil, err
	}
	stop = func() {
		_ = stdin.Close()
		_ = spinner.Wait()
	}
	return stop, spinner.Start()
}

// spin computes until standard input ends, so that it cannot outlive its parent.
func spin() {
	var ended atomic.Bool
	go func() {
		_, _ = io.Copy(io.Discard, os.Stdin)
		ended.Store(true)
	}()
	for !ended.Load() {
		continue
	}
}
