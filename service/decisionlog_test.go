package service_test

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	deciderv1 "github.com/retry-decider/decider/gen/decider/v1"
	"github.com/retry-decider/decider/internal/testbin"
	"github.com/retry-decider/decider/service/decisionlog"
)

const dropped = "decider_decision_log_dropped_total"

// awaitRecords waits until a log has n whole records, and returns them.
func awaitRecords(t *testing.T, path string, n int) (records []*decisionlog.Record) {
	t.Helper()
	testbin.Eventually(t, fmt.Sprint("the log has ", n, " records"), func() bool {
		data, _ := os.ReadFile(path)
		records = nil
		for line := range bytes.Lines(data) {
			if record, err := decisionlog.Parse(line); err == nil {
				records = append(records, record)
			}
		}
		return len(records) == n
	})
	return records
}

func TestDecisionLogIsPrivateAndSafeToRotate(t *testing.T) {
	t.Parallel()
	path := newFile(t, `{"v":1,"torn by a cr`)
	check(os.Chmod(path, 0o644))
	d := serve(t, "--policy", newFile(t, fixedPolicy(5)), "--decision-log", path)
	d.delay()
	must(d.Report(t.Context(), &deciderv1.ReportRequest{Attempt: 1, Success: true}))
	if r := awaitRecords(t, path, 2); r[0].Decision.DelayMs != 5 || r[0].Texts != nil || !r[1].Report.Success {
		t.Errorf("got %+v and %+v", r[0], r[1])
	}

	check(os.Rename(path, path+".1"))
	d.delay()
	awaitRecords(t, path, 1)
	for _, path := range []string{path, path + ".1"} {
		if mode := must(os.Stat(path)).Mode(); mode != 0o600 {
			t.Errorf("%s has mode %s", path, mode)
		}
	}

	check(os.Truncate(path, 0))
	for range 300 {
		d.delay()
	}
	d.Stop(t, os.Interrupt)
	awaitRecords(t, path, 300)
}

func TestStuckDiskDropsLinesAndDelaysNothing(t *testing.T) {
	t.Parallel()
	path := filepath.Join(t.TempDir(), "fifo") // that nobody reads
	check(syscall.Mkfifo(path, 0o600))
	d := serve(t, "--decision-log", path, "--decision-log-bodies")
	in := failure()
	in.Body = strings.Repeat("x", 500<<10)
	for range 30 {
		must(d.Decide(t.Context(), in))
	}
	if n := d.metric(dropped); n < 10 {
		t.Errorf("%v lines were dropped", n)
	}
	d.Stop(t, os.Interrupt)
}

func TestFullDiskDropsLinesAndSaysSoOnce(t *testing.T) {
	t.Parallel()
	if _, err := os.Stat("/dev/full"); err != nil {
		t.Skip(err)
	}
	d := serve(t, "--decision-log", "/dev/full")
	for range 20 {
		d.delay()
	}
	testbin.Eventually(t, "every line is counted", func() bool { return d.metric(dropped) == 20 })
	d.Stop(t, os.Interrupt)
	if strings.Count(d.Log(), "no space left") != 1 {
		t.Error(d.Log())
	}
}
