package logscan

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/retry-decider/decider/internal/jsonlines"
	"github.com/retry-decider/decider/service/decisionlog"
)

func logsOf(text string) *Logs {
	open := func(string) (io.ReadCloser, error) { return io.NopCloser(strings.NewReader(text)), nil }
	return &Logs{Paths: []string{"log"}, Open: open}
}

func TestRecordsKeepTheirOrderAndPlace(t *testing.T) {
	const count, torn, tooLong = 5000, 1500, 3000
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
	attemptOf := func(r *decisionlog.Record) int { return int(r.Attempt) }
	stats, err := Scan(logsOf(text.String()), attemptOf, func(at Place, _ *decisionlog.Record, line int) {
		if at.Line != line || line <= last {
			t.Errorf("line %d came as %s, after %d", line, at, last)
		}
		last, taken = line, taken+1
	})
	want := Skipped{2, Place{"log", torn}}
	if err != nil || taken != count-2 || stats.Lines != count || stats.Torn != want {
		t.Errorf("took %d: %+v, %v", taken, stats, err)
	}
}

// countedFile lowers a count of open files when it is closed.
type countedFile struct {
	*os.File
	open *atomic.Int64
}

func (f countedFile) Close() error {
	f.open.Add(-1)
	return f.File.Close()
}

func TestLogsAreMergedByTimeAndOpenedWhenDue(t *testing.T) {
	const replicas, days, linesPerFile = 3, 10, 400
	var open atomic.Int64
	logs := &Logs{Open: func(path string) (io.ReadCloser, error) {
		if open.Add(1) > replicas {
			t.Errorf("%s is opened before it is due", path)
		}
		file, err := os.Open(path)
		return countedFile{file, &open}, err
	}}
	dir := t.TempDir()
	for replica := range replicas {
		for day := days - 1; day >= 0; day-- {
			var text []byte
			for i := range linesPerFile {
				n := (day*linesPerFile+i)*replicas + replica
				r := decisionlog.Record{Version: 1, Time: time.Unix(int64(n), 0), Kind: "report", Attempt: uint32(n)}
				r.Report = &decisionlog.Report{}
				text = append(text, r.Line()...)
			}
			path := filepath.Join(dir, fmt.Sprint(replica, "-", day))
			if err := os.WriteFile(path, text, 0o600); err != nil {
				t.Fatal(err)
			}
			logs.Paths = append(logs.Paths, path)
		}
	}
	var next uint32
	_, err := Scan(logs, nil, func(at Place, r *decisionlog.Record, _ bool) {
		if r.Attempt != next {
			t.Fatalf("record %d came in place of %d, at %s", r.Attempt, next, at)
		}
		next++
	})
	if err != nil || next != replicas*days*linesPerFile {
		t.Errorf("took %d records, %v", next, err)
	}
}

func FuzzScan(f *testing.F) {
	f.Add(`{"v":1,"time":"2027-01-02T12:00:00.005Z","kind":"decision",` +
		`"request":{"context":{"a":"\u00e9"}},"texts":{},"decision":{"action":"fail","maxRetries":0}}`)
	f.Add("\x1f\x8b\x08")
	f.Fuzz(func(t *testing.T, text string) {
		var taken int64
		stats, _ := Scan(logsOf(text), nil, func(Place, *decisionlog.Record, bool) { taken++ })
		if taken+stats.Torn.Count+stats.Newer.Count+stats.OutOfRange != stats.Lines {
			t.Errorf("took %d: %+v", taken, stats)
		}
	})
}
