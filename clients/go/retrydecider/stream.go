package retrydecider

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
)

// ErrStreamCut is what reading an SSE stream of a known dialect gives, in place
// of io.EOF, if the stream ends before its final event.
var ErrStreamCut = fmt.Errorf("stream ended before its final event: %w", io.ErrUnexpectedEOF)

// inspectStream holds back the opening events of an SSE stream, and returns the
// failure if an error or the end comes before any output.
func inspectStream(request *http.Request, response *http.Response) *Failure {
	var last event
	var known bool
	var scanned int
	body := hold(response)
	body.readBriefly(func() bool {
		for last.kind == opening && mayBeSSE(body.start) {
			text, complete := nextEvent(body.start[scanned:])
			if !complete {
				return false
			}
			scanned += len(text)
			last = parseEvent(text)
			known = known || last.known
		}
		return true
	})
	if !mayBeSSE(body.start) {
		return inspectJSON(response) // some gateways keep the content type for a plain answer
	}
	if last.kind == opening && errors.Is(body.err, io.EOF) {
		last = parseLastEvent(body.start[scanned:])
		// With no event to show the dialect, the path does.
		path := request.URL.Path
		known = known || strings.HasSuffix(path, "/completions") || strings.HasSuffix(path, "/responses") || strings.HasSuffix(path, "/v1/messages")
		if last.kind == opening && known {
			body.err = ErrStreamCut
		}
	}
	switch {
	case last.kind == failed:
		return failedResponse(response, []byte(last.data), nil)
	case last.kind == opening && body.broken() != nil:
		return failedResponse(response, nil, body.err)
	case last.kind == opening, last.kind == output && known:
		response.Body = &watchedBody{ReadCloser: body, known: known}
	}
	if inner := innerOf(request.Context()); inner != nil {
		inner.streamed.Store(true)
	}
	return nil
}

// tailSize is how much of a stream is searched for the final event, which usage
// figures and comments may follow.
const tailSize = 8 << 10

// watchedBody turns the clean end of an unfinished stream into [ErrStreamCut].
// It parses nothing until then, so a long stream costs only a copy.
type watchedBody struct {
	io.ReadCloser
	known  bool   // an opening event showed the dialect
	tail   []byte // whole events, reaching back at least tailSize bytes
	trimAt int
}

func (w *watchedBody) Read(p []byte) (int, error) {
	n, err := w.ReadCloser.Read(p)
	if len(w.tail) > max(w.trimAt, 2*tailSize) {
		w.trim()
	}
	w.tail = append(w.tail, p[:n]...)
	if errors.Is(err, io.EOF) && w.cut() {
		return n, ErrStreamCut
	}
	return n, err
}

func (w *watchedBody) trim() {
	old := w.tail[:len(w.tail)-tailSize]
	for end := len(old); end > 0; {
		end = bytes.LastIndexByte(old[:end], '\n')
		if end >= 0 && blank(w.tail[end+1:]) {
			w.tail = w.tail[:copy(w.tail, w.tail[end+1:])]
			break
		}
	}
	w.trimAt = 2 * len(w.tail) // so that one huge event is not searched at every read
}

func (w *watchedBody) cut() bool {
	var events [][]byte
	for rest := w.tail; len(rest) > 0; {
		text, _ := nextEvent(rest)
		events, rest = append(events, text), rest[len(text):]
	}
	known := w.known
	for _, text := range slices.Backward(events) {
		e := parseLastEvent(text)
		if e.kind == final || e.kind == failed {
			return false
		}
		if e.kind == output && e.known {
			return true // any finish reason before it was another choice's
		}
		known = known || e.known
	}
	return known
}
