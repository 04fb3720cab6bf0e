package service_test

import (
	"bytes"
	"context"
	"encoding/binary"
	"fmt"
	"io"
	"net/http"
	"strings"
	"sync"
	"testing"
	"time"

	"google.golang.org/grpc/codes"

	deciderv1 "github.com/retry-decider/decider/gen/decider/v1"
	"github.com/retry-decider/decider/internal/testbin"
)

func failureOfSize(bytes int) *deciderv1.DecideRequest {
	return &deciderv1.DecideRequest{Status: 503, Attempt: 1, Body: strings.Repeat(" ", bytes)}
}

// deploy/flood_test.go measures the memory under larger bursts.
func TestBurstsAreQueuedAndNotRefused(t *testing.T) {
	t.Parallel()
	server := testbin.Serve(t)
	medium, large := failureOfSize(64<<10), failureOfSize(1000<<10)
	var callers sync.WaitGroup
	for range 6 {
		d := connect(t, server)
		for i := range 60 {
			in := medium
			if i%20 == 0 {
				in = large
			}
			callers.Go(func() {
				if _, err := d.Decide(t.Context(), in); err != nil {
					t.Error(err)
				}
			})
		}
	}
	callers.Wait()
}

func TestBusyConnectionsTakeTurns(t *testing.T) {
	t.Parallel()
	server := testbin.Serve(t)
	ctx, stop := context.WithCancel(t.Context())
	var callers sync.WaitGroup
	defer callers.Wait()
	defer stop()
	in := failureOfSize(64 << 10)
	for range 4 { // more than may hold this much at once
		d := connect(t, server)
		answered := make(chan struct{}, 300)
		for range 100 {
			callers.Go(func() {
				for ctx.Err() == nil {
					_, err := d.Decide(ctx, in)
					if err == nil && len(answered) < 200 {
						answered <- struct{}{}
					}
				}
			})
		}
		testbin.Eventually(t, "the newest connection is served", func() bool { return len(answered) >= 200 })
	}
}

func TestMessageThatNeverArrivesEndsItsConnection(t *testing.T) {
	t.Parallel()
	d := serve(t)
	body, sender := io.Pipe()
	defer sender.Close()
	go func() { _, _ = sender.Write(binary.BigEndian.AppendUint32([]byte{0}, 1<<20)) }()
	url := "http://" + d.GRPC + deciderv1.DeciderService_Decide_FullMethodName
	transport := &http.Transport{Protocols: &http.Protocols{}}
	transport.Protocols.SetUnencryptedHTTP2(true)
	request := must(http.NewRequest("POST", url, body))
	go send(&http.Client{Transport: transport}, request, "Content-Type", "application/grpc")

	testbin.Eventually(t, "it connects", func() bool { return d.metric("decider_grpc_connections") == 1 })
	testbin.Eventually(t, "it is closed", func() bool { return d.metric("decider_grpc_connections") == 0 })
}

func TestNewConnectionsAreServedAtTheLimit(t *testing.T) {
	t.Parallel()
	server := testbin.Serve(t, "--max-connections", "2")
	for range 4 {
		d := connect(t, server)
		d.delay()
		keptAlive := &http.Client{Transport: &http.Transport{}}
		_, scraped := send(keptAlive, must(http.NewRequest("GET", "http://"+d.HTTP+"/metrics", nil)))
		if !strings.Contains(scraped, "decider_grpc_connections 1\n") {
			wantText(t, scraped, "decider_grpc_connections 2\n")
		}
	}
	wantText(t, server.Log(), "--max-connections")
}

func TestHugeListsAreRefusedBeforeTheyAreDecoded(t *testing.T) {
	t.Parallel()
	d := serve(t)
	route := must((&deciderv1.DecideRequest{Routes: []*deciderv1.Route{{}}}).MarshalVT())
	method := deciderv1.DeciderService_Decide_FullMethodName
	err := d.invokeRaw(t.Context(), method, bytes.Repeat(route, 5000), &deciderv1.DecideResponse{})
	wantCode(t, err, codes.InvalidArgument, "far too many")
	_, body := d.request("POST", "/v1/decide", `{"routes": [`+strings.Repeat("{},", 5000)+`{}]}`)
	wantText(t, body, "far too many")
}

func TestSlowQuestionsStopWhenTheirCallersLeave(t *testing.T) {
	t.Parallel()
	policy := "retry:\n  extends: builtin\n  errorPolicies:\n"
	for i := range 900 { // with no literal text, each regex must search the whole body
		policy += fmt.Sprintf("    - {name: g%d, match: {errorRegex: '[a-z]{%d}\\d{%d}'}}\n", i, 20+i%30, 1+i/30)
	}
	d := serve(t, "--policy", newFile(t, policy))
	slow := &deciderv1.DecideRequest{Status: 503, Attempt: 1, Body: strings.Repeat("busy", 16<<10)}
	ctx, leave := context.WithCancel(t.Context())
	defer leave()
	const callers = 100 // far more work than the test's patience
	for range callers {
		go func() { _, _ = d.Decide(ctx, slow) }()
	}
	time.Sleep(300 * time.Millisecond)
	d.delay()
	leave()

	testbin.Eventually(t, "the server's work ends", func() bool {
		before := d.metric("process_cpu_seconds_total")
		time.Sleep(500 * time.Millisecond)
		return d.metric("process_cpu_seconds_total")-before < 0.05
	})
	wantText(t, d.metrics(), `grpc_code="Canceled"`)
}
