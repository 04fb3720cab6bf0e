package decide_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/retry-decider/decider/decide"
)

func Example() {
	decision, err := decide.Builtin().Decide(&decide.Request{Status: 429, Attempt: 1, RetryAfter: "8.515"}, time.Now())
	if err != nil {
		panic(err)
	}
	fmt.Println(decision.Action, decision.DelayMs, decision.Reason, decision.Classification.Class)
	// Output: retry 8515 server_hint rate_limit
}

func TestBadRequestNamesTheField(t *testing.T) {
	many := map[string]string{}
	for i := range decide.MaxHeaderEntries + 1 {
		many[fmt.Sprint(i)] = ""
	}
	long := strings.Repeat("x", decide.MaxRequestBytes+1)
	for _, c := range []struct {
		field   string
		request decide.Request
	}{
		{"attempt", decide.Request{Status: 500}},
		{"status", decide.Request{Attempt: 1, Status: 99}},
		{"status", decide.Request{Attempt: 1, Status: 1000}},
		{"context", decide.Request{Attempt: 1, Context: many}},
		{"headers", decide.Request{Attempt: 1, Headers: many}},
		{"body", decide.Request{Attempt: 1, Body: long}},
		{"error", decide.Request{Attempt: 1, Error: long}},
		{"routes", decide.Request{Attempt: 1, Routes: make([]decide.Route, decide.MaxRoutes+1)}},
		{"routes", decide.Request{Attempt: 1, Routes: []decide.Route{{}}}},
		{"routes", decide.Request{Attempt: 1, Routes: []decide.Route{{Name: long}}}},
		{"routes", decide.Request{Attempt: 1, Routes: []decide.Route{{Name: "a"}, {Name: "a"}}}},
		{"route", decide.Request{Attempt: 1, Routes: []decide.Route{{Name: "a"}}, Route: "b"}},
		{"line.failed_before", decide.Request{Attempt: 1, Line: &decide.LineState{FailedBefore: make([]uint32, 33)}}},
	} {
		var bad *decide.RequestError
		if _, err := decide.Builtin().Decide(&c.request, now); !errors.As(err, &bad) || bad.Field != c.field {
			t.Errorf("%s: got %v", c.field, err)
		}
	}
}

const layered = `
retry:
  base: {maxRetries: 3, baseDelayMs: 100, maxDelayMs: 5000}
  errorPolicies:
    - {name: gone, match: {statusCodes: [404], errorRegex: gone}}
    - {name: broad, match: {any: true}, policy: {maxRetries: 9, baseDelayMs: 300}}
    - {name: fast, policy: {delayStrategy: fixed}}
  contextPolicies: {priority: fast}`

func TestTraceNamesEachLayer(t *testing.T) {
	p := mustLoad(t, layered)
	context := map[string]string{"priority": "fast"}
	trace := mustDecide(t, p, decide.Request{Status: 503, Attempt: 1, Context: context, Explain: true}).Trace
	for _, want := range []decide.Step{
		{Stage: "match", Subject: "gone", Detail: "statusCodes does not list 503"},
		{Stage: "match", Subject: "broad", Detail: "matches"},
		{Stage: "context", Subject: "priority", Detail: `"fast" selects fast, which overrides broad`},
		{Stage: "setting", Subject: "maxRetries", Detail: "3 (the ceiling; group broad asks for 9)", Layer: "base"},
		{Stage: "setting", Subject: "baseDelayMs", Detail: "300", Layer: "group broad"},
		{Stage: "setting", Subject: "delayStrategy", Detail: "fixed", Layer: "context fast"},
		{Stage: "setting", Subject: "retryAfter", Detail: "floor", Layer: "default"},
		{Stage: "delay", Subject: "result", Detail: "300ms"},
	} {
		if !slices.Contains(trace, want) {
			t.Errorf("no step %+v in %+v", want, trace)
		}
	}
	trace = mustDecide(t, p, decide.Request{Status: 401, Attempt: 1, Explain: true}).Trace
	tellsIt := func(s decide.Step) bool { return s.Subject == "broad" && strings.Contains(s.Detail, "leaves out") }
	if !slices.ContainsFunc(trace, tellsIt) {
		t.Errorf("the trace does not tell what the match leaves out: %+v", trace)
	}
}

func TestRedecideKnowsWhenItNeedsTheBody(t *testing.T) {
	p := mustLoad(t, layered)
	for status, wantSure := range map[uint32]bool{503: true, 404: false} {
		req := decide.Request{Status: status, Attempt: 1, RequestID: "a"}
		first := mustDecide(t, p, req)
		again, sure, err := p.Redecide(&req, first.Classification, now)
		if err != nil || sure != wantSure || again.Message != first.Message {
			t.Errorf("%d: got %+v, sure %t, %v", status, again, sure, err)
		}
	}
}

func TestMessageKeepsUsersTextOnOneLine(t *testing.T) {
	key := "a\n\x1b[31m" + strings.Repeat("k", 500)
	req := decide.Request{Status: 503, Attempt: 1, Context: map[string]string{key: ""}}
	d := mustDecide(t, mustLoad(t, layered), req)
	if strings.ContainsAny(d.Message, "\n\x1b") || len(d.Message) > 300 {
		t.Errorf("got %q", d.Message)
	}
}

func TestMillisecondsAreSuggestedOnlyWhereLikely(t *testing.T) {
	for retryAfter, want := range map[string]bool{
		"8515": true, "45250": true,
		"130": false, "3599": false, "18000": false, "86400": false, "999999": false, "8515s": false,
	} {
		d := mustDecide(t, decide.Builtin(), decide.Request{Status: 503, Attempt: 1, RetryAfter: retryAfter})
		if d.Reason != decide.HintTooLong || strings.Contains(d.Message, "milliseconds") != want {
			t.Errorf("%s: got %s: %s", retryAfter, d.Reason, d.Message)
		}
	}
}

func TestGroupEndsJustAfterItsUntil(t *testing.T) {
	p := mustLoad(t, "retry: {errorPolicies: [{name: incident, until: 2030-01-01T00:00:00Z, match: {any: true}}]}")
	for at, want := range map[time.Time]string{now: "incident", now.Add(time.Millisecond): "builtin-server"} {
		if d, err := p.Decide(&decide.Request{Status: 503, Attempt: 1}, at); err != nil || d.Group != want {
			t.Errorf("at %s: got %+v, %v", at, d, err)
		}
	}
}
