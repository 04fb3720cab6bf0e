package retrydecider

import (
	"errors"
	"io"
	"net/http"
	"slices"
	"time"
)

// maxHold bounds the time for which the start of a body is kept from the application.
const maxHold = 10 * time.Second

// heldBody is a response's body whose start has been read ahead. The application
// still reads all of it, in order.
type heldBody struct {
	io.ReadCloser
	start   []byte
	err     error        // what ended the body, if it has ended
	pending chan readEnd // a read that outlasted maxHold
}

type readEnd struct {
	n   int
	err error
}

// hold reads ahead until enough says so, the body ends, more than maxBody bytes
// have come or maxHold has passed.
func hold(response *http.Response, enough func(start []byte) bool) *heldBody {
	h := &heldBody{ReadCloser: response.Body}
	response.Body = h
	timer := time.NewTimer(maxHold)
	defer timer.Stop()
	done := make(chan readEnd, 1)
	for h.err == nil && len(h.start) <= maxBody {
		h.start = slices.Grow(h.start, 4<<10)
		// A Read has no timeout, so it runs on the side. Closing the body ends it.
		go func(space []byte) {
			n, err := h.ReadCloser.Read(space)
			done <- readEnd{n, err}
		}(h.start[len(h.start):cap(h.start)])
		select {
		case end := <-done:
			h.extend(end)
		case <-timer.C:
			h.pending = done
			return h
		}
		if enough(h.start) {
			break
		}
	}
	return h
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
		h.start = h.start[n:]
		return n, nil
	}
	if h.err != nil {
		return 0, h.err
	}
	return h.ReadCloser.Read(p)
}
