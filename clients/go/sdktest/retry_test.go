package sdktest

import (
	"bytes"
	"context"
	"errors"
	"log/slog"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/sony/gobreaker/v2"

	"github.com/retry-decider/decider/clients/conformance/provider"
	"github.com/retry-decider/decider/clients/go/retrydecider"
	deciderv1 "github.com/retry-decider/decider/gen/decider/v1"
)

type replies = []provider.Reply

func steps(names ...string) provider.Reply { return provider.Reply{Stream: names} }

func TestSDKs(t *testing.T) {
	cases := []struct {
		name     string
		replies  replies
		stream   bool
		attempts int
		class    deciderv1.FailureClass // of the final fail, if the call is to fail
		typed    bool                   // the error is the SDK's own, with a status
	}{
		{name: "rate limit", replies: replies{{Error: "rate_limit"}, {Error: "rate_limit"}, {}}, attempts: 3},
		{name: "rate limit before a stream", replies: replies{{Error: "rate_limit"}, {}}, stream: true, attempts: 2},
		{name: "overload event", replies: replies{steps("open", "error"), {}}, stream: true, attempts: 2},
		{name: "empty account", replies: replies{{Error: "no_credit"}}, attempts: 1, class: deciderv1.FailureClass_FAILURE_CLASS_QUOTA, typed: true},
		{name: "lasting overload", replies: replies{{Error: "overloaded"}}, attempts: 4, class: deciderv1.FailureClass_FAILURE_CLASS_OVERLOADED, typed: true},
		{name: "lasting reset", replies: replies{{Fault: "reset"}}, attempts: 4, class: deciderv1.FailureClass_FAILURE_CLASS_TRANSPORT},
	}
	for _, sdk := range sdks {
		for _, c := range cases {
			for _, via := range []string{"middleware", "transport", "wrapper", "wrapper and middleware"} {
				if via == "wrapper" && sdk.name == "openai-responses" && c.name == "overload event" {
					continue // to that SDK, response.failed is an event like any other
				}
				t.Run(sdk.name+"/"+c.name+"/"+via, func(t *testing.T) {
					t.Parallel()
					mock, d := start(t, retrydecider.Config{})
					script := mock.Script(c.replies...)
					l := layer{transport: mock.Transport()}
					switch {
					case strings.HasSuffix(via, "middleware"): // with the SDK's retries left on
						l.middleware, l.sdkRetries = d.Middleware, 2
					case via == "transport":
						l.transport = d.Transport(l.transport)
					}
					call := func(ctx context.Context, _ *retrydecider.Attempt) (string, error) {
						return sdk.connect(script.URL, l)(ctx, "Hi", c.stream)
					}
					var text string
					var err error
					if strings.HasPrefix(via, "wrapper") {
						text, err = retrydecider.Retry(t.Context(), d, call)
					} else {
						text, err = call(t.Context(), nil)
					}
					if got := len(script.Requests()); got != c.attempts {
						t.Errorf("%d attempts, want %d", got, c.attempts)
					}
					decision, _ := retrydecider.DecisionOf(err)
					if decision.GetFailureClass() != c.class || (statusOf(err) >= 400) != c.typed || (c.class == 0) != (text == "Hello" && err == nil) {
						t.Errorf("got %q, %v and the decision %v", text, err, decision.DecideResponse)
					}
				})
			}
		}
	}
}

func TestACutStreamIsAnErrorThatTheWrapperDoesNotReplay(t *testing.T) {
	mock, d := start(t, retrydecider.Config{})
	for _, sdk := range sdks {
		script := mock.Script(steps("open", "text"))
		text, err := retrydecider.Retry(t.Context(), d, func(ctx context.Context, _ *retrydecider.Attempt) (string, error) {
			return sdk.connect(script.URL, layer{transport: mock.Transport(), middleware: d.Middleware})(ctx, "Hi", true)
		})
		if text != "Hello" || !errors.Is(err, retrydecider.ErrStreamCut) || len(script.Requests()) != 1 {
			t.Errorf("%s: got %q, %v after %d attempts", sdk.name, text, err, len(script.Requests()))
		}
	}
}

func TestTheTransportStopsSDKRetriesOrWarnsOnce(t *testing.T) {
	var log bytes.Buffer
	mock, d := start(t, retrydecider.Config{Logger: slog.New(slog.NewTextHandler(&log, nil))})
	l := layer{transport: d.Transport(mock.Transport()), sdkRetries: 2}
	for _, sdk := range sdks {
		script := mock.Script(provider.Reply{Error: "overloaded"})
		if _, err := sdk.connect(script.URL, l)(t.Context(), "Hi", false); err == nil || len(script.Requests()) != 4 {
			t.Errorf("%s: got %v after %d attempts", sdk.name, err, len(script.Requests()))
		}
	}
	_, _ = chat(mock.Script(provider.Reply{Fault: "reset"}).URL, l)(t.Context(), "Hi", false)
	if got := strings.Count(log.String(), "WithMaxRetries(0)"); got != 1 {
		t.Errorf("%d warnings in:\n%s", got, &log)
	}
}

func TestConcurrentCallsShareAClient(t *testing.T) {
	mock, d := start(t, retrydecider.Config{})
	var calls sync.WaitGroup
	for i := range 30 {
		calls.Go(func() {
			script := mock.Script(provider.Reply{Error: "rate_limit"}, steps("open", "error"), provider.Reply{})
			if text, err := sdks[i%len(sdks)].connect(script.URL, layer{transport: mock.Transport(), middleware: d.Middleware})(t.Context(), "Hi", true); text != "Hello" || err != nil {
				t.Errorf("got %q, %v", text, err)
			}
		})
	}
	calls.Wait()
}

// breakerHooks is the README's example.
func breakerHooks(breaker *gobreaker.CircuitBreaker[any]) retrydecider.Hooks {
	record := func(err error) { _, _ = breaker.Execute(func() (any, error) { return nil, err }) }
	return retrydecider.Hooks{
		BeforeRequest: func(context.Context, retrydecider.Attempt) error {
			if breaker.State() == gobreaker.StateOpen {
				return gobreaker.ErrOpenState
			}
			return nil
		},
		OnError: func(_ context.Context, _ retrydecider.Attempt, failure *retrydecider.Failure) {
			record(errors.New("the attempt failed"))
			failure.CircuitOpen = breaker.State() == gobreaker.StateOpen
		},
		OnSuccess: func(context.Context, retrydecider.Attempt) { record(nil) },
	}
}

func TestABreakerStopsRetriesAndThenCalls(t *testing.T) {
	breaker := gobreaker.NewCircuitBreaker[any](gobreaker.Settings{
		Timeout:     time.Hour,
		ReadyToTrip: func(counts gobreaker.Counts) bool { return counts.ConsecutiveFailures >= 2 },
	})
	mock, d := start(t, retrydecider.Config{Hooks: breakerHooks(breaker)})
	script := mock.Script(provider.Reply{Error: "overloaded"})
	ask := chat(script.URL, layer{transport: mock.Transport(), middleware: d.Middleware, sdkRetries: 2})

	_, err := ask(t.Context(), "Hi", false)
	if decision, _ := retrydecider.DecisionOf(err); decision.GetReason() != deciderv1.Reason_REASON_CIRCUIT_OPEN || statusOf(err) != 503 {
		t.Errorf("got %v and the decision %v", err, decision.DecideResponse)
	}
	if _, err := ask(t.Context(), "Hi", false); !errors.Is(err, gobreaker.ErrOpenState) || len(script.Requests()) != 2 {
		t.Errorf("got %v after %d attempts", err, len(script.Requests()))
	}
}
