package classify

import (
	"encoding/json"
	"fmt"
	"math"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/retry-decider/decider/internal/yamldoc"
)

var testNow = time.Date(2030, 1, 1, 0, 0, 0, 0, time.UTC)

type testCase struct {
	rule    string
	line    int
	failure Failure
	want    map[string]string
}

func readCases(tb testing.TB) (cases []testCase) {
	data, err := os.ReadFile("testdata/cases.yaml")
	if err != nil {
		tb.Fatal(err)
	}
	doc := yamldoc.Parse("cases.yaml", data)
	for _, group := range doc.Entries(doc.Root, "the file") {
		for _, node := range doc.Items(group.Value, group.Key) {
			cases = append(cases, readCase(doc, group.Key, node))
		}
	}
	if err := doc.Err(); err != nil {
		tb.Fatal(err)
	}
	return cases
}

func readCase(doc *yamldoc.Doc, rule string, node *yamldoc.Node) testCase {
	fields := doc.Fields(node, "a case", "status", "body", "message", "code", "error", "retryAfter", "provider", "headers",
		"hintMs", "neverBegan", "transient", "recognized")
	text := func(key string) string { value, _ := doc.Text(fields[key], key); return value }
	status, _ := doc.Int(fields["status"], "status", 0, 999)
	c := testCase{rule: rule, line: node.Line, want: map[string]string{"hintMs": "0", "neverBegan": "false"}, failure: Failure{
		Status: uint32(status), Body: text("body"), Error: text("error"), RetryAfter: text("retryAfter"),
		Provider: text("provider"), Headers: map[string]string{},
	}}
	if fields["message"] != nil {
		body, _ := json.Marshal(map[string]any{"error": map[string]string{"code": text("code"), "message": text("message")}})
		c.failure.Body = string(body)
	}
	for _, header := range doc.Entries(fields["headers"], "headers") {
		c.failure.Headers[header.Key], _ = doc.Text(header.Value, header.Key)
	}
	for _, key := range []string{"hintMs", "neverBegan", "transient", "recognized"} {
		if fields[key] != nil {
			c.want[key] = text(key)
		}
	}
	return c
}

func TestCases(t *testing.T) {
	covered := map[string]bool{}
	for _, c := range readCases(t) {
		covered[c.rule] = true
		r := Classify(&c.failure, testNow)
		if r.Rule != c.rule {
			t.Errorf("cases.yaml:%d: rule %s (%s), want %s", c.line, r.Rule, evidence(&c.failure, testNow), c.rule)
		}
		got := map[string]any{"hintMs": r.HintMs, "neverBegan": r.NeverBegan, "transient": r.Transient, "recognized": r.Recognized}
		for key, want := range c.want {
			if fmt.Sprint(got[key]) != want {
				t.Errorf("cases.yaml:%d: %s is %v, want %s", c.line, key, got[key], want)
			}
		}
	}
	for _, rule := range builtin().rules {
		if !covered[rule.Rule] {
			t.Errorf("rule %s needs a case in testdata/cases.yaml", rule.Rule)
		}
	}
}

// An SDK that flattens a response into its error's text must not change the answer.
func TestFlatteningKeepsTheClass(t *testing.T) {
	for _, c := range readCases(t) {
		if f := c.failure; f.Status >= 400 && f.Status < 600 && !isPage(f.Body) {
			flat := f
			flat.Status, flat.Body, flat.Error = 0, "", fmt.Sprintf("Error code: %d - %s", f.Status, f.Body)
			if got, want := Classify(&flat, testNow), Classify(&f, testNow); got.Class != want.Class || got.HintMs != want.HintMs {
				t.Errorf("cases.yaml:%d: flattened gives %+v, want %+v", c.line, got, want)
			}
		}
	}
}

func TestEvidenceQuotesOnlyTheRules(t *testing.T) {
	f := Failure{Error: `429: {"message":"Model sk-secret allows 5 calls per minute"}`}
	if got, want := evidence(&f, testNow), `"per minute", status 429 inside the error`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestUsualPathAllocatesNothing(t *testing.T) {
	f := Failure{Status: 429, Headers: map[string]string{"Retry-After": "2"}, Body: `{"error":{"message":"Rate limit. Try again in 1.5s"}}`}
	if n := testing.AllocsPerRun(10, func() { Classify(&f, testNow) }); n > 0 {
		t.Errorf("%v allocations", n)
	}
}

func TestMistakesInRulesAreNamed(t *testing.T) {
	for rule, want := range map[string]string{
		"{name: a, when: [nothing]}":    `no sign or earlier rule with phrases is called "nothing"`,
		"{name: a, phrases: [$typo x]}": "unknown $synonym",
		"{name: a}":                     "needs a name, a class",
	} {
		if _, err := loadRules([]byte("rules: [" + rule + "]")); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", rule, err, want)
		}
	}
}

// hostile holds pieces that, repeated, would make a careless reader quadratic or overflow its stack.
var hostile = []string{
	"[", `{"error":`, "{}", "{}\n", `{"a":1} "x" {{`, `{'a':1}`, `\\\"`, `{"message":"\u0041\n"},`, "data: {}\n", "<html><",
	"model exceeded ", "limit 9", "9", "reset at 2030-01-01 00:00 ", `{"resets_at":"x"}`, `{"content":[`, "限",
}

func TestHugeInputsKeepTheStatus(t *testing.T) {
	for _, piece := range hostile {
		text := strings.Repeat(piece, 1<<17/len(piece))
		if r := Classify(&Failure{Status: 429, Body: text}, testNow); r.Class != RateLimit {
			t.Errorf("%q: got %+v", piece, r)
		}
	}
}

// BenchmarkHostile shows linear time as equal MB/s at both sizes.
func BenchmarkHostile(b *testing.B) {
	for i, piece := range hostile {
		for _, size := range []int{1 << 16, 1 << 20} {
			text := strings.Repeat(piece, size/len(piece))
			b.Run(fmt.Sprintf("%d/%dKiB", i, size>>10), func(b *testing.B) {
				b.SetBytes(2 * int64(size))
				for b.Loop() {
					Classify(&Failure{Status: 200, Body: text, Error: text}, testNow)
				}
			})
		}
	}
}

func FuzzClassify(f *testing.F) {
	for _, c := range readCases(f) {
		f.Add(c.failure.Status, c.failure.Body, c.failure.Error, c.failure.RetryAfter)
	}
	f.Add(uint32(math.MaxUint32), "", "", "")
	f.Fuzz(func(t *testing.T, status uint32, body, text, header string) {
		failure := Failure{Status: status, Body: body, Error: text, Headers: map[string]string{"Retry-After": header, "retry-after": text, "date": header}}
		r := Classify(&failure, testNow)
		switch {
		case r != Classify(&failure, testNow):
			t.Error("two readings differ")
		case r.Class == 0 || r.Summary == "" || (r.HintMs == 0) != (r.HintSource == "") || evidence(&failure, testNow) == "":
			t.Errorf("incomplete: %+v", r)
		case r.NeverBegan && status != 0, r.Class == Canceled && (r.Transient || status >= 400):
			t.Errorf("unsafe: %+v", r)
		}
	})
}

func evidence(f *Failure, now time.Time) string {
	_, text := Explain(f, now)
	return text
}
