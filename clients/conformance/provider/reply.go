package provider

import (
	"cmp"
	"compress/gzip"
	"io"
	"net/http"
	"strings"

	"github.com/tidwall/gjson"
)

// Reply is one scripted answer. The zero value is a success whose text is "Hello".
type Reply struct {
	// Error is rate_limit, no_credit, overloaded or auth, in the request's dialect.
	Error string `json:"error"`
	// Stream lists the steps of an SSE stream: open, comment, text, close, error, pause, reset or literal text.
	Stream []string `json:"stream"`
	// Fault is reset or pause, before the response's head.
	Fault   string            `json:"fault"`
	Status  int               `json:"status"`
	Headers map[string]string `json:"headers"`
	Body    string            `json:"body"`
	Bytes   []byte            `json:"bodyBase64"`
	Gzip    bool              `json:"gzip"`
	// Size pads the body with spaces, or repeats each text or comment step, to this many bytes.
	Size int `json:"size"`
}

// response is a reply with the dialect's words filled in.
type response struct {
	status  int
	headers http.Header
	parts   []string // text to send, "pause" or "reset"
	stream  bool
}

func (r Reply) resolve(d *dialect, request []byte) response {
	out := response{status: cmp.Or(r.Status, http.StatusOK), headers: http.Header{"Content-Type": {"application/json"}}}
	body := r.Body + string(r.Bytes)
	switch {
	case r.Error != "":
		out.status, body = d.errors[r.Error].status, d.errors[r.Error].body
		if r.Error == "rate_limit" {
			out.headers.Set("Retry-After-Ms", "20")
		}
	case r.Status != 0 || body != "" || r.Stream != nil:
	case gjson.GetBytes(request, "stream").Bool():
		r.Stream = []string{"open", "text", "close"}
	default:
		body = d.success
	}
	if out.stream = r.Stream != nil; out.stream {
		out.headers.Set("Content-Type", "text/event-stream; charset=utf-8")
		out.parts = d.expand(r.Stream, r.Size)
	} else {
		out.parts = []string{body + strings.Repeat(" ", max(0, r.Size-len(body)))}
	}
	if r.Gzip {
		out.headers.Set("Content-Encoding", "gzip")
	}
	for name, value := range r.Headers {
		out.headers.Set(name, value)
	}
	return out
}

func (s *Script) send(w http.ResponseWriter, r *http.Request, out response) {
	for name, values := range out.headers {
		w.Header()[name] = values
	}
	w.WriteHeader(out.status)
	body, flush := io.Writer(w), w.(http.Flusher).Flush
	if out.headers.Get("Content-Encoding") == "gzip" {
		zip := gzip.NewWriter(w)
		defer func() { _ = zip.Close() }()
		body, flush = zip, func() { _ = zip.Flush(); w.(http.Flusher).Flush() }
	}
	for _, part := range out.parts {
		if s.interrupt(r, part) {
			continue
		}
		s.mu.Lock()
		s.sent = append(s.sent, part...)
		s.mu.Unlock()
		if _, err := io.WriteString(body, part); err == nil && out.stream {
			flush()
		}
	}
}

// interrupt carries out a pause or a reset, and reports whether step was one.
func (s *Script) interrupt(r *http.Request, step string) bool {
	if step == "pause" {
		select {
		case <-s.released:
			return true
		case <-r.Context().Done():
			step = "reset"
		}
	}
	if step == "reset" {
		panic(http.ErrAbortHandler)
	}
	return false
}
