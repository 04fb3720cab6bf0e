package proxy

import (
	"fmt"
	"net/http"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/retry-decider/decider/clients/conformance/provider"
	"github.com/retry-decider/decider/clients/go/retrydecider"
	"github.com/retry-decider/decider/decide"
)

func TestTheProxysHeadersAreReadAndNotPassedOn(t *testing.T) {
	l, script := scripted(t, retrydecider.Options{}, provider.Reply{Status: 500})
	l.send(request{path: "/v1/batches", header: http.Header{
		"x-decider-context": {"team=search", "once = true,"}, "x-decider-idempotent": {"true"},
		"x-decider-deadline-ms": {"60000"}, "x-decider-request-id": {"r"}, "x-decider-token": {"t"},
	}})
	// The call is retried because it is idempotent, and only once because of its context.
	if sent := script.Requests(); len(sent) != 2 || strings.Contains(fmt.Sprint(sent), "x-decider") {
		t.Errorf("the provider got %v", sent)
	}
}

func TestACallerCanSayThatAnInferenceCallMustNotRunTwice(t *testing.T) {
	l, script := scripted(t, retrydecider.Options{}, provider.Reply{Status: 500})
	got := l.send(request{header: http.Header{idempotentHeader: {"false"}}})
	if len(script.Requests()) != 1 || got.header.Get(reasonHeader) != "unsafe_replay" {
		t.Errorf("got %v after %d attempts", got, len(script.Requests()))
	}
}

func TestReadOptions(t *testing.T) {
	got, err := readOptions(http.Header{
		contextHeader: {"a=1, b = x=y", "c="}, requestIDHeader: {"r"}, deadlineHeader: {"1500"},
		"X-Stainless-Timeout": {"2"},
	}, time.Minute)
	want := retrydecider.Options{
		Context: map[string]string{"a": "1", "b": "x=y", "c": ""}, RequestID: "r", WaitLimit: 1500 * time.Millisecond,
	}
	if err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, %v", got, err)
	}
}

func TestABadHeaderIsRefusedByName(t *testing.T) {
	var tooMany []string
	for i := range decide.MaxContextEntries + 1 {
		tooMany = append(tooMany, fmt.Sprint(i, "=1"))
	}
	l, script := scripted(t, retrydecider.Options{})
	for name, values := range map[string][]string{
		"x-decider-deadline-ms": {"0", "-1", "4m", "99999999999"},
		"x-decider-idempotent":  {"maybe"},
		"x-decider-context":     {"high", "=1", strings.Join(tooMany, ",")},
	} {
		for _, value := range values {
			got := l.send(request{header: http.Header{name: {value}}})
			if got.status != 400 || !strings.Contains(got.body, name) || len(script.Requests()) != 0 {
				t.Errorf("%s: %s: got %v", name, value, got)
			}
		}
	}
}

// FuzzReadOptions checks that no header lifts the proxy's own limit.
func FuzzReadOptions(f *testing.F) {
	f.Add("a=1,b=2", "1500", "60.5")
	f.Add("", "", "-1")
	f.Add(",", "4294967295", "1e9")
	f.Fuzz(func(t *testing.T, context, deadline, timeout string) {
		header := http.Header{contextHeader: {context}, deadlineHeader: {deadline}, "X-Stainless-Timeout": {timeout}}
		options, err := readOptions(header, time.Minute)
		if err != nil {
			return
		}
		withinLimit := options.WaitLimit > 0 && options.WaitLimit <= time.Minute
		if !withinLimit || len(options.Context) > decide.MaxContextEntries {
			t.Errorf("got %v", options)
		}
	})
}
