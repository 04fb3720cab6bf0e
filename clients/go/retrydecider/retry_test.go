package retrydecider

import (
	"context"
	"errors"
	"io"
	"net/url"
	"reflect"
	"strings"
	"testing"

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
