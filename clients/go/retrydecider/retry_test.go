package retrydecider

import (
	"context"
	"errors"
	"io"
	"net/http"
	"net/url"
	"reflect"
	"strings"
	"testing"

	"github.com/retry-decider/decider/clients/conformance/provider"
	deciderv1 "github.com/retry-decider/decider/gen/decider/v1"
)

func TestAfterOutputOnlyAResumableCallIsRetried(t *testing.T) {
	d := inProcess(t, Hooks{})
	stream := func(_ context.Context, a *Attempt) (string, error) {
		if a.Resume {
			return "resumed", nil
		}
		a.OutputStarted = true
		return "partial", io.ErrUnexpectedEOF
	}
	text, err := Retry(t.Context(), d, stream)
	unsafe := reasonOf(err) == deciderv1.Reason_REASON_UNSAFE_REPLAY
	if text != "partial" || !errors.Is(err, io.ErrUnexpectedEOF) || !unsafe {
		t.Errorf("got %q, %v, %v", text, err, reasonOf(err))
	}
	ctx := WithOptions(t.Context(), Options{Context: map[string]string{"resumable": "true"}})
	if text, err := Retry(ctx, d, stream); text != "resumed" || err != nil {
		t.Errorf("got %q, %v", text, err)
	}
}

func TestInnerOptionsOverrideOuterOnes(t *testing.T) {
	defaults := Options{Provider: "p", Model: "m", Context: map[string]string{"a": "1", "b": "1"}}
	d := &Decider{config: Config{Defaults: defaults}}
	ctx := WithOptions(t.Context(), Options{RequestID: "r", Context: map[string]string{"b": "2"}})
	got := d.options(WithOptions(ctx, Options{Model: "n", NonIdempotent: true}))
	want := Options{
		Provider: "p", Model: "n", Context: map[string]string{"a": "1", "b": "2"}, RequestID: "r", NonIdempotent: true,
	}
	if !reflect.DeepEqual(got, want) || d.config.Defaults.Context["b"] != "1" {
		t.Errorf("got %v from %v", got, d.config.Defaults)
	}
}

func TestDecideRefusesAFailureWithNoAttempt(t *testing.T) {
	_, err := inProcess(t, Hooks{}).Decide(t.Context(), Failure{Status: 500})
	if err == nil || !strings.Contains(err.Error(), "attempt") {
		t.Errorf("got %v", err)
	}
}

func TestDescribe(t *testing.T) {
	err := &url.Error{Op: "Post", URL: "https://me:p@ss@host/v1?key=k", Err: errors.Join(io.EOF, errors.New("\xff"))}
	got := describe(err)
	const start, end = `*url.Error: Post "https://host/v1": EOF`, "caused by *errors.errorString: ?"
	if !strings.HasPrefix(got, start) || !strings.HasSuffix(got, end) {
		t.Errorf("got %q", got)
	}
}

func TestRetryWithRoutesHasTheHTTPLayerSendOnce(t *testing.T) {
	routes := []Route{{Name: "gpt", Provider: "openai"}, {Name: "claude", Provider: "anthropic", Key: "claude's"}}
	for _, c := range []struct {
		name, path string
		reply      provider.Reply
		want       string
	}{
		{"an empty account", chatPath, noCredit, "gpt claude"},
		{"an error inside a 200", chatPath, provider.Reply{Body: noCredit.Body}, "gpt claude"},
		{"an outage", chatPath, provider.Reply{Status: 503}, "gpt gpt claude"},
		{"a bad request", chatPath, provider.Reply{Status: 400}, "gpt"},
		{"a call that may have created something", "/v1/batches", provider.Reply{Status: 500}, "gpt"},
	} {
		r := withRoutes(t, allRoutes, c.reply)
		var tried []string
		ctx := WithOptions(t.Context(), Options{Routes: routes})
		_, err := Retry(ctx, r.decider, func(ctx context.Context, a *Attempt) (int, error) {
			tried = append(tried, a.Route.Name)
			if a.Route.Name == "claude" {
				return 0, nil
			}
			request, _ := http.NewRequestWithContext(ctx, "POST", r.URL+c.path, strings.NewReader(`{"model":"m"}`))
			response, err := r.decider.Middleware(request, http.DefaultTransport.RoundTrip)
			if err != nil {
				return 0, err
			}
			defer response.Body.Close()
			if response.StatusCode < 400 || response.Header.Get(shouldRetryHeader) != "false" {
				t.Errorf("%s: the SDK got %v", c.name, response)
			}
			return 0, errors.New("an error that keeps nothing of the response")
		})
		moved := strings.HasSuffix(c.want, "claude")
		wantKeys := strings.TrimSpace(strings.Repeat("none ", strings.Count(c.want, "gpt")))
		if strings.Join(tried, " ") != c.want || r.keys() != wantKeys || (err == nil) != moved {
			t.Errorf("%s: it tried %v, sent the keys %q and returned %v", c.name, tried, r.keys(), err)
		}
	}
}
