// Package logwriter appends to a decision log on behalf of a server. Package
// decisionlog has the format.
package logwriter

import (
	"bytes"
	"log/slog"
	"os"
	"sync/atomic"
	"time"

	"github.com/retry-decider/decider/service/decisionlog"
)

const (
	// The queue takes this many records, from requests of this many bytes in all.
	queueRecords = 8192
	queueBytes   = 8 << 20

	batchBytes   = 128 << 10 // what is gathered for one write, if that much is waiting
	closeTimeout = time.Second
)

// Writer appends records to a file in the background. It never makes a caller
// wait: what a slow or full disk cannot take is dropped and counted. If the file is
// renamed or removed, the next line starts a new one. It is safe for concurrent use.
type Writer struct {
	path    string
	dropped func(lines float64)
	log     *slog.Logger

	queue       chan entry
	queuedBytes atomic.Int64
	done        chan struct{}

	// Only the background goroutine uses these.
	file    *os.File
	torn    bool // the file ends within a line
	failing bool
}

// An entry with no record ends the queue.
type entry struct {
	record *decisionlog.Record
	size   int64
}

// Open starts a writer to the file at path, which only its owner may then read.
func Open(path string, dropped func(lines float64), log *slog.Logger) (*Writer, error) {
	w := &Writer{
		path:    path,
		dropped: dropped,
		log:     log,
		queue:   make(chan entry, queueRecords),
		done:    make(chan struct{}),
	}
	if err := w.open(); err != nil {
		return nil, err
	}
	go w.run()
	return w, nil
}

// Write queues a record. size is that of the request, which the record may keep in memory.
func (w *Writer) Write(record *decisionlog.Record, size int) {
	e := entry{record, int64(size)}
	queued := w.queuedBytes.Add(e.size)
	if queued <= queueBytes {
		select {
		case w.queue <- e:
			return
		default:
		}
	}
	w.queuedBytes.Add(-e.size)
	w.dropped(1)
}

// Close writes what is queued, but waits no more than a second for the disk.
func (w *Writer) Close() {
	go func() { w.queue <- entry{} }()
	select {
	case <-w.done:
	case <-time.After(closeTimeout):
		w.log.Error("the decision log's last lines were not written in time")
	}
}

func (w *Writer) run() {
	defer close(w.done)
	var batch bytes.Buffer
	for e := <-w.queue; e.record != nil; e = <-w.queue {
		batch.Write(e.record.Line())
		w.queuedBytes.Add(-e.size)
		if len(w.queue) == 0 || batch.Len() >= batchBytes {
			w.flush(&batch)
		}
	}
	if batch.Len() > 0 {
		w.flush(&batch)
	}
	_ = w.file.Close()
}

func (w *Writer) flush(batch *bytes.Buffer) {
	n, err := w.append(batch.Bytes())
	if err != nil {
		w.dropped(float64(bytes.Count(batch.Bytes()[n:], []byte("\n"))))
		if !w.failing {
			w.log.Error("the decision log is dropping lines", "error", err)
		}
	}
	w.failing = err != nil
	batch.Reset()
}

func (w *Writer) append(lines []byte) (n int, err error) {
	if w.rotated() {
		if err := w.open(); err != nil {
			return 0, err
		}
	}
	if w.torn {
		if _, err := w.file.WriteString("\n"); err != nil {
			return 0, err
		}
	}
	n, err = w.file.Write(lines)
	w.torn = n > 0 && lines[n-1] != '\n'
	return n, err
}

func (w *Writer) rotated() bool {
	held, _ := w.file.Stat()
	named, _ := os.Stat(w.path)
	return !os.SameFile(held, named) // also if either is missing
}

func (w *Writer) open() error {
	file, err := os.OpenFile(w.path, os.O_RDWR|os.O_APPEND|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	last := []byte("\n")
	if info, err := file.Stat(); err == nil && info.Mode().IsRegular() {
		if err := file.Chmod(0o600); err != nil {
			_ = file.Close()
			return err
		}
		_, _ = file.ReadAt(last, info.Size()-1) // an empty file leaves last as it is
	}
	_ = w.file.Close() // nil at first
	w.file, w.torn = file, last[0] != '\n'
	return nil
}
