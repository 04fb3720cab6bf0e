package logscan

import (
	"errors"
	"io"
	"os"
	"runtime/debug"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/retry-decider/decider/cmd/decider/internal/cli"
)

// memoryLimit is the size to which the heap grows between collections.
const memoryLimit = 96 << 20

// Flags are those of every command that reads logs.
type Flags struct {
	cli.Output
	Top          uint16 // rows of each ranking
	since, until timeFlag
}

// AddFlags defines the flags, and makes cmd take logs as its arguments.
func (f *Flags) AddFlags(cmd *cobra.Command, defaultTop uint16) {
	cli.TakeFiles(cmd, "a decision log, or - for standard input")
	cmd.Flags().Var(&f.since, "since",
		"leave out what came before `TIME`: a duration ago such as 24h, a date in UTC, or RFC 3339")
	cmd.Flags().Var(&f.until, "until", "leave out what came from `TIME` on")
	cmd.Flags().Uint16Var(&f.Top, "top", defaultTop, "show `N` rows of each ranking")
	f.AddFlag(cmd)
}

// Read calls scan with the logs, and shows on standard error how far it has got.
func (f *Flags) Read(cmd *cobra.Command, paths []string, scan func(*Logs) error) error {
	// Little stays live, so by default the collector would run all the time.
	debug.SetGCPercent(-1)
	debug.SetMemoryLimit(memoryLimit)

	totalBytes, err := totalSize(paths)
	if err != nil {
		return err
	}
	meter := newProgress(cmd.ErrOrStderr(), totalBytes)
	defer meter.erase()
	open := func(path string) (io.ReadCloser, error) {
		in, err := cli.OpenInput(cmd, path)
		return countingReader{in, &meter.readBytes}, err
	}
	return scan(&Logs{Paths: paths, Open: open, Since: f.since.Time, Until: f.until.Time, Progress: meter.show})
}

// totalSize returns the bytes in all the files, or 0 if one is standard input. It also
// finds a missing file at once, rather than after minutes spent on the others.
func totalSize(paths []string) (int64, error) {
	var total int64
	for _, path := range paths {
		if path == "-" {
			continue
		}
		info, err := os.Stat(path)
		if err != nil {
			return 0, err
		}
		total += info.Size()
	}
	if slices.Contains(paths, "-") {
		return 0, nil
	}
	return total, nil
}

// timeFlag is a point in time, or zero if the flag is not given.
type timeFlag struct{ time.Time }

func (t *timeFlag) Type() string   { return "time" }
func (t *timeFlag) String() string { return "" }

func (t *timeFlag) Set(text string) error {
	if ago, err := time.ParseDuration(text); err == nil {
		t.Time = time.Now().Add(-ago.Abs())
		return nil
	}
	for _, layout := range []string{time.RFC3339, time.DateOnly} {
		if parsed, err := time.Parse(layout, text); err == nil {
			t.Time = parsed
			return nil
		}
	}
	return errors.New("write it as 24h, 2027-01-31 or 2027-01-31T08:00:00+08:00")
}
