package classify

import (
	"encoding/json"
	"fmt"
	"os"
	"testing"
	"time"

	"github.com/retry-decider/decider/internal/yamldoc"
)

var testNow = time.Date(2030, 1, 1, 0, 0, 0, 0, time.UTC)

// testCase is an entry of testdata/cases.yaml.
type testCase struct {
	rule    string
	line    int
	failure Failure
	want    map[string]string
}

// parseFile reads a YAML file, and fails the test at its end if any of it was misread.
func parseFile(tb testing.TB, name string) *yamldoc.Doc {
	data, err := os.ReadFile(name)
	if err != nil {
		tb.Fatal(err)
	}
	doc := yamldoc.Parse(name, data)
	tb.Cleanup(func() {
		if err := doc.Err(); err != nil {
			tb.Error(err)
		}
	})
	return doc
}

func readCases(tb testing.TB) (cases []testCase) {
	doc := parseFile(tb, "testdata/cases.yaml")
	for _, group := range doc.Entries(doc.Root, "the file") {
		for _, node := range doc.Items(group.Value, group.Key) {
			cases = append(cases, readCase(doc, group.Key, node))
		}
	}
	return cases
}

func readCase(doc *yamldoc.Doc, rule string, node *yamldoc.Node) testCase {
	fields := doc.Fields(node, "a case", "status", "body", "message", "code", "error", "retryAfter", "provider",
		"headers", "hintMs", "neverBegan", "uncertain", "transient", "recognized", "scope")
	text := func(key string) string {
		value, _ := doc.Text(fields[key], key)
		return value
	}
	status, _ := doc.Int(fields["status"], "status", 0, 999)
	c := testCase{
		rule: rule,
		line: node.Line,
		want: map[string]string{"hintMs": "0", "neverBegan": "false", "uncertain": "false"},
		failure: Failure{
			Status:     uint32(status),
			Body:       text("body"),
			Error:      text("error"),
			RetryAfter: text("retryAfter"),
			Provider:   text("provider"),
			Headers:    map[string]string{},
		},
	}
	if fields["message"] != nil {
		inner := map[string]string{"code": text("code"), "message": text("message")}
		body, _ := json.Marshal(map[string]any{"error": inner})
		c.failure.Body = string(body)
	}
	for _, header := range doc.Entries(fields["headers"], "headers") {
		c.failure.Headers[header.Key], _ = doc.Text(header.Value, header.Key)
	}
	for key := range outcomes(Classification{}) {
		if fields[key] != nil {
			c.want[key] = text(key)
		}
	}
	return c
}

// outcomes returns what a case may expect, by its key.
func outcomes(c Classification) map[string]any {
	return map[string]any{
		"hintMs":     c.HintMs,
		"neverBegan": c.NeverBegan,
		"uncertain":  c.Uncertain,
		"transient":  c.Transient,
		"recognized": c.Recognized,
		"scope":      c.Scope,
	}
}

func TestCases(t *testing.T) {
	for _, c := range readCases(t) {
		got, evidence := Explain(&c.failure, testNow)
		if got.Rule != c.rule {
			t.Errorf("cases.yaml:%d: rule %s (%s), want %s", c.line, got.Rule, evidence, c.rule)
		}
		for key, want := range c.want {
			if value := outcomes(got)[key]; fmt.Sprint(value) != want {
				t.Errorf("cases.yaml:%d: %s is %v (%s), want %s", c.line, key, value, evidence, want)
			}
		}
	}
}

func TestEachKindHasACase(t *testing.T) {
	covered := map[string]bool{}
	for _, c := range readCases(t) {
		covered[c.rule] = true
	}
	for name := range builtin().kinds {
		if !covered[name] {
			t.Errorf("the kind %s needs a case in testdata/cases.yaml", name)
		}
	}
}

func TestEvidenceQuotesOnlyTheRules(t *testing.T) {
	for _, c := range []struct{ text, want string }{
		{`429: {"message":"Model sk-secret allows 5 calls per minute"}`, `"per minute", status 429 inside the error`},
		{`{"base_resp":{"status_code":1008,"status_msg":"sk-secret"}}`, "minimax's code 1008, no response"},
		{"400 sk-secret, please retry", `status 400 inside the error, but also "please retry" (weak)`},
	} {
		_, got := Explain(&Failure{Error: c.text}, testNow)
		if got != c.want {
			t.Errorf("got %s, want %s", got, c.want)
		}
	}
}
