// Package logscan reads decision logs of any length in bounded memory, parsing on several
// cores. It merges them by time, since one call's lines may lie in several replicas' logs.
package logscan

import (
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"time"

	"github.com/retry-decider/decider/service/decisionlog"
)

// progressLines is how many lines are read between two calls of [Logs.Progress].
const progressLines = 1024

// Logs says what to read.
type Logs struct {
	Paths []string
	Open  func(path string) (io.ReadCloser, error) // of plain text or gzip
	// Records from Since and before Until are taken. Either may be zero.
	Since, Until time.Time
	// Holding, if set, skips the lines without these bytes, unparsed.
	Holding []byte
	// Progress, if set, is called often with the number of lines read.
	Progress func(lines int64)
}

// Scan calls work on each record, from several goroutines, and then take with its result,
// from the caller's goroutine. The records of one log keep their order, and those of
// different logs come by time. work may be nil.
func Scan[T any](
	logs *Logs, work func(*decisionlog.Record) T, take func(Place, *decisionlog.Record, T),
) (Stats, error) {
	stop := make(chan struct{})
	defer close(stop)
	var stats Stats
	// streams is kept in the order of each one's next line. A log is opened only when its
	// first line is due, so a year of rotated files takes no more memory than one.
	var streams []*stream[T]
	for _, path := range logs.Paths {
		s := &stream[T]{logs: logs, path: path, work: work, stop: stop}
		if len(logs.Paths) > 1 {
			s.nextTime = firstTime(path)
		}
		streams = append(streams, s)
	}
	slices.SortStableFunc(streams, func(a, b *stream[T]) int { return a.nextTime.Compare(b.nextTime) })

	for len(streams) > 0 {
		if line := streams[0].next; line != nil {
			stats.add(line.at, line.record, line.err)
			if line.err == nil {
				take(line.at, line.record, line.result)
			}
			if logs.Progress != nil && stats.Lines%progressLines == 0 {
				logs.Progress(stats.Lines)
			}
		}
		err := streams[0].advance()
		switch {
		case err == nil:
			reorderFirst(streams)
		case errors.Is(err, io.EOF):
			streams = streams[1:]
		default:
			return stats, err
		}
	}
	if stats.Lines > 0 && stats.Torn.Count == stats.Lines {
		return stats, fmt.Errorf("%s: no line is a record of a decision log; "+
			"give the file that serve --decision-log wrote", stats.Torn.First.File)
	}
	return stats, nil
}

// reorderFirst moves the first stream behind those whose next line is earlier than its own.
func reorderFirst[T any](streams []*stream[T]) {
	for i := 1; i < len(streams) && streams[i].nextTime.Before(streams[i-1].nextTime); i++ {
		streams[i-1], streams[i] = streams[i], streams[i-1]
	}
}

// firstTime returns the time of a log's first record. It is zero if that cannot be told
// without using the log up, as for a pipe, and such a log is then opened at the start.
func firstTime(path string) time.Time {
	const maxTornLines = 10
	info, err := os.Stat(path)
	if path == "-" || err != nil || !info.Mode().IsRegular() {
		return time.Time{}
	}
	file, err := os.Open(path)
	if err != nil {
		return time.Time{} // the error comes again when the log is read
	}
	defer file.Close()
	lines, err := readLines(file)
	for i := 0; err == nil && i < maxTornLines; i++ {
		var text []byte
		text, err = lines.Next()
		if record, err := decisionlog.Parse(text); err == nil {
			return record.Time
		}
	}
	return time.Time{}
}
