// Package sdktest tests the Go client under the real SDKs, against the real decider.
package sdktest

import (
	"context"
	"errors"
	"flag"
	"io"
	"log/slog"
	"net/http"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/anthropics/anthropic-sdk-go"
	anthropicoption "github.com/anthropics/anthropic-sdk-go/option"
	"github.com/openai/openai-go/v4"
	openaioption "github.com/openai/openai-go/v4/option"
	"github.com/openai/openai-go/v4/responses"
	"go.uber.org/goleak"

	"github.com/retry-decider/decider/clients/conformance/provider"
	"github.com/retry-decider/decider/clients/go/retrydecider"
	"github.com/retry-decider/decider/internal/testbin"
)

// This module lacks the server's dependencies, so it cannot build the binary itself.
var binary = flag.String("decider", "../../../bin/decider", "the decider binary")

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// layer is how an SDK is joined to the client. The zero value is the bare SDK, with no retries.
type layer struct {
	middleware openaioption.Middleware
	transport  http.RoundTripper
	sdkRetries int
	sdkTimeout time.Duration // for each of the SDK's attempts
}

func openAI(url string, l layer) *openai.Client {
	options := []openaioption.RequestOption{
		openaioption.WithBaseURL(url),
		openaioption.WithAPIKey("key"),
		openaioption.WithMaxRetries(l.sdkRetries),
		openaioption.WithHTTPClient(&http.Client{Transport: l.transport}),
	}
	if strings.HasPrefix(url, "http:") { // The SDK then ignores the transport, so only the benchmark does without TLS.
		options = append(options, openaioption.WithUnsafeAllowHTTP())
	}
	if l.middleware != nil {
		options = append(options, openaioption.WithMiddleware(l.middleware))
	}
	if l.sdkTimeout > 0 {
		options = append(options, openaioption.WithRequestTimeout(l.sdkTimeout))
	}
	return new(openai.NewClient(options...))
}

func claude(url string, l layer) *anthropic.Client {
	options := []anthropicoption.RequestOption{
		anthropicoption.WithBaseURL(url),
		anthropicoption.WithAPIKey("key"),
		anthropicoption.WithMaxRetries(l.sdkRetries),
		anthropicoption.WithHTTPClient(&http.Client{Transport: l.transport}),
	}
	if l.middleware != nil {
		options = append(options, anthropicoption.WithMiddleware(l.middleware))
	}
	if l.sdkTimeout > 0 {
		options = append(options, anthropicoption.WithRequestTimeout(l.sdkTimeout))
	}
	return new(anthropic.NewClient(options...))
}

// ask sends a prompt through an SDK and returns the model's text.
type ask func(ctx context.Context, prompt string, stream bool) (string, error)

type sdk struct {
	name, path string
	connect    func(url string, l layer) ask
}

var sdks = []sdk{
	{"openai-chat", "/chat/completions", chat},
	{"openai-responses", "/responses", respond},
	{"anthropic", "/v1/messages", messages},
}

func chat(url string, l layer) ask {
	client := openAI(url, l)
	return func(ctx context.Context, prompt string, stream bool) (string, error) {
		params := openai.ChatCompletionNewParams{
			Model:    "mock",
			Messages: []openai.ChatCompletionMessageParamUnion{openai.UserMessage(prompt)},
		}
		if stream {
			textOf := func(c openai.ChatCompletionChunk) string { return first(c.Choices).Delta.Content }
			return collect(client.Chat.Completions.NewStreaming(ctx, params), textOf)
		}
		completion, err := client.Chat.Completions.New(ctx, params)
		if err != nil {
			return "", err
		}
		return first(completion.Choices).Message.Content, nil
	}
}

func respond(url string, l layer) ask {
	client := openAI(url, l)
	return func(ctx context.Context, prompt string, stream bool) (string, error) {
		params := responses.ResponseNewParams{
			Model: "mock",
			Input: responses.ResponseNewParamsInputUnion{OfString: openai.String(prompt)},
		}
		if stream {
			textOf := func(e responses.ResponseStreamEventUnion) string { return e.Delta }
			return collect(client.Responses.NewStreaming(ctx, params), textOf)
		}
		response, err := client.Responses.New(ctx, params)
		if err != nil {
			return "", err
		}
		return response.OutputText(), nil
	}
}

func messages(url string, l layer) ask {
	client := claude(url, l)
	return func(ctx context.Context, prompt string, stream bool) (string, error) {
		params := anthropic.MessageNewParams{
			Model:     "mock",
			MaxTokens: 10,
			Messages:  []anthropic.MessageParam{anthropic.NewUserMessage(anthropic.NewTextBlock(prompt))},
		}
		if stream {
			textOf := func(e anthropic.MessageStreamEventUnion) string { return e.Delta.Text }
			return collect(client.Messages.NewStreaming(ctx, params), textOf)
		}
		message, err := client.Messages.New(ctx, params)
		if err != nil {
			return "", err
		}
		return first(message.Content).Text, nil
	}
}

// first returns the zero value for an empty list, which is what a bare SDK makes of an error inside a 200.
func first[T any](items []T) (item T) {
	if len(items) > 0 {
		item = items[0]
	}
	return item
}

type eventStream[T any] interface {
	io.Closer
	Next() bool
	Current() T
	Err() error
}

func collect[T any](stream eventStream[T], textOf func(T) string) (string, error) {
	defer stream.Close()
	var text strings.Builder
	for stream.Next() {
		text.WriteString(textOf(stream.Current()))
	}
	return text.String(), stream.Err()
}

// statusOf returns the status in an SDK's own typed error, or 0.
func statusOf(err error) int {
	if typed, ok := errors.AsType[*openai.Error](err); ok {
		return typed.StatusCode
	}
	if typed, ok := errors.AsType[*anthropic.Error](err); ok {
		return typed.StatusCode
	}
	return 0
}

// start returns a mock provider, and a client of a real decider with short waits.
func start(t *testing.T, config retrydecider.Config) (*provider.Server, *retrydecider.Decider) {
	cmd := exec.Command(*binary, "serve", "--listen", "127.0.0.1:0", "--http-listen", "off",
		"--policy", "../../conformance/policy.yaml")
	cmd.Env = testbin.Environ()
	config.Addr, config.Timeout = testbin.Start(t, cmd).GRPC, testbin.Patience
	mock := provider.StartTLS()
	t.Cleanup(mock.Close)
	return mock, newDecider(t, config)
}

func newDecider(t *testing.T, config retrydecider.Config) *retrydecider.Decider {
	if config.Logger == nil {
		config.Logger = slog.New(slog.DiscardHandler)
	}
	d, err := retrydecider.New(config)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = d.Close() })
	return d
}
