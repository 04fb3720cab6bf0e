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
	batchBytes = 256 << 10
	// Many logs may be open at once, so their batches are smaller, down to this size.
	minBatchBytes = 16 << 10
	// typicalLineBytes turns a batch's size into a limit on its lines, which bounds it if they are tiny.
	typicalLineBytes = 256
	// maxWorkers bounds one log's batches in memory. More would only wait for its one reader.
	maxWorkers = 4
)

// These tell why a line that may be sound gives no record.
var (
	errOutOfRange  = errors.New("outside Since and Until")
	errFilteredOut = errors.New("without the bytes of Holding")
)

// stream gives the lines of one log in order, while later ones are parsed in the background.
type stream[T any] struct {
	logs *Logs
	path string
	work func(*decisionlog.Record) T
	stop <-chan struct{} // closed when nobody will take more lines

	next     *line[T]  // nil until the log is opened
	nextTime time.Time // of next or, if that is no record, of the last record before it

	queue   chan *batch[T]
	readErr error     // set before queue is closed
	pending []line[T] // the rest of the current batch
}

type batch[T any] struct {
	text   []byte
	lines  []line[T]
	parsed chan struct{} // closed when lines are complete
}

type line[T any] struct {
	at     Place
	end    int // of the line in the batch's text
	record *decisionlog.Record
	result T
	err    error
}

// advance moves to the next line, and opens the log on its first call. After the last line it returns io.EOF.
func (s *stream[T]) advance() error {
	if s.queue == nil {
		s.queue = make(chan *batch[T], min(runtime.GOMAXPROCS(0), maxWorkers))
		go func() {
			s.readErr = s.read()
			close(s.queue)
		}()
	}
	for len(s.pending) == 0 {
		b, more := <-s.queue
		if !more {
			s.next, s.pending = nil, nil // so that the last batch can be freed
			return s.readErr
		}
		<-b.parsed
		s.pending = b.lines
	}
	s.next, s.pending = &s.pending[0], s.pending[1:]
	if s.next.record != nil {
		s.nextTime = s.next.record.Time
	}
	return nil
}

// read queues the whole log in batches. It returns io.EOF if all went well.
func (s *stream[T]) read() error {
	file, err := s.logs.Open(s.path)
	if err != nil {
		return err
	}
	defer file.Close()
	lines, err := readLines(file)
	for err == nil {
		var b *batch[T]
		b, err = s.readBatch(lines)
		select {
		case s.queue <- b:
			go s.parse(b)
		case <-s.stop:
			return io.EOF
		}
	}
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return io.EOF
	}
	return fmt.Errorf("%s: %w", s.path, err)
}

// readLines reads plain text or gzip. It goes by the first bytes, since a pipe has no name to go by.
func readLines(file io.Reader) (*jsonlines.Reader, error) {
	in := bufio.NewReaderSize(file, 64<<10)
	if magic, _ := in.Peek(2); string(magic) != "\x1f\x8b" {
		return jsonlines.NewReader(in), nil
	}
	text, err := gzip.NewReader(in)
	if err != nil {
		return nil, err
	}
	return jsonlines.NewReader(text), nil
}

// readBatch reads lines until a batch is full, or there is an error. A line that is too long,
// or the one at which a gzip file is cut, is added as an empty one and so counts as torn.
func (s *stream[T]) readBatch(lines *jsonlines.Reader) (*batch[T], error) {
	maxBytes := max(batchBytes/len(s.logs.Paths), minBatchBytes)
	b := &batch[T]{
		text:   make([]byte, 0, maxBytes+maxBytes/8),
		lines:  make([]line[T], 0, maxBytes/typicalLineBytes),
		parsed: make(chan struct{}),
	}
	for len(b.text) < maxBytes && len(b.lines) < cap(b.lines) {
		text, err := lines.Next()
		isCut := errors.Is(err, io.ErrUnexpectedEOF)
		if err != nil && !isCut && !errors.Is(err, jsonlines.ErrTooLong) {
			return b, err
		}
		b.text = append(b.text, text...)
		b.lines = append(b.lines, line[T]{at: Place{s.path, lines.Number}, end: len(b.text)})
		if isCut {
			return b, err
		}
	}
	return b, nil
}

func (s *stream[T]) parse(b *batch[T]) {
	defer close(b.parsed)
	start := 0
	for i := range b.lines {
		l := &b.lines[i]
		l.record, l.err = s.logs.parse(b.text[start:l.end])
		if l.err == nil && s.work != nil {
			l.result = s.work(l.record)
		}
		start = l.end
	}
	b.text = nil
}

func (l *Logs) parse(text []byte) (*decisionlog.Record, error) {
	if !bytes.Contains(text, l.Holding) {
		return nil, errFilteredOut
	}
	record, err := decisionlog.Parse(text)
	if err != nil {
		return nil, err
	}
	tooLate := !l.Until.IsZero() && !record.Time.Before(l.Until)
	if record.Time.Before(l.Since) || tooLate {
		return nil, errOutOfRange
	}
	return record, nil
}
