package proxy

import (
	"bytes"
	"errors"
	"io"
	"net/http"
	"slices"

	"golang.org/x/sync/semaphore"
)

// Limits on the request bodies that are held so that they can be sent again, in bytes.
// A request that does not fit is passed on as it arrives, and so is sent only once.
const (
	MaxHeldBody  = 64 << 20
	MaxHeldTotal = 1 << 30
)

// firstChunk is the room that a body of unknown length starts with. It then doubles.
const firstChunk = 4 << 10

// holdBody reads a request's body into memory and sets its GetBody, if it fits the limits.
// It returns what it took from budget, which the caller must release even after an error.
func holdBody(r *http.Request, budget *semaphore.Weighted) (taken int64, err error) {
	if r.ContentLength == 0 || r.ContentLength > MaxHeldBody {
		return 0, nil
	}
	// One byte of room past the end lets the last Read report it.
	room := int64(firstChunk)
	if r.ContentLength > 0 {
		room = r.ContentLength + 1
	}
	var body []byte
	for room > 0 {
		fits := budget.TryAcquire(room)
		if !fits {
			break
		}
		taken += room
		body, err = readMore(r.Body, body, int(room))
		if errors.Is(err, io.EOF) {
			setBody(r, body)
			return taken, nil
		}
		if err != nil {
			return taken, err
		}
		room = min(taken, MaxHeldBody+1-taken)
	}
	r.Body = struct {
		io.Reader
		io.Closer
	}{io.MultiReader(bytes.NewReader(body), r.Body), r.Body}
	return taken, nil
}

// readMore appends count bytes to body. Unlike [io.ReadFull], it tells a clean end from a cut.
func readMore(from io.Reader, body []byte, count int) ([]byte, error) {
	end := len(body) + count
	body = slices.Grow(body, count)
	for len(body) < end {
		n, err := from.Read(body[len(body):end])
		body = body[:len(body)+n]
		if err != nil {
			return body, err
		}
	}
	return body, nil
}

// heldBody reads a body that is in memory. The client looks at its Bytes without copying them.
type heldBody struct{ *bytes.Buffer }

func (heldBody) Close() error { return nil }

func setBody(r *http.Request, body []byte) {
	r.GetBody = func() (io.ReadCloser, error) { return heldBody{bytes.NewBuffer(body)}, nil }
	r.Body, _ = r.GetBody()
	r.ContentLength, r.TransferEncoding = int64(len(body)), nil
}
