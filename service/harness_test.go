package service_test

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/status"

	deciderv1 "github.com/retry-decider/decider/gen/decider/v1"
	"github.com/retry-decider/decider/internal/testbin"
)

func TestMain(m *testing.M) { testbin.Main(m) }

const failureJSON = `{"status": 503, "attempt": 1}`

func failure() *deciderv1.DecideRequest { return &deciderv1.DecideRequest{Status: 503, Attempt: 1} }

// fixedPolicy is a policy that a decision shows in three ways: n is its delay,
// its number of retries and part of its group's name.
func fixedPolicy(n int) string {
	return fmt.Sprintf(`retry:
  base: {maxRetries: %[1]d, baseDelayMs: %[1]d, maxDelayMs: 60000}
  errorPolicies:
    - {name: g%[1]d, match: {statusCodes: [503]}, policy: {delayStrategy: fixed}}
`, n)
}

const badPolicy = "retry: {base: {maxRetrys: 3}}\n"

// decider is the real binary, with a plain gRPC client that never retries.
type decider struct {
	*testbin.Server
	deciderv1.DeciderServiceClient
	t    *testing.T
	conn *grpc.ClientConn
}

func serve(t *testing.T, flags ...string) *decider {
	t.Helper()
	return connect(t, testbin.Serve(t, flags...))
}

func connect(t *testing.T, s *testbin.Server) *decider {
	conn := must(grpc.NewClient(s.GRPC, grpc.WithTransportCredentials(insecure.NewCredentials())))
	t.Cleanup(func() { _ = conn.Close() })
	return &decider{s, deciderv1.NewDeciderServiceClient(conn), t, conn}
}

func (d *decider) delay() int {
	return int(must(d.Decide(d.t.Context(), failure())).DelayMs)
}

func (d *decider) policy() *deciderv1.GetPolicyResponse {
	return must(d.GetPolicy(d.t.Context(), &deciderv1.GetPolicyRequest{}))
}

// awaitPolicy waits until fixedPolicy(n) is in force, with no error.
func (d *decider) awaitPolicy(n int) {
	d.t.Helper()
	testbin.Eventually(d.t, fmt.Sprint("policy ", n, " is in force"), func() bool {
		return d.delay() == n && d.policy().LastError == ""
	})
}

func (d *decider) awaitError(text string) {
	d.t.Helper()
	testbin.Eventually(d.t, "GetPolicy shows "+text, func() bool {
		return strings.Contains(d.policy().LastError, text)
	})
}

func (d *decider) hangUp() { check(d.Process.Signal(syscall.SIGHUP)) }

// request calls the HTTP port. headers alternates names and values.
func (d *decider) request(method, path, body string, headers ...string) (int, string) {
	req := must(http.NewRequest(method, "http://"+d.HTTP+path, strings.NewReader(body)))
	return send(http.DefaultClient, req, headers...)
}

func send(client *http.Client, req *http.Request, headers ...string) (int, string) {
	for i := 0; i < len(headers); i += 2 {
		req.Header.Set(headers[i], headers[i+1])
	}
	if host := req.Header.Get("Host"); host != "" {
		req.Host = host
	}
	resp, err := client.Do(req)
	if err != nil {
		return 0, err.Error()
	}
	defer resp.Body.Close()
	return resp.StatusCode, string(must(io.ReadAll(resp.Body)))
}

func (d *decider) metrics() string {
	_, scraped := d.request("GET", "/metrics", "")
	return scraped
}

// metric returns the value of a series, or -1 if there is none.
func (d *decider) metric(series string) float64 {
	for line := range strings.Lines(d.metrics()) {
		if value, found := strings.CutPrefix(line, series+" "); found {
			return must(strconv.ParseFloat(strings.TrimSpace(value), 64))
		}
	}
	return -1
}

// run runs a command to its end, and returns its output and exit status.
func run(t *testing.T, env []string, args ...string) (string, int) {
	cmd := testbin.Command(t, args...)
	cmd.Env = append(cmd.Env, env...)
	defer time.AfterFunc(testbin.Patience, func() { _ = cmd.Process.Kill() }).Stop()
	out, _ := cmd.CombinedOutput()
	return string(out), cmd.ProcessState.ExitCode()
}

// underLoad has several goroutines repeat call for as long as work runs.
func underLoad(t *testing.T, call func(context.Context) error, work func()) {
	var calls atomic.Int64
	var done atomic.Bool
	var callers sync.WaitGroup
	for range 4 {
		callers.Go(func() {
			for ; !done.Load(); time.Sleep(200 * time.Microsecond) {
				calls.Add(1)
				if err := call(t.Context()); err != nil {
					t.Errorf("under load: %v", err)
					return
				}
			}
		})
	}
	defer callers.Wait()
	defer done.Store(true)
	work()
	t.Logf("%d calls", calls.Load())
}

func newFile(t *testing.T, content string) string {
	path := filepath.Join(t.TempDir(), "file")
	write(path, content)
	return path
}

func write(path, content string) { check(os.WriteFile(path, []byte(content), 0o600)) }

// replace changes a file in one step.
func replace(path, content string) {
	write(path+".new", content)
	check(os.Rename(path+".new", path))
}

func wantCode(t *testing.T, err error, code codes.Code, text string) {
	t.Helper()
	if s := status.Convert(err); s.Code() != code || !strings.Contains(s.Message(), text) {
		t.Errorf("got %v; want %s with %q", err, code, text)
	}
}

func wantText(t *testing.T, got string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(got, part) {
			t.Errorf("%q is not in:\n%.3000s", part, got)
		}
	}
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}
