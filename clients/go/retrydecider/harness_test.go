package retrydecider

import (
	"cmp"
	"io"
	"log/slog"
	"net/http"
	"strings"
	"testing"

	"github.com/retry-decider/decider/decide"
	deciderv1 "github.com/retry-decider/decider/gen/decider/v1"
)

// The conformance suite covers what all clients share. These tests cover the rest,
// with the engine in process and, where they wait, on a fake clock.

const (
	sse       = "text/event-stream"
	textEvent = `data: {"choices":[{"delta":{"content":"Hello"}}]}` + "\n\n"
)

func loadPolicy(t testing.TB, text string) *decide.Policy {
	t.Helper()
	policy, err := decide.Load("test", []byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return policy
}

// newClient returns a client that logs nothing, unless config has a logger.
func newClient(t testing.TB, config Config) *Decider {
	t.Helper()
	config.Logger = cmp.Or(config.Logger, slog.New(slog.DiscardHandler))
	d, err := New(config)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { d.Close() })
	return d
}

func inProcess(t testing.TB, hooks Hooks) *Decider {
	return newClient(t, Config{Hooks: hooks, Policy: loadPolicy(t, `
retry:
  base: {maxRetries: 2, baseDelayMs: 10, maxDelayMs: 60000}
  errorPolicies: [{name: resumable, policy: {resumeFromLastToken: true}}]
  contextPolicies: {resumable: resumable}`)})
}

func reasonOf(result any) deciderv1.Reason {
	decision, _ := DecisionOf(result)
	return decision.GetReason()
}

func post() *http.Request {
	request, _ := http.NewRequest(http.MethodPost, "http://provider.test/v1/chat/completions", strings.NewReader("{}"))
	return request
}

func respond(status int, contentType string, body io.Reader) *http.Response {
	closer, ok := body.(io.ReadCloser)
	if !ok {
		closer = io.NopCloser(body)
	}
	header := http.Header{"Content-Type": {contentType}}
	return &http.Response{StatusCode: status, Header: header, Body: closer, ContentLength: -1}
}

// refusal is a rate limit that names its wait.
func refusal(retryAfter string) *http.Response {
	response := respond(429, "text/plain", strings.NewReader("Too many requests"))
	response.Header.Set("Retry-After", retryAfter)
	return response
}
