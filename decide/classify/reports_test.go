package classify

import (
	"bytes"
	"encoding/json"
	"flag"
	"os"
	"testing"
	"time"
)

var reportsFile = flag.String("reports", "", "a file of labeled failures, one JSON object a line; see docs/failures.md")

type report struct {
	ID      string
	Sure    bool
	Request Failure
	Want    struct {
		Action, FailureClass string
		HintMs               int64
	}
}

func readReports(tb testing.TB) (reports []report) {
	if *reportsFile == "" {
		tb.Skip("no -reports file")
	}
	data, err := os.ReadFile(*reportsFile)
	if err != nil {
		tb.Fatal(err)
	}
	for line := range bytes.Lines(data) {
		var r report
		if err := json.Unmarshal(line, &r); err != nil {
			tb.Fatal(err)
		}
		reports = append(reports, r)
	}
	return reports
}

// TestReports shows the rule and the evidence behind each disagreement with a file of reports.
func TestReports(t *testing.T) {
	const builtinMaxDelayMs = 120_000
	var sure, wrong, details int
	for _, r := range readReports(t) {
		got := Classify(&r.Request, time.Now())
		isWrong := (got.Transient && got.HintMs <= builtinMaxDelayMs) != (r.Want.Action == "retry")
		gap := int64(got.HintMs) - r.Want.HintMs
		differs := got.Class.String() != r.Want.FailureClass || r.Want.HintMs > 0 && max(gap, -gap) >= 1000
		if isWrong || differs {
			t.Logf("%s: wrong=%v sure=%v want %v, got %s %d by %s: %s", r.ID, isWrong, r.Sure, r.Want,
				got.Class, got.HintMs, got.Rule, Evidence(&r.Request, time.Now()))
		}
		if r.Sure {
			sure++
			if isWrong {
				wrong++
			} else if differs {
				details++
			}
		}
	}
	t.Logf("%d wrong of %d; %d more differ in class or hint", wrong, sure, details)
	if wrong*20 > sure {
		t.Error("more than 5% of the verdicts are wrong")
	}
}

// BenchmarkReports sets Classify beside the cost of merely unmarshaling the same bodies.
func BenchmarkReports(b *testing.B) {
	reports, now := readReports(b), time.Now()
	builtin()
	b.Run("Classify", func(b *testing.B) {
		for i := 0; b.Loop(); i++ {
			Classify(&reports[i%len(reports)].Request, now)
		}
	})
	bodies := make([][]byte, len(reports))
	for i, r := range reports {
		bodies[i] = []byte(r.Request.Body)
	}
	b.Run("Unmarshal", func(b *testing.B) {
		for i := 0; b.Loop(); i++ {
			var v any
			_ = json.Unmarshal(bodies[i%len(bodies)], &v) // a body that is not JSON fails early
		}
	})
}

func BenchmarkLoadRules(b *testing.B) {
	for b.Loop() {
		if _, err := loadRules(rulesFile); err != nil {
			b.Fatal(err)
		}
	}
}
