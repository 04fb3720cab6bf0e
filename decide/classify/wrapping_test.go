package classify

// These tests wrap the cases as real programs do, and check that the verdict stays.

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"
)

// wrappers each turn a response into the text of an error.
var wrappers = []func(status uint32, body string) string{
	func(status uint32, body string) string { return fmt.Sprintf("Error code: %d - %s", status, body) },
	func(status uint32, body string) string { return fmt.Sprintf("API Error: %d %s", status, body) },
	func(status uint32, body string) string { return fmt.Sprintf("[%d]: %s", status, body) },
	func(status uint32, body string) string {
		return fmt.Sprintf("exceeded retry limit, last status: %d, %s", status, body)
	},
	func(status uint32, body string) string {
		return fmt.Sprintf("litellm.APIError: status_code: %d, OpenAIException - %s", status, body)
	},
	func(status uint32, body string) string {
		return fmt.Sprintf(`AI_RetryError: Last error: {"statusCode":%d,"responseBody":%s}`, status, quoted(body))
	},
	func(status uint32, body string) string {
		return fmt.Sprintf(`{"error":{"code":%d,"metadata":{"raw":%s}}}`, status, quoted(body))
	},
}

func quoted(text string) []byte {
	out, _ := json.Marshal(text)
	return out
}

// pythonBytes spells text as Python prints bytes.
func pythonBytes(text string) string {
	out := "b'"
	for _, c := range []byte(text) {
		switch {
		case c == '\'' || c == '\\':
			out += `\` + string(rune(c))
		case c < ' ' || c > '~':
			out += fmt.Sprintf(`\x%02x`, c)
		default:
			out += string(rune(c))
		}
	}
	return out + "'"
}

// responses returns the cases that are an error's status and a JSON body, and no more.
func responses(t *testing.T) (cases []testCase) {
	for _, c := range readCases(t) {
		f := c.failure
		isError := f.Status >= 400 && f.Status <= maxStatus
		if isError && json.Valid([]byte(f.Body)) && f.Error == "" && len(f.Headers) == 0 {
			cases = append(cases, c)
		}
	}
	return cases
}

func checkSameVerdict(t *testing.T, c testCase, text string) {
	t.Helper()
	wrapped := c.failure
	wrapped.Status, wrapped.Body, wrapped.Error = 0, "", text
	got, want := Classify(&wrapped, testNow), Classify(&c.failure, testNow)
	if got.Class != want.Class || got.Transient != want.Transient || got.HintMs != want.HintMs {
		t.Errorf("cases.yaml:%d: %s gives %s, want %s", c.line, text, got.Rule, want.Rule)
	}
}

func TestNestedWrappersKeepTheVerdict(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, c := range responses(t) {
		for _, wrap := range wrappers {
			text := wrap(c.failure.Status, c.failure.Body)
			checkSameVerdict(t, c, text)
			checkSameVerdict(t, c, wrappers[random.IntN(len(wrappers))](c.failure.Status, text))
		}
	}
}

func TestABodyPrintedAsALiteralKeepsTheVerdict(t *testing.T) {
	for _, c := range responses(t) {
		for _, literal := range []string{c.failure.Body, strconv.Quote(c.failure.Body), pythonBytes(c.failure.Body)} {
			checkSameVerdict(t, c, fmt.Sprintf("Error code: %d - %s", c.failure.Status, literal))
		}
	}
}

// A guess, a sales pitch or a denial after the cause must not decide whether to retry.
func TestAsidesKeepTheVerdict(t *testing.T) {
	asides := []string{
		"If this persists, your API key may have expired.",
		"This may be due to insufficient credits or an overloaded server.",
		"Upgrade to Pro for 1000 requests per day.",
		"This is not a rate limit.",
		"It was not caused by an invalid API key.",
	}
	for _, c := range responses(t) {
		want := Classify(&c.failure, testNow)
		for _, aside := range asides {
			f := c.failure
			f.Body += "\n" + aside
			if got := Classify(&f, testNow); got.Transient != want.Transient {
				t.Errorf("cases.yaml:%d: with %q it gives %s, want %s", c.line, aside, got.Rule, want.Rule)
			}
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
