package classify

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"
)

func TestProviderNames(t *testing.T) {
	for hostOrName, want := range map[string]string{
		"api.anthropic.com":                       "anthropic",
		"api.anthropic.com:443":                   "anthropic",
		"claude":                                  "anthropic",
		"acme.openai.azure.com":                   "azure",
		"eu.api.openai.com":                       "openai",
		"bedrock-runtime.eu-west-1.amazonaws.com": "bedrock",
		"us-central1-aiplatform.googleapis.com":   "vertex",
		"s3.eu-west-1.amazonaws.com":              "",
		"api.anthropic.com.example.org":           "",
		"notopenrouter.ai":                        "",
		"my-openai":                               "",
		".":                                       "",
		"":                                        "",
	} {
		got := ProviderNames(hostOrName)
		if (want == "" && got != nil) || (want != "" && !slices.Contains(got, want)) {
			t.Errorf("%q: got %q, want %q", hostOrName, got, want)
		}
	}
}

// longInputs holds pieces that, repeated, would make a careless reader quadratic or overflow its stack.
var longInputs = []string{
	"[", `{"error":`, "{}", "{}\n", `{"a":1} "x" {{`, `{'a':1}`, `\\\"`, `{"message":"\u0041\n"},`, "data: {}\n",
	"<html><", "model exceeded ", "limit 9", "9", "reset at 2030-01-01 00:00 ", `{"resets_at":"x"}`, `{"content":[`,
	"限", "caused by ", "TimeoutError", `{"error":{"code":"1113"}}`, "5, ", ":\n",
	"not a ", "make sure ", `{\"`, `b'{"\`,
}

func TestHugeInputsKeepTheStatus(t *testing.T) {
	for _, piece := range longInputs {
		text := strings.Repeat(piece, 1<<17/len(piece))
		if got := Classify(&Failure{Status: 504, Body: text, RetryAfter: text}, testNow); got.Class != Timeout {
			t.Errorf("%q: got %+v", piece, got)
		}
	}
}

// BenchmarkLongInputs shows linear time as equal MB/s at both sizes.
func BenchmarkLongInputs(b *testing.B) {
	for i, piece := range longInputs {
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

// BenchmarkCases classifies one of testdata/cases.yaml in each operation.
func BenchmarkCases(b *testing.B) {
	cases := readCases(b)
	builtin()
	for i := 0; b.Loop(); i++ {
		Classify(&cases[i%len(cases)].failure, testNow)
	}
}

// BenchmarkLoad is what a process pays once, at its first failure.
func BenchmarkLoad(b *testing.B) {
	for b.Loop() {
		if _, err := load(dataFiles); err != nil {
			b.Fatal(err)
		}
	}
}

func FuzzClassify(f *testing.F) {
	for _, c := range readCases(f) {
		f.Add(c.failure.Status, c.failure.Body, c.failure.Error, c.failure.RetryAfter, c.failure.Provider)
	}
	f.Add(uint32(math.MaxUint32), "", "", "", "")
	f.Fuzz(func(t *testing.T, status uint32, body, text, header, provider string) {
		failure := Failure{Status: status, Body: body, Error: text, Provider: provider, Headers: map[string]string{
			"Retry-After": header, "retry-after": text, "date": header, "ratelimit": header, provider: header,
		}}
		c := Classify(&failure, testNow)
		explained, evidence := Explain(&failure, testNow)
		switch {
		case c != explained:
			t.Errorf("two readings differ: %+v and %+v", c, explained)
		case c.Class == 0, c.Scope == 0, c.Summary == "", evidence == "", (c.HintMs == 0) != (c.HintSource == ""):
			t.Errorf("incomplete: %+v", c)
		case c.NeverBegan && status != 0:
			t.Errorf("a response came, yet the call never began: %+v", c)
		case c.Class == Canceled && c.Transient:
			t.Errorf("a cancel is transient: %+v", c)
		case c.Uncertain && sdksRetry(status) && !c.Transient:
			t.Errorf("weak evidence overturned the status: %+v", c)
		}
	})
}
