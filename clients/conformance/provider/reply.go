package provider

import (
	"cmp"
	"compress/gzip"
	"fmt"
	"io"
	"net/http"
	"regexp"
	"strings"

	"github.com/tidwall/gjson"
)

// Reply is one scripted answer. The zero value is a success whose text is "Hello".
type Reply struct {
	// Error is rate_limit, no_credit, overloaded or auth, in the request's dialect. Status overrides its status.
	Error string `json:"error"`
	// Stream lists steps: open, comment, text, close, error, failedFinish, pause, reset or literal text.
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

// stepName matches what can only be meant as the name of a step.
var stepName = regexp.MustCompile(`^[a-z][a-zA-Z]+$`)

// Validate refuses a misspelled error, fault or step.
func (r Reply) Validate() error {
	_, knownError := chat.errors[r.Error]
	if r.Error != "" && !knownError {
		return fmt.Errorf("unknown error %q", r.Error)
	}
	if r.Fault != "" && !isInterruption(r.Fault) {
		return fmt.Errorf("unknown fault %q", r.Fault)
	}
	for _, step := range r.Stream {
		if stepName.MatchString(step) && chat.steps[step] == "" && !isInterruption(step) {
			return fmt.Errorf("unknown step %q", step)
		}
	}
	return nil
}

func isInterruption(step string) bool { return step == "pause" || step == "reset" }

func (r Reply) resolve(path string, request []byte) response {
	d := dialectOf(path)
	out := response{status: cmp.Or(r.Status, http.StatusOK), headers: http.Header{"Content-Type": {"application/json"}}}
	body := r.Body + string(r.Bytes)
	switch {
	case r.Error != "":
		out.status, body = cmp.Or(r.Status, d.errors[r.Error].status), d.errors[r.Error].body
		if r.Error == "rate_limit" {
			out.headers.Set("Retry-After-Ms", "20")
		}
	case r.Status != 0 || body != "" || r.Stream != nil:
	case gjson.GetBytes(request, "stream").Bool() || strings.Contains(path, "stream"):
		r.Stream = []string{"open", "text", "close"}
	default:
		body = d.success
	}
	out.stream = r.Stream != nil
	if out.stream {
		out.headers.Set("Content-Type", cmp.Or(d.streamType, "text/event-stream; charset=utf-8"))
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
		body = zip
		flush = func() {
			_ = zip.Flush()
			w.(http.Flusher).Flush()
		}
	}
	for _, part := range out.parts {
		if isInterruption(part) {
			s.interrupt(r, part)
			continue
		}
		s.mu.Lock()
		s.sent = append(s.sent, part...)
		s.mu.Unlock()
		_, _ = io.WriteString(body, part) // The client may have left.
		if out.stream {
			flush()
		}
	}
}

// interrupt carries out a pause or a reset. A pause ends in a reset if the client leaves.
func (s *Script) interrupt(r *http.Request, step string) {
	switch step {
	case "pause":
		select {
		case <-s.released:
		case <-r.Context().Done():
			panic(http.ErrAbortHandler)
		}
	case "reset":
		panic(http.ErrAbortHandler)
	}
}
