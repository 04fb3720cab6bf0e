package casefile

import (
	"fmt"
	"strings"
	"testing"

	deciderv1 "github.com/retry-decider/decider/gen/decider/v1"
)

func mustRead(t *testing.T, path, text string) []*Case {
	t.Helper()
	list, err := Read(path, strings.NewReader(text))
	if err != nil {
		t.Fatal(err)
	}
	return list
}

func TestEveryWantedFieldIsChecked(t *testing.T) {
	answer := func(*deciderv1.DecideRequest) (*deciderv1.DecideResponse, error) {
		return &deciderv1.DecideResponse{
			Action: deciderv1.Action_ACTION_RETRY, Reason: deciderv1.Reason_REASON_BACKOFF, DelayMs: 500, Group: "g",
			FailureClass: deciderv1.FailureClass_FAILURE_CLASS_RATE_LIMIT, Message: "retry 1 in 500ms",
			Scope: deciderv1.Scope_SCOPE_KEY, Route: "c",
			CloseLine: &deciderv1.LineClosure{HoldMs: 900, DivertMs: 7, OtherRoutes: []string{"b"}},
		}, nil
	}
	for want, difference := range map[string]string{
		"action: retry": "",
		"action: ACTION_RETRY, failureClass: FAILURE_CLASS_RATE_LIMIT, advice: none, resume: false": "",
		"delayMs: [500, 600], hintMs: 0, maxRetries: unlimited, message: in 500":                    "",
		"action: fail":        "action: want fail, got retry",
		"reason: server_hint": "reason: want server_hint, got backoff",
		"failureClass: quota": "failureClass: want quota, got rate_limit",
		"group: base":         "group: want base, got g",
		"delayMs: 499":        "delayMs: want 499, got 500",
		"delayMs: [501, 600]": "delayMs: want 501 to 600, got 500",
		"hintMs: 8":           "hintMs: want 8, got 0",
		"maxRetries: 0":       "maxRetries: want 0, got unlimited",
		"resume: true":        "resume: want true, got false",
		"advice: add_credit":  "advice: want add_credit, got none",
		"uncertain: false, scope: key, closeLine: true, holdMs: [1, 900], divertMs: 7, otherRoutes: [b]": "",
		"route: c, fallbackRoutes: [], skipLine: false, keepError: false":                                "",
		"uncertain: true":     "uncertain: want true, got false",
		"scope: SCOPE_MODEL":  "scope: want model, got key",
		"closeLine: false":    "closeLine: want false, got true",
		"holdMs: 1":           "holdMs: want 1, got 900",
		"divertMs: 0":         "divertMs: want 0, got 7",
		"otherRoutes: []":     `otherRoutes: want [], got ["b"]`,
		"skipLine: true":      "skipLine: want true, got false",
		"route: a":            "route: want a, got c",
		"fallbackRoutes: [a]": `fallbackRoutes: want ["a"], got []`,
		"keepError: true":     "keepError: want true, got false",
		"message: later":      `message: want one that holds "later", got "retry 1 in 500ms"`,
	} {
		_, got, err := mustRead(t, "c.yaml", "- {request: {}, want: {"+want+"}}")[0].Run(answer)
		if err != nil || fmt.Sprint(got) != "["+difference+"]" {
			t.Errorf("%s: got %v, %v; want %q", want, got, err, difference)
		}
	}
}

func TestRequest(t *testing.T) {
	got := mustRead(t, "c.yaml", `
- id: a
  request:
    status: 429
    retry_after: 8.50
    remainingMs: 0
    outputStarted: true
    context: {isStreaming: true}
    line: {admission: scout, failed_before: [1, 2]}
    routes: [{name: a, contextTokens: 8}, {name: b}]
    body: {error: {code: 7, id: "7", text: <a>, day: 2027-01-01, all: [true, ~]}}
  want: {action: retry}`)[0].Request
	want := &deciderv1.DecideRequest{
		Status: 429, RetryAfter: "8.50", RemainingMs: new(uint32(0)), OutputStarted: true, Attempt: 1, RequestId: "a",
		Line:    &deciderv1.LineState{Admission: deciderv1.Admission_ADMISSION_SCOUT, FailedBefore: []uint32{1, 2}},
		Routes:  []*deciderv1.Route{{Name: "a", ContextTokens: 8}, {Name: "b"}},
		Context: map[string]string{"isStreaming": "true"},
		Body:    `{"error":{"code":7,"id":"7","text":"<a>","day":"2027-01-01","all":[true,null]}}`,
	}
	if got.String() != want.String() {
		t.Errorf("got %v\nwant %v", got, want)
	}
}

func TestInlinePolicy(t *testing.T) {
	list := mustRead(t, "c.yaml", `policy:
  retry:
    errorPolicies:
      - {name: teapot, match: {statusCodes: [418]}, policy: {delaysMs: [70]}}
cases:
  - {request: {status: 418}, want: {group: teapot, delayMs: 70}}
  - request: {}
    want: {action: fail}
    policy:
      retry:
        extend: builtin`)
	if _, differences, err := list[0].Run(list[0].Policy.Decide); err != nil || differences != nil {
		t.Error(differences, err)
	}
	if _, err := list[1].Policy.Load(); err == nil || !strings.HasPrefix(err.Error(), "c.yaml:11:9: unknown key") {
		t.Errorf("got %v, want an error at the key in the case file", err)
	}
}

func TestInlinePolicyOnALine(t *testing.T) {
	list := mustRead(t, "c.jsonl", "\n"+`{"policy": {"retry": {"bse": 1}}, "request": {}, "want": {"action": "fail"}}`)
	if _, err := list[0].Policy.Load(); err == nil || !strings.HasPrefix(err.Error(), "c.jsonl:2:23: unknown key") {
		t.Errorf("got %v, want an error at the key in the case file", err)
	}
}

func TestSeries(t *testing.T) {
	const header = `
policy: {retry: {base: {maxRetries: 3, baseDelayMs: 100, maxDelayMs: 9000, delayStrategy: linear}}}
cases:
  - request: {status: 503}
    `
	const thenFail = "\n    want: {action: fail}"
	for _, pair := range [][2]string{
		{"series: [{times: 3, want: {action: retry}}, {want: {reason: retries_exhausted}}]", ""},
		{"series: [{}, {request: {status: 401}, want: {failureClass: auth}}]", ""},
		{"series: [{times: 4}]" + thenFail, ""},
		{"series: [{times: 2}]" + thenFail, "attempt 2: action: want fail, got retry"},
		{"series: [{times: 3, want: {delayMs: 100}}]", "attempt 2: delayMs: want 100, got 200"},
		{"series: [{times: 5}]" + thenFail, "attempt 4: action: want retry, since the series goes on, got fail"},
	} {
		text, difference := pair[0], pair[1]
		c := mustRead(t, "c.yaml", header+text)[0]
		if _, got, err := c.Run(c.Policy.Decide); err != nil || fmt.Sprint(got) != "["+difference+"]" {
			t.Errorf("%s: got %v, %v; want %q", text, got, err, difference)
		}
	}
}

func TestMistakes(t *testing.T) {
	const good = `{"id": "a", "request": {}, "want": {"action": "fail"}}` + "\n"
	for _, c := range []struct{ path, text, want string }{
		{
			"c.jsonl", good + "\n" + `{"request": {"staus": 1}, "want": {"action": "fail"}}`,
			`c.jsonl:3:14: unknown key "staus" in request; did you mean "status"?`,
		},
		{"c.jsonl", good + good, `c.jsonl:2:8: id "a" is repeated; rename this case or the one at line 1`},
		{"c.jsonl", "\n# a note\n", "no cases"},
		{"c.jsonl", "[\n" + good + "]", "c.jsonl:1:1: this line is not one whole JSON value"},
		{"c.json", good + good, "must end in .jsonl"},
		{"c.yaml", "- {request: {}, want: {message: ''}}", "checks nothing"},
		{"c.yaml", "- {request: {}, want: {Action: fail}}", "letter case matters"},
		{"c.yaml", "- {request: {}, want: {action: fial}}", `did you mean "fail"?`},
		{"c.yaml", "- {request: {}, want: {action: ACTION_UNSPECIFIED}}", "action cannot be"},
		{"c.yaml", "- {request: {}, want: {}}", "checks nothing"},
		{"c.yaml", "- {request: {}, wants: {action: fail}}", `did you mean "want"?`},
		{"c.yaml", "- {request: {}, want: {delayMs: [2, 1]}}", "[min, max]"},
		{"c.yaml", "- {request: {retryAfter: 1, retry_after: 2}, want: {action: fail}}", "both of its names"},
		{"c.yaml", "polcy: &p {retry: {}}\ncases: []", `did you mean "policy"?`},
		{"c.yaml", "- {request: {routes: [{naem: a}]}, want: {action: fail}}", `did you mean "name"?`},
		{"c.yaml", "- {request: {line: {admission: scuot}}, want: {action: fail}}", `did you mean "scout"?`},
		{"c.yaml", "- {series: []}", "series is empty"},
		{"c.yaml", "- {series: [{request: {}}]}", "nothing is wanted of the last failure"},
		{"c.yaml", "- {series: [{status: 429}], want: {action: fail}}", `unknown key "status" in an entry of series`},
		{"c.yaml", "- {series: [{request: {attempt: 2}}], want: {action: fail}}", "a series carries attempt"},
		{"c.yaml", "- {series: [{times: 0}], want: {action: fail}}", "times must be from 1 to 1000"},
		{"c.yaml", "retry: {extends: builtin}", "this is a policy"},
	} {
		if _, err := Read(c.path, strings.NewReader(c.text)); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: got %v, want %s", c.text, err, c.want)
		}
	}
}

func FuzzRead(f *testing.F) {
	f.Add("policy: {retry: {extends: builtin}}\ncases:\n" +
		"- &a {id: x, request: {body: {a: [1, b]}, headers: {a: b}}, want: {delayMs: [1, 2]}}\n- {<<: *a, id: y}")
	f.Add(`{"request": {"status": 429}, "want": {"action": "retry", "maxRetries": 3, "message": "a"}}`)
	f.Add("- {request: {routes: [{name: a}], line: {}}, series: [{times: 2}, {want: {route: a}}]}")
	f.Fuzz(func(t *testing.T, text string) {
		for _, path := range []string{"c.yaml", "c.jsonl"} {
			list, err := Read(path, strings.NewReader(text))
			if err == nil && len(list) == 0 {
				t.Fatal("no cases and no error")
			}
			for _, c := range list {
				if len(c.want)+len(c.steps[len(c.steps)-1].want) == 0 {
					t.Fatal("a case checks nothing")
				}
				_, _, _ = c.Run(func(*deciderv1.DecideRequest) (*response, error) { return &response{}, nil })
			}
		}
	})
}
