package main

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"
)

const (
	waitingCalls = 5000
	promptBytes  = 2000
	arrivalTime  = 5 * time.Second
	// waitTime is for how long the provider refuses every call, and says so.
	waitTime = 20 * time.Second
	mebibyte = 1 << 20

	noLinePolicy = "retry: {base: {maxRetries: 5, baseDelayMs: 1000, maxDelayMs: 60000}}"
)

// measureMemory has 5,000 calls wait in each of the two ways: in the line, and for a retry of their own.
func measureMemory(r *report) error {
	inLine, err := memoryOfWaitingCalls()
	if err != nil {
		return err
	}
	r.target("Memory of 5,000 calls in a line, beyond their bodies", inLine, maxWaitingMiB, "MiB")

	dir, err := os.MkdirTemp("", "proxy-bench")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	policy := filepath.Join(dir, "policy.yaml")
	if err := os.WriteFile(policy, []byte(noLinePolicy), 0o600); err != nil {
		return err
	}
	retrying, err := memoryOfWaitingCalls("--policy", policy)
	r.target("Memory of 5,000 calls that have each failed, beyond their bodies", retrying, maxWaitingMiB, "MiB")
	return err
}

// memoryOfWaitingCalls returns the proxy's peak resident memory, less the calls' bodies, in MiB. It is read
// just before the wait ends.
func memoryOfWaitingCalls(flags ...string) (float64, error) {
	var refusing atomic.Bool
	refusing.Store(true)
	began := time.Now()
	provider := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body)
		w.Header().Set("Content-Type", "application/json")
		if !refusing.Load() {
			fmt.Fprint(w, answer)
			return
		}
		w.Header().Set("Retry-After", fmt.Sprint(int(time.Until(began.Add(waitTime)).Seconds())+2))
		w.WriteHeader(http.StatusTooManyRequests)
		fmt.Fprint(w, `{"error":{"message":"Rate limit reached for requests","code":"rate_limit_exceeded"}}`)
	}))
	defer provider.Close()
	ours := deciderPeer(provider.URL, flags...)
	if err := ours.start(); err != nil {
		return 0, err
	}
	defer ours.stop()

	var calls errgroup.Group
	body := fmt.Sprintf(`{"model":"mock","prompt":%q}`, strings.Repeat("a", promptBytes))
	for i := range waitingCalls {
		calls.Go(func() error { return ours.call(body) })
		time.Sleep(time.Until(began.Add(arrivalTime * time.Duration(i) / waitingCalls)))
	}
	time.Sleep(time.Until(began.Add(waitTime)))
	status, err := ours.process.NewStatus()
	if err != nil {
		return 0, err
	}
	refusing.Store(false)
	return (float64(status.VmHWM) - float64(waitingCalls*len(body))) / mebibyte, calls.Wait()
}
