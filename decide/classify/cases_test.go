package classify

import (
	"encoding/json"
	"fmt"
	"os"
	"strings"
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

// An SDK that flattens a response into its error's text must not change the answer.
func TestFlatteningKeepsTheClass(t *testing.T) {
	for _, c := range readCases(t) {
		f := c.failure
		if f.Status < 400 || f.Status > maxStatus || isHTML(f.Body) || f.Error != "" || len(f.Headers) > 0 {
			continue
		}
		flat := f
		flat.Status, flat.Body, flat.Error = 0, "", fmt.Sprintf("Error code: %d - %s", f.Status, f.Body)
		got, want := Classify(&flat, testNow), Classify(&f, testNow)
		if got.Class != want.Class || got.HintMs != want.HintMs {
			t.Errorf("cases.yaml:%d: flattened gives %+v, want %+v", c.line, got, want)
		}
	}
}

// A wrapper's class name and its stock advice must not change what plain evidence decided.
func TestWrappingKeepsTheVerdict(t *testing.T) {
	for _, c := range readCases(t) {
		want := Classify(&c.failure, testNow)
		if c.failure.Error == "" || want.Uncertain || !want.Recognized || strings.HasPrefix(want.Rule, "status-") {
			continue
		}
		wrapped := c.failure
		wrapped.Error = "InternalServerError: Upstream request failed. Try again later; caused by " + wrapped.Error
		if got := Classify(&wrapped, testNow); got.Rule != want.Rule {
			t.Errorf("cases.yaml:%d: wrapped gives %s, want %s", c.line, got.Rule, want.Rule)
		}
	}
}

func TestAHostIsNeverReadAsText(t *testing.T) {
	hosts := []string{"content-moderation.example", "llm-proxy.internal", "upstream.corp", "rate-limit-timeout"}
	for _, c := range readCases(t) {
		if c.failure.Provider != "" {
			continue
		}
		want := Classify(&c.failure, testNow)
		for _, host := range hosts {
			c.failure.Provider = host
			if got := Classify(&c.failure, testNow); got != want {
				t.Errorf("cases.yaml:%d: from %s it gives %+v, want %+v", c.line, host, got, want)
			}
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
