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
	// maxWorkers bounds the batches in memory. More would only wait for the one reader.
	maxWorkers = 4
)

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

// These tell why a line that may be sound gives no record.
var (
	errOutOfRange  = errors.New("outside Since and Until")
	errFilteredOut = errors.New("without the bytes of Holding")
)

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
func Scan[T any](
	logs *Logs, work func(*decisionlog.Record) T, take func(Place, *decisionlog.Record, T),
) (Stats, error) {
	queue := make(chan *batch[T], min(runtime.GOMAXPROCS(0), maxWorkers))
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
			it := &b.items[i]
			stats.add(it.at, it.record, it.err)
			if it.err == nil {
				take(it.at, it.record, it.result)
			}
		}
		if logs.Progress != nil {
			logs.Progress(stats.Lines)
		}
	}
	if readErr == nil && stats.Lines > 0 && stats.Torn.Count == stats.Lines {
		readErr = fmt.Errorf("%s: no line is a record of a decision log; give the file that serve --decision-log wrote",
			stats.Torn.First.File)
	}
	return stats, readErr
}

// readBatches reads one log, and hands its lines to send in batches.
func readBatches[T any](logs *Logs, path string, send func(*batch[T])) error {
	file, err := logs.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	text, err := decompress(file)
	lines := jsonlines.NewReader(text)
	for err == nil {
		b := &batch[T]{
			text:  make([]byte, 0, batchBytes+batchBytes/8),
			items: make([]item[T], 0, batchLines),
			done:  make(chan struct{}),
		}
		err = b.fill(lines, path)
		send(b)
	}
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return nil
	}
	return fmt.Errorf("%s: %w", path, err)
}

// fill reads lines until the batch is full, or there is an error. A line that is too long,
// or the one at which a gzip file is cut, is added as an empty one and so counts as torn.
func (b *batch[T]) fill(lines *jsonlines.Reader, path string) error {
	for len(b.text) < batchBytes && len(b.items) < batchLines {
		line, err := lines.Next()
		isCut := errors.Is(err, io.ErrUnexpectedEOF)
		if err != nil && !isCut && !errors.Is(err, jsonlines.ErrTooLong) {
			return err
		}
		b.text = append(b.text, line...)
		b.items = append(b.items, item[T]{at: Place{path, lines.Number}, end: len(b.text)})
		if isCut {
			return err
		}
	}
	return nil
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
		it.record, it.err = logs.parse(b.text[start:it.end])
		if it.err == nil && work != nil {
			it.result = work(it.record)
		}
		start = it.end
	}
	b.text = nil
}

func (l *Logs) parse(line []byte) (*decisionlog.Record, error) {
	if !bytes.Contains(line, l.Holding) {
		return nil, errFilteredOut
	}
	record, err := decisionlog.Parse(line)
	if err != nil {
		return nil, err
	}
	tooLate := !l.Until.IsZero() && !record.Time.Before(l.Until)
	if record.Time.Before(l.Since) || tooLate {
		return nil, errOutOfRange
	}
	return record, nil
}
