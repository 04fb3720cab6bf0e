// Package logscan reads decision logs of any length in bounded memory, parsing on several cores.
package logscan

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"runtime"
	"time"

	"github.com/retry-decider/decider/internal/jsonlines"
	"github.com/retry-decider/decider/service/decisionlog"
)

const (
	// A batch is large enough that handing it over costs little, and small enough to stay in cache.
	batchBytes, batchLines = 256 << 10, 1024
	// mostWorkers bounds the batches in memory. More would only wait for the one reader.
	mostWorkers = 4
)

// Logs says what to read.
type Logs struct {
	Paths []string
	Open  func(path string) (io.ReadCloser, error) // of plain text or gzip
	// Records from Since and before Until are taken. Either may be zero.
	Since, Until time.Time
	// Holding, if set, passes over the lines without these bytes, unparsed.
	Holding []byte
	// Progress, if set, is called often with the number of lines read.
	Progress func(lines int64)
}

// Place is a line of a log.
type Place struct {
	File string `json:"file"`
	Line int    `json:"line"`
}

func (p Place) String() string { return fmt.Sprintf("%s:%d", p.File, p.Line) }

// Stats counts what was read.
type Stats struct {
	Lines      int64     `json:"lines"`
	OutOfRange int64     `json:"outOfRange"` // before Since, or from Until on
	Torn       Skipped   `json:"torn"`       // cut short, or otherwise no record
	Newer      Skipped   `json:"newer"`      // written by a later release
	From       time.Time `json:"from,omitzero"`
	To         time.Time `json:"to,omitzero"`
}

// Skipped counts lines that could not be read.
type Skipped struct {
	Count int64 `json:"count"`
	First Place `json:"first,omitzero"`
}

func (s *Skipped) add(at Place) {
	if s.Count++; s.Count == 1 {
		s.First = at
	}
}

var errOutOfRange, errPassedOver = errors.New("out of range"), errors.New("passed over")

type batch[T any] struct {
	text  []byte
	items []item[T]
	done  chan struct{}
}

type item[T any] struct {
	at     Place
	end    int // of the line in the batch's text
	record *decisionlog.Record
	result T
	err    error
}

// Scan calls work on each record, from several goroutines, and then take with its
// result, from the caller's goroutine and in the logs' order.
func Scan[T any](logs *Logs, work func(*decisionlog.Record) T, take func(Place, *decisionlog.Record, T)) (Stats, error) {
	queue := make(chan *batch[T], min(runtime.GOMAXPROCS(0), mostWorkers))
	var readErr error
	go func() {
		defer close(queue)
		for _, path := range logs.Paths {
			readErr = readBatches(logs, path, func(b *batch[T]) {
				queue <- b
				go b.parse(logs, work)
			})
			if readErr != nil {
				return
			}
		}
	}()

	var stats Stats
	for b := range queue {
		<-b.done
		for i := range b.items {
			if it := &b.items[i]; stats.count(it.at, it.record, it.err) {
				take(it.at, it.record, it.result)
			}
		}
		if logs.Progress != nil {
			logs.Progress(stats.Lines)
		}
	}
	if readErr == nil && stats.Lines > 0 && stats.Torn.Count == stats.Lines {
		readErr = fmt.Errorf("%s: no line is a record of a decision log; give the file that serve --decision-log wrote", stats.Torn.First.File)
	}
	return stats, readErr
}

// count reports whether the line is a record to take.
func (s *Stats) count(at Place, record *decisionlog.Record, err error) bool {
	switch s.Lines++; {
	case err == nil:
		if s.From.IsZero() || record.Time.Before(s.From) {
			s.From = record.Time
		}
		if record.Time.After(s.To) {
			s.To = record.Time
		}
	case errors.Is(err, errPassedOver):
	case errors.Is(err, errOutOfRange):
		s.OutOfRange++
	case errors.Is(err, decisionlog.ErrNewer):
		s.Newer.add(at)
	default:
		s.Torn.add(at)
	}
	return err == nil
}

func readBatches[T any](logs *Logs, path string, send func(*batch[T])) error {
	file, err := logs.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	text, err := decompress(file)
	in := jsonlines.NewReader(text)
	for err == nil {
		b := &batch[T]{text: make([]byte, 0, batchBytes+batchBytes/8), items: make([]item[T], 0, batchLines), done: make(chan struct{})}
		for err == nil && len(b.text) < batchBytes && len(b.items) < batchLines {
			var line []byte
			// A line that is too long, or where a gzip file is cut, stays empty and so counts as torn.
			if line, err = in.Next(); errors.Is(err, jsonlines.ErrTooLong) {
				err = nil
			}
			if err == nil || errors.Is(err, io.ErrUnexpectedEOF) {
				b.text = append(b.text, line...)
				b.items = append(b.items, item[T]{at: Place{path, in.Number}, end: len(b.text)})
			}
		}
		send(b)
	}
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return nil
	}
	return fmt.Errorf("%s: %w", path, err)
}

// decompress goes by the first bytes, since a pipe has no name to go by.
func decompress(file io.Reader) (io.Reader, error) {
	in := bufio.NewReaderSize(file, 64<<10)
	if magic, _ := in.Peek(2); string(magic) == "\x1f\x8b" {
		return gzip.NewReader(in)
	}
	return in, nil
}

func (b *batch[T]) parse(logs *Logs, work func(*decisionlog.Record) T) {
	defer close(b.done)
	start := 0
	for i := range b.items {
		it := &b.items[i]
		if it.record, it.err = logs.parse(b.text[start:it.end]); it.err == nil && work != nil {
			it.result = work(it.record)
		}
		start = it.end
	}
	b.text = nil
}

func (l *Logs) parse(line []byte) (*decisionlog.Record, error) {
	if !bytes.Contains(line, l.Holding) {
		return nil, errPassedOver
	}
	record, err := decisionlog.Parse(line)
	if err == nil && (record.Time.Before(l.Since) || !l.Until.IsZero() && !record.Time.Before(l.Until)) {
		return nil, errOutOfRange
	}
	return record, err
}
