package main

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"
)

const (
	waitingCalls = 5000
	promptBytes  = 2000
	// arrivalTime is over how long the calls arrive, and waitSeconds for how long each is told to wait.
	arrivalTime = 5 * time.Second
	waitSeconds = "20"
	mebibyte    = 1 << 20
)

// measureMemory has 5,000 calls wait to retry at once, and reads the proxy's peak memory at that moment.
// Each call names a model of its own, so that no line spares it its failure.
func measureMemory(r *report) error {
	var refused sync.Map
	var allRefused sync.WaitGroup
	allRefused.Add(waitingCalls)
	provider := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		w.Header().Set("Content-Type", "application/json")
		if _, isRetry := refused.LoadOrStore(string(body), true); isRetry {
			fmt.Fprint(w, answer)
			return
		}
		defer allRefused.Done()
		w.Header().Set("Retry-After", waitSeconds)
		w.WriteHeader(http.StatusTooManyRequests)
		fmt.Fprint(w, `{"error":{"message":"Rate limit reached for requests","code":"rate_limit_exceeded"}}`)
	}))
	defer provider.Close()
	ours := deciderPeer(provider.URL)
	if err := ours.start(); err != nil {
		return err
	}
	defer ours.stop()

	var peak uint64
	measured := make(chan error, 1)
	go func() {
		allRefused.Wait()
		time.Sleep(time.Second)
		status, err := ours.process.NewStatus()
		peak = status.VmHWM
		measured <- err
	}()
	var calls errgroup.Group
	bodies, began := 0, time.Now()
	for i := range waitingCalls {
		body := fmt.Sprintf(`{"model":"mock-%d","prompt":%q}`, i, strings.Repeat("a", promptBytes))
		bodies += len(body)
		calls.Go(func() error { return ours.call(body) })
		time.Sleep(time.Until(began.Add(arrivalTime * time.Duration(i) / waitingCalls)))
	}
	if err := calls.Wait(); err != nil {
		return err
	}
	if err := <-measured; err != nil {
		return err
	}
	r.target("Memory of 5,000 waiting calls, beyond their bodies", (float64(peak)-float64(bodies))/mebibyte,
		maxWaitingMiB, "MiB")
	return nil
}
