package retrydecider

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"strings"
	"testing"
	"testing/iotest"
	"testing/synctest"
	"time"

	"github.com/retry-decider/decider/decide"
	deciderv1 "github.com/retry-decider/decider/gen/decider/v1"
)

// The conformance suite covers what all clients share. These tests cover the rest,
// with the engine in process and, where they wait, on a fake clock.

const (
	sse       = "text/event-stream"
	textEvent = `data: {"choices":[{"delta":{"content":"Hello"}}]}` + "\n\n"
)

func inProcess(t testing.TB, hooks Hooks) *Decider {
	policy, err := decide.Load("test", []byte(`
retry:
  base: {maxRetries: 2, baseDelayMs: 10, maxDelayMs: 60000}
  errorPolicies: [{name: resumable, policy: {resumeFromLastToken: true}}]
  contextPolicies: {resumable: resumable}`))
	if err != nil {
		t.Fatal(err)
	}
	d, err := New(Config{Policy: policy, Hooks: hooks, Logger: slog.New(slog.DiscardHandler)})
	if err != nil {
		t.Fatal(err)
	}
	return d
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
	return &http.Response{StatusCode: status, Header: http.Header{"Content-Type": {contentType}}, Body: closer, ContentLength: -1}
}

func TestASilentBodyIsHeldForABoundedTime(t *testing.T) {
	for contentType, parts := range map[string][2]string{
		sse:                    {"data: [DO", "NE]\n\n"},
		"application/x-ndjson": {`{"text":`, `"a"}`},
	} {
		synctest.Test(t, func(t *testing.T) {
			reader, writer := io.Pipe()
			go func() {
				fmt.Fprint(writer, parts[0])
				time.Sleep(2 * maxHold)
				fmt.Fprint(writer, parts[1])
				writer.Close()
			}()
			start := time.Now()
			response, err := inProcess(t, Hooks{}).Middleware(post(), func(*http.Request) (*http.Response, error) {
				return respond(200, contentType, reader), nil
			})
			if err != nil || time.Since(start) != maxHold {
				t.Fatalf("got %v after %v", err, time.Since(start))
			}
			defer response.Body.Close()
			if body, err := io.ReadAll(response.Body); string(body) != parts[0]+parts[1] || err != nil {
				t.Errorf("got %q, %v", body, err)
			}
		})
	}
}

func TestAnErrorAfterMinutesOfWhiteSpaceIsFound(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		reader, writer := io.Pipe()
		go func() {
			for range 3 {
				fmt.Fprint(writer, "\n")
				time.Sleep(time.Minute)
			}
			fmt.Fprint(writer, `{"error":{"code":503}}`)
		}()
		if check(respond(200, "application/json", reader)) == nil { //nolint:bodyclose // a pipe
			t.Error("it passed as a success")
		}
	})
}

func TestRetryDoesNotRepeatAStreamThatTheHTTPLayerGaveUpOn(t *testing.T) {
	d, sent := inProcess(t, Hooks{}), 0
	_, err := Retry(t.Context(), d, func(ctx context.Context, _ *Attempt) ([]byte, error) {
		response, _ := d.Middleware(post().WithContext(ctx), func(*http.Request) (*http.Response, error) {
			sent++
			return respond(200, sse, strings.NewReader(": hello\n\n")), nil
		})
		defer response.Body.Close()
		return io.ReadAll(response.Body)
	})
	if decision, _ := DecisionOf(err); sent != 3 || !errors.Is(err, ErrStreamCut) || decision.GetReason() != deciderv1.Reason_REASON_RETRIES_EXHAUSTED {
		t.Errorf("sent %d times, and got %v, %v", sent, err, decision)
	}
}

func TestTheErrorOfABrokenBodyHoldsTheDecision(t *testing.T) {
	response, _ := inProcess(t, Hooks{}).Middleware(post(), func(*http.Request) (*http.Response, error) {
		return respond(401, "", iotest.ErrReader(io.ErrUnexpectedEOF)), nil
	})
	defer response.Body.Close()
	_, err := io.ReadAll(response.Body)
	if decision, _ := DecisionOf(err); !errors.Is(err, io.ErrUnexpectedEOF) || decision.GetFailureClass() != deciderv1.FailureClass_FAILURE_CLASS_AUTH {
		t.Errorf("got %v, %v", err, decision)
	}
}

func TestAnErrorWhoseBodyStallsIsStillRetried(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		stalled, _ := io.Pipe()
		responses := []*http.Response{respond(503, "", stalled), respond(204, "", http.NoBody)} //nolint:bodyclose // the bubble fails on a leak
		response, err := inProcess(t, Hooks{}).Middleware(post(), func(*http.Request) (*http.Response, error) {
			defer func() { responses = responses[1:] }()
			return responses[0], nil
		})
		if err != nil || response.StatusCode != 204 || response.Body.Close() != nil {
			t.Errorf("got %v, %v", response, err)
		}
	})
}

func TestARefusedRetryKeepsTheProvidersResponse(t *testing.T) {
	d := inProcess(t, Hooks{BeforeRequest: func(_ context.Context, a Attempt) error {
		if a.Number > 1 {
			return errors.New("open")
		}
		return nil
	}})
	response, err := d.Middleware(post(), func(*http.Request) (*http.Response, error) { return respond(503, "", strings.NewReader("busy")), nil })
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	if decision, _ := DecisionOf(response); string(body) != "busy" || err != nil || decision.GetReason() != deciderv1.Reason_REASON_CIRCUIT_OPEN {
		t.Errorf("got %q, %v, %v", body, err, decision)
	}
}

func TestInnerMiddlewareGetsAFreshRequestEachTime(t *testing.T) {
	var seen []string
	_, err := inProcess(t, Hooks{}).Middleware(post(), func(r *http.Request) (*http.Response, error) { //nolint:bodyclose // there is no response
		body, _ := io.ReadAll(r.Body)
		r.URL.Path += "/signed"
		r.Header.Add("Signature", "s")
		seen = append(seen, fmt.Sprint(r.URL.Path, r.Header, string(body)))
		return nil, io.ErrUnexpectedEOF
	})
	if !errors.Is(err, io.ErrUnexpectedEOF) || len(seen) != 3 || seen[0] != seen[2] {
		t.Errorf("got %v after %q", err, seen)
	}
}

func TestABareResponseFromAStubIsHandedOn(t *testing.T) {
	response, err := inProcess(t, Hooks{}).Middleware(post(), func(*http.Request) (*http.Response, error) { return &http.Response{StatusCode: 401}, nil })
	if _, decided := DecisionOf(response); err != nil || !decided || response.Body.Close() != nil {
		t.Errorf("got %v, %v", response, err)
	}
}
