package logscan

import (
	"fmt"
	"io"
	"strings"
	"testing"

	"github.com/retry-decider/decider/internal/jsonlines"
	"github.com/retry-decider/decider/service/decisionlog"
)

func logsOf(text string) *Logs {
	return &Logs{Paths: []string{"log"}, Open: func(string) (io.ReadCloser, error) { return io.NopCloser(strings.NewReader(text)), nil }}
}

func TestRecordsKeepTheirOrderAndPlace(t *testing.T) {
	const count, torn, tooLong = 5 * batchLines, 1500, 3000
	var text strings.Builder
	for line := 1; line <= count; line++ {
		switch line {
		case torn:
			text.WriteString(`{"v":1,"kind":"rep` + "\n")
		case tooLong:
			text.WriteString(strings.Repeat("x", jsonlines.MaxBytes) + "\n")
		default:
			fmt.Fprintf(&text, `{"v":1,"kind":"report","attempt":%d,"report":{}}`+"\n", line)
		}
	}
	last, taken := 0, 0
	stats, err := Scan(logsOf(text.String()), func(r *decisionlog.Record) int { return int(r.Attempt) }, func(at Place, _ *decisionlog.Record, line int) {
		if at.Line != line || line <= last {
			t.Errorf("line %d came as %s, after %d", line, at, last)
		}
		last, taken = line, taken+1
	})
	if want := (Skipped{2, Place{"log", torn}}); err != nil || taken != count-2 || stats.Lines != count || stats.Torn != want {
		t.Errorf("took %d: %+v, %v", taken, stats, err)
	}
}

func FuzzScan(f *testing.F) {
	f.Add(`{"v":1,"time":"2027-01-02T12:00:00.005Z","kind":"decision","request":{"context":{"a":"\u00e9"}},"texts":{},"decision":{"action":"fail","maxRetries":0}}`)
	f.Add("\x1f\x8b\x08")
	f.Fuzz(func(t *testing.T, text string) {
		var taken int64
		stats, _ := Scan(logsOf(text), nil, func(Place, *decisionlog.Record, bool) { taken++ })
		if taken+stats.Torn.Count+stats.Newer.Count+stats.OutOfRange != stats.Lines {
			t.Errorf("took %d: %+v", taken, stats)
		}
	})
}
