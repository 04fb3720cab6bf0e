// Package jsonlines reads JSON Lines input in bounded memory.
package jsonlines

import (
	"bufio"
	"bytes"
	"errors"
	"io"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// MaxBytes is the longest line that is read: a request of 1 MiB, every byte of it escaped.
const MaxBytes = 8 << 20

// ErrTooLong is about one line only. Reading can go on after it.
var ErrTooLong = errors.New("the line is longer than the limit of 8 MiB")

// Reader yields the lines of UTF-8 text, or of UTF-16 text with a byte order mark.
type Reader struct {
	Number int // of the latest line, from 1
	in     *bufio.Reader
	line   []byte
}

// NewReader returns a Reader of r.
func NewReader(r io.Reader) *Reader {
	text := transform.NewReader(bufio.NewReaderSize(r, 64<<10), unicode.BOMOverride(transform.Nop))
	return &Reader{in: bufio.NewReader(text)}
}

// Next returns the next line that is not blank, trimmed and valid until the next
// call. After the last one it returns io.EOF.
func (r *Reader) Next() ([]byte, error) {
	for {
		r.Number++
		size, err := r.readLine()
		if err != nil {
			return nil, err
		}
		if size > MaxBytes {
			return nil, ErrTooLong
		}
		if line := bytes.TrimSpace(r.line); len(line) > 0 {
			return line, nil
		}
	}
}

// readLine reads a line into r.line, keeping at most MaxBytes of it, and returns its full size.
func (r *Reader) readLine() (size int, err error) {
	r.line = r.line[:0]
	for {
		part, err := r.in.ReadSlice('\n')
		size += len(part)
		if size <= MaxBytes {
			r.line = append(r.line, part...)
		}
		switch {
		case errors.Is(err, bufio.ErrBufferFull):
			continue
		case errors.Is(err, io.EOF) && size > 0:
			return size, nil // the last line need not end with a newline
		}
		return size, err
	}
}
