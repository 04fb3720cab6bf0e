//go:build long

package deploy

import (
	"context"
	"crypto/rand"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/retry-decider/decider/internal/testbin"
)

// A flood is many requests at once. Each must get its answer.
type flood struct {
	name         string
	sample       *sample
	calls, conns int
	overHTTP     bool // then each call has its own connection
	mayRefuse    bool // there are more calls than the server takes at once
}

func floods() []flood {
	large := newSample("", 0, 1000<<10, 1, codes.OK, 200)
	medium := newSample("", 0, 64<<10, 1, codes.OK, 200)
	routes := newSample("", 0, 0, 1, codes.InvalidArgument, 400)
	routes.encoded = []byte(strings.Repeat("\xb2\x01\x00", 340_000)) // field 22, empty
	routes.json = `{"routes": [` + strings.Repeat("{},", 340_000) + `{}]}`
	return []flood{
		{name: "512 of 1 MiB on 2 connections", sample: large, calls: 512, conns: 2},
		{name: "512 of 1 MiB on 512 connections", sample: large, calls: 512, conns: 512},
		{name: "5000 of 64 KiB on 20 connections", sample: medium, calls: 5000, conns: 20},
		{name: "5000 of 64 KiB on 1000 connections", sample: medium, calls: 5000, conns: 1000},
		{name: "3000 of 64 KiB on 3000 connections", sample: medium, calls: 3000, conns: 3000},
		{name: "20000 of 64 KiB on 100 connections", sample: medium, calls: 20_000, conns: 100, mayRefuse: true},
		{name: "64 of 340000 routes", sample: routes, calls: 64, conns: 64},
		{name: "512 of 1 MiB over HTTP", sample: large, calls: 512, overHTTP: true},
		{name: "4000 of 64 KiB over HTTP", sample: medium, calls: 4000, overHTTP: true},
		{name: "64 of 340000 routes over HTTP", sample: routes, calls: 64, overHTTP: true},
	}
}

func (f flood) send(t *testing.T, server *testbin.Server) {
	ctx, cancel := context.WithTimeout(t.Context(), 5*time.Minute)
	defer cancel()
	var conns []*grpc.ClientConn
	for range f.conns {
		conn := connect(server)
		defer conn.Close()
		conns = append(conns, conn)
	}
	client := &http.Client{Transport: &http.Transport{}}
	defer client.CloseIdleConnections()

	var callers sync.WaitGroup
	var failed, refused atomic.Int64
	var firstFailure sync.Once
	for i := range f.calls {
		callers.Go(func() {
			var err error
			if f.overHTTP {
				err = f.sample.overHTTP(ctx, client, server.HTTP)
			} else {
				err = f.sample.overGRPC(ctx, conns[i%f.conns])
			}
			if f.mayRefuse && status.Code(err) == codes.Unavailable {
				refused.Add(1)
			} else if err != nil {
				failed.Add(1)
				firstFailure.Do(func() { t.Errorf("%s: %v", f.name, err) })
			}
		})
	}
	callers.Wait()
	t.Logf("%s: %d failed, %d refused", f.name, failed.Load(), refused.Load())
}

// survive checks that small requests are answered while load runs, and the peak memory afterwards.
func survive(t *testing.T, server *testbin.Server, load func()) {
	small := newSample("", 0, 200, 1, codes.OK, 200)
	conn := connect(server)
	defer conn.Close()
	client := &http.Client{Transport: &http.Transport{DisableKeepAlives: true}}
	var done atomic.Bool
	var askers sync.WaitGroup
	for name, ask := range map[string]func(context.Context) error{
		"gRPC": func(ctx context.Context) error { return small.overGRPC(ctx, conn) },
		"HTTP": func(ctx context.Context) error { return small.overHTTP(ctx, client, server.HTTP) },
	} {
		must(0, ask(t.Context()))
		askers.Go(func() {
			var slowest time.Duration
			for !done.Load() {
				ctx, cancel := context.WithTimeout(t.Context(), testbin.Patience)
				start := time.Now()
				if err := ask(ctx); err != nil {
					t.Errorf("a small request: %v", err)
				}
				cancel()
				slowest = max(slowest, time.Since(start))
				time.Sleep(20 * time.Millisecond)
			}
			t.Logf("the slowest small request over %s took %s", name, slowest.Round(time.Millisecond))
		})
	}
	load()
	done.Store(true)
	askers.Wait()

	peak := peakMiB(server.Process.Pid)
	t.Logf("peak resident memory: %d MiB", peak)
	if peak >= limitMiB {
		t.Errorf("memory passed %d MiB", limitMiB)
	}
}

func TestFlood(t *testing.T) {
	for _, f := range floods() {
		t.Run(f.name, func(t *testing.T) {
			server := testbin.Serve(t)
			survive(t, server, func() { f.send(t, server) })
		})
	}
}

func TestFloodOfBothPortsAtOnce(t *testing.T) {
	server, all := testbin.Serve(t), floods()
	survive(t, server, func() {
		var senders sync.WaitGroup
		for _, f := range all {
			if f.calls == 512 || f.conns == 20 {
				senders.Go(func() { f.send(t, server) })
			}
		}
		senders.Wait()
	})
}

func TestFloodOfUploadsThatStall(t *testing.T) {
	server := testbin.Serve(t)
	request := fmt.Sprintf("POST /v1/decide HTTP/1.1\r\nHost: localhost\r\nContent-Length: %d\r\n\r\n%s",
		1000<<10, strings.Repeat(" ", 999<<10))
	survive(t, server, func() {
		var senders sync.WaitGroup
		for range 400 {
			conn := must(net.Dial("tcp", server.HTTP))
			defer conn.Close()
			senders.Go(func() {
				_ = conn.SetDeadline(time.Now().Add(2 * time.Second))
				_, _ = io.WriteString(conn, request)
				_, _ = io.Copy(io.Discard, conn)
			})
		}
		senders.Wait()
	})
}

// regexGroups returns a policy with count groups before the built-in ones.
func regexGroups(count int, regex func(i int) string) string {
	var policy strings.Builder
	policy.WriteString("retry:\n  extends: builtin\n  errorPolicies:\n")
	for i := range count {
		fmt.Fprintf(&policy, "  - {name: g%d, match: {errorRegex: '%s'}}\n", i, regex(i))
	}
	return policy.String()
}

func TestFloodBehindRegexesThatAreReloaded(t *testing.T) {
	// Words that share no prefix fill the index.
	regex := func(int) string { return fmt.Sprintf("(?i)busy.*(%s|%s)", rand.Text(), rand.Text()) }
	path := newFile(t, regexGroups(1000, regex))
	server := testbin.Serve(t, "--policy", path)
	survive(t, server, func() {
		for _, f := range floods() {
			if f.conns == 512 || f.conns == 20 {
				must(0, os.WriteFile(path, []byte(regexGroups(1000, regex)), 0o600))
				f.send(t, server)
			}
		}
		testbin.Eventually(t, "a reload is done", func() bool { return strings.Contains(server.Log(), "msg=reloaded") })
	})
}

func TestFloodOfQuestionsTooSlowToAnswer(t *testing.T) {
	unindexed := func(i int) string { return fmt.Sprintf(`[a-z ]{%d}\d`, 20+i) }
	server := testbin.Serve(t, "--policy", newFile(t, regexGroups(20, unindexed)))
	survive(t, server, func() {
		ctx, cancel := context.WithTimeout(t.Context(), 3*time.Second)
		defer cancel()
		var callers sync.WaitGroup
		for _, bodyBytes := range []int{64 << 10, 1000 << 10} {
			slow := newSample("", 0, bodyBytes, 1, codes.OK, 200)
			for range 200 {
				conn := connect(server)
				defer conn.Close()
				callers.Go(func() { _ = slow.overGRPC(ctx, conn) })
			}
		}
		callers.Wait()
	})
}
