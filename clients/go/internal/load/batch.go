package main

import (
	"context"
	"fmt"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"os"
	"sync"
	"sync/atomic"
	"text/tabwriter"
	"time"

	"github.com/retry-decider/decider/clients/go/retrydecider"
)

const (
	batchWorkers   = 200
	callsPerWorker = 5
	arrivalTime    = 2 * time.Second // over which the workers start

	// The provider's limit, which names no wait.
	callsPerSecond = 40
	bucketCalls    = 40
	answerTime     = 500 * time.Millisecond
	refusalTime    = 20 * time.Millisecond

	// minWasteGain is the target, against the SDKs' backoff. The time is only shown, since it depends on the machine.
	minWasteGain = 7
)

// caller makes one call, with its retries, and reports whether it was answered.
type caller func(ctx context.Context, baseURL string) bool

type outcome struct {
	refusals, lost int32
	seconds        float64
}

// batch runs the same batch through the client, on the built-in policy, and through the SDKs' backoff.
func batch(ctx context.Context, binary string) error {
	addr, stop, err := startDecider(binary, "")
	if err != nil {
		return err
	}
	defer stop()
	d, err := retrydecider.New(retrydecider.Config{Addr: addr, Logger: quiet})
	if err != nil {
		return err
	}
	defer d.Close()
	plain := &http.Transport{MaxIdleConnsPerHost: batchWorkers}
	withLine := func(ctx context.Context, baseURL string) bool {
		return complete(ctx, d.Transport(plain), baseURL, "") == http.StatusOK
	}

	var ours, theirs outcome
	var runs sync.WaitGroup
	runs.Go(func() { ours = runBatch(ctx, withLine) })
	runs.Go(func() { theirs = runBatch(ctx, withSDKBackoff(plain)) })
	runs.Wait()

	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	fmt.Fprintf(table, "%d calls, %d a second allowed\tRefusals\tLost\tSeconds\n",
		batchWorkers*callsPerWorker, callsPerSecond)
	fmt.Fprintf(table, "The Go client\t%d\t%d\t%.1f\n", ours.refusals, ours.lost, ours.seconds)
	fmt.Fprintf(table, "The SDKs' backoff, with no limit\t%d\t%d\t%.1f\n", theirs.refusals, theirs.lost, theirs.seconds)
	_ = table.Flush()
	gain, timeRatio := float64(theirs.refusals)/float64(ours.refusals), ours.seconds/theirs.seconds
	fmt.Printf("%.1fx fewer refusals, in %.2fx the time\n", gain, timeRatio)
	if ours.lost > 0 || gain < minWasteGain {
		return fmt.Errorf("the target is none lost, and at least %dx fewer refusals", minWasteGain)
	}
	return nil
}

// withSDKBackoff retries as the OpenAI and Anthropic SDKs do, but for as long as it takes.
func withSDKBackoff(transport http.RoundTripper) caller {
	const firstDelay, maxDelay, jitter = 500 * time.Millisecond, 8 * time.Second, 0.25
	return func(ctx context.Context, baseURL string) bool {
		for delay := firstDelay; ctx.Err() == nil; delay = min(2*delay, maxDelay) {
			if complete(ctx, transport, baseURL, "") == http.StatusOK {
				return true
			}
			time.Sleep(time.Duration(float64(delay) * (1 - jitter*rand.Float64())))
		}
		return false
	}
}

func runBatch(ctx context.Context, call caller) outcome {
	limit := &limitedProvider{tokens: bucketCalls, filledAt: time.Now()}
	provider := httptest.NewServer(limit)
	defer provider.Close()
	var lost atomic.Int32
	var workers sync.WaitGroup
	began := time.Now()
	for range batchWorkers {
		workers.Go(func() {
			time.Sleep(rand.N(arrivalTime))
			for range callsPerWorker {
				if !call(ctx, provider.URL) {
					lost.Add(1)
				}
			}
		})
	}
	workers.Wait()
	return outcome{limit.refusals.Load(), lost.Load(), time.Since(began).Seconds()}
}

// limitedProvider has a token bucket.
type limitedProvider struct {
	mu       sync.Mutex
	tokens   float64
	filledAt time.Time
	refusals atomic.Int32
}

func (p *limitedProvider) ServeHTTP(w http.ResponseWriter, _ *http.Request) {
	admitted := p.takeToken()
	if !admitted {
		p.refusals.Add(1)
		time.Sleep(refusalTime)
		refuse(w)
		return
	}
	time.Sleep(answerTime)
	answer(w)
}

func (p *limitedProvider) takeToken() bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	now := time.Now()
	p.tokens = min(bucketCalls, p.tokens+now.Sub(p.filledAt).Seconds()*callsPerSecond)
	p.filledAt = now
	if p.tokens < 1 {
		return false
	}
	p.tokens--
	return true
}
