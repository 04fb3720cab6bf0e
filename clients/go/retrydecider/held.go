package retrydecider

import (
	"errors"
	"io"
	"net/http"
	"sync"
	"time"
)

// maxHold bounds the time for which the start of a body is kept from the application.
const maxHold = 10 * time.Second

// A buffer has one byte more than maxBody, which shows that a body is longer.
type buffer [maxBody + 1]byte

var buffers = sync.Pool{New: func() any { return new(buffer) }}

// heldBody is a response's body whose start has been read ahead. The application
// still reads all of it, in order.
type heldBody struct {
	io.ReadCloser
	buffer  *buffer
	start   []byte       // the unread part of buffer
	err     error        // what ended the body, if it has ended
	pending chan readEnd // a read that outlasted maxHold
}

type readEnd struct {
	n   int
	err error
}

// hold takes the place of a response's body.
func hold(response *http.Response) *heldBody {
	h := &heldBody{ReadCloser: response.Body, buffer: buffers.Get().(*buffer)}
	h.start, response.Body = h.buffer[:0], h
	return h
}

func never() bool { return false }

// readUntil reads ahead until enough says so, the body ends or the buffer is full.
func (h *heldBody) readUntil(enough func() bool) {
	for h.wantsMore() && !enough() {
		h.extend(h.readInto(h.space()))
	}
}

// readBriefly is readUntil that also stops after maxHold.
func (h *heldBody) readBriefly(enough func() bool) {
	timer := time.NewTimer(maxHold)
	defer timer.Stop()
	done := make(chan readEnd, 1)
	for !enough() && h.wantsMore() {
		// A Read has no timeout, so it runs on the side. Closing the body ends it.
		go func(space []byte) { done <- h.readInto(space) }(h.space())
		select {
		case end := <-done:
			h.extend(end)
		case <-timer.C:
			h.pending = done
			return
		}
	}
}

func (h *heldBody) wantsMore() bool { return h.err == nil && len(h.space()) > 0 }

func (h *heldBody) space() []byte { return h.start[len(h.start):cap(h.start)] }

func (h *heldBody) readInto(space []byte) (end readEnd) {
	end.n, end.err = h.ReadCloser.Read(space)
	return end
}

func (h *heldBody) extend(end readEnd) { h.start, h.err = h.start[:len(h.start)+end.n], end.err }

// broken returns the error that cut the body short, if one did.
func (h *heldBody) broken() error {
	if errors.Is(h.err, io.EOF) {
		return nil
	}
	return h.err
}

func (h *heldBody) Read(p []byte) (int, error) {
	if len(h.start) == 0 && h.pending != nil {
		h.extend(<-h.pending)
		h.pending = nil
	}
	if len(h.start) > 0 {
		n := copy(p, h.start)
		if h.start = h.start[n:]; len(h.start) == 0 && h.pending == nil {
			buffers.Put(h.buffer)
			h.buffer, h.start = nil, nil
		}
		return n, nil
	}
	if h.err != nil {
		return 0, h.err
	}
	return h.ReadCloser.Read(p)
}
