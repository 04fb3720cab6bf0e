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

type sdkCase struct {
	name     string
	replies  replies
	stream   bool
	attempts int
	class    deciderv1.FailureClass // of the final fail, if the call is to fail
	typed    bool                   // the error is the SDK's own, with a status
}

var sdkCases = []sdkCase{
	{name: "rate limit", replies: replies{{Error: "rate_limit"}, {Error: "rate_limit"}, {}}, attempts: 3},
	{name: "rate limit before a stream", replies: replies{{Error: "rate_limit"}, {}}, stream: true, attempts: 2},
	{name: "overload event", replies: replies{steps("open", "error"), {}}, stream: true, attempts: 2},
	{
		name: "empty account", replies: replies{{Error: "no_credit"}}, attempts: 1,
		class: deciderv1.FailureClass_FAILURE_CLASS_QUOTA, typed: true,
	},
	{
		name: "lasting overload", replies: replies{{Error: "overloaded"}}, attempts: 4,
		class: deciderv1.FailureClass_FAILURE_CLASS_OVERLOADED, typed: true,
	},
	{
		name: "lasting reset", replies: replies{{Fault: "reset"}}, attempts: 4,
		class: deciderv1.FailureClass_FAILURE_CLASS_TRANSPORT,
	},
}

func TestSDKs(t *testing.T) {
	mock, d := start(t, retrydecider.Config{})
	for _, sdk := range sdks {
		for _, c := range sdkCases {
			for _, via := range []string{"middleware", "transport", "wrapper", "wrapper and middleware"} {
				if via == "wrapper" && sdk.name == "openai-responses" && c.name == "overload event" {
					continue // To that SDK, response.failed is an event like any other.
				}
				t.Run(sdk.name+"/"+c.name+"/"+via, func(t *testing.T) {
					t.Parallel()
					c.check(t, mock, d, sdk, via)
				})
			}
		}
	}
}

func (c sdkCase) check(t *testing.T, mock *provider.Server, d *retrydecider.Decider, sdk sdk, via string) {
	script := mock.Script(c.replies...)
	l := layer{transport: mock.Transport()}
	switch {
	case strings.HasSuffix(via, "middleware"):
		l.middleware, l.sdkRetries = d.Middleware, defaultSDKRetries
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
	answered, wantAnswer := text == "Hello" && err == nil, c.class == 0
	typed := statusOf(err) >= 400
	if answered != wantAnswer || typed != c.typed || decision.GetFailureClass() != c.class {
		t.Errorf("got %q, %v and the decision %v", text, err, decision.DecideResponse)
	}
}

func TestAnErrorInsideA200ThatIsGivenUpIsTheSDKsOwn(t *testing.T) {
	mock, d := start(t, retrydecider.Config{})
	l := layer{transport: mock.Transport(), middleware: d.Middleware}
	for _, sdk := range sdks {
		for stream, reply := range map[bool]provider.Reply{
			false: {Error: "overloaded", Status: 200},
			true:  steps("open", "error"),
		} {
			_, err := sdk.connect(mock.Script(reply).URL, l)(t.Context(), "Hi", stream)
			decision, _ := retrydecider.DecisionOf(err)
			if statusOf(err) != 502 || decision.GetFailureClass() != deciderv1.FailureClass_FAILURE_CLASS_OVERLOADED {
				t.Errorf("%s, stream %v: got %v and the decision %v", sdk.name, stream, err, decision.DecideResponse)
			}
		}
	}
}

func TestACutStreamIsAnErrorThatTheWrapperDoesNotReplay(t *testing.T) {
	mock, d := start(t, retrydecider.Config{})
	for _, sdk := range sdks {
		script := mock.Script(steps("open", "text"))
		ask := sdk.connect(script.URL, layer{transport: mock.Transport(), middleware: d.Middleware})
		call := func(ctx context.Context, _ *retrydecider.Attempt) (string, error) { return ask(ctx, "Hi", true) }
		text, err := retrydecider.Retry(t.Context(), d, call)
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
		_, err := sdk.connect(script.URL, l)(t.Context(), "Hi", false)
		if err == nil || len(script.Requests()) != 4 {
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
			ask := sdks[i%len(sdks)].connect(script.URL, layer{transport: mock.Transport(), middleware: d.Middleware})
			text, err := ask(t.Context(), "Hi", true)
			if text != "Hello" || err != nil {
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
	decision, _ := retrydecider.DecisionOf(err)
	if decision.GetReason() != deciderv1.Reason_REASON_CIRCUIT_OPEN || statusOf(err) != 503 {
		t.Errorf("got %v and the decision %v", err, decision.DecideResponse)
	}
	_, err = ask(t.Context(), "Hi", false)
	if !errors.Is(err, gobreaker.ErrOpenState) || len(script.Requests()) != 2 {
		t.Errorf("got %v after %d attempts", err, len(script.Requests()))
	}
}
