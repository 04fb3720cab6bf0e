package classify

import (
	"strings"
	"time"

	"github.com/retry-decider/decider/decide/internal/jsonbody"
)

// reader gathers the facts of one failure.
type reader struct {
	book    *rulebook
	failure Failure // a copy, so that the caller's can stay on its stack
	now     time.Time
	dated   bool // now has been checked against the Date header

	signs   signSet
	phrases map[sign]string // the first phrase that showed each sign; only for Evidence
	status  uint32          // the response's, or the one that its error states
	coarse  *rule           // what the caller's own code for the error stands for
	// coarseStatus is from a code such as HTTP_502, and counts only if nothing else gives a status.
	coarseStatus uint32
	limit        uint64 // the size of the limit last named; 0 if none
	previous     string // the last message read; Google sends each twice
	waits        [waitPlaces]hint
}

// gather reads every part of the failure, and returns the wait that it names.
func (r *reader) gather() hint {
	f := &r.failure
	r.status = f.Status
	r.headers()
	r.body(strings.TrimSpace(strings.TrimPrefix(f.Body, "\ufeff")))
	if f.Error != "" {
		r.signs.add(hasErrorText)
		r.text(f.Error, 0)
	}
	if f.Provider != "" {
		r.labeled("provider", f.Provider)
	}
	if r.status < 400 && r.coarseStatus != 0 {
		r.status = r.coarseStatus
	}
	r.signs.addAll(&r.book.ofStatus[min(r.status, maxStatus)])
	return r.hint()
}

func (r *reader) succeeded() bool { return r.failure.Status/100 == 2 }

func (r *reader) body(text string) {
	switch {
	case text == "{}", text == "[]", text == "null", hasNoEvents(text):
		r.signs.add(blankBody)
	case r.succeeded():
		r.success(text)
	default:
		r.text(text, 0)
	}
}

// hasNoEvents reports whether text holds no more than a stream's keep-alive comments and its end.
func hasNoEvents(text string) bool {
	for text != "" && text[0] == ':' {
		_, rest, _ := strings.Cut(text, "\n")
		text = strings.TrimLeft(rest, "\r\n")
	}
	return text == "" || text == "data: [DONE]"
}

// success reads the body of a 2xx. It may be a model's answer, so only what is
// marked as an error counts.
func (r *reader) success(text string) {
	if before, event, found := cutErrorEvent(text); found {
		r.signs.add(errorInSuccess)
		r.text(event, 0)
		text = before
	}
	if isPage(text) {
		r.prose(pageTitle(text))
		return
	}
	for _, doc := range jsonbody.Documents(text) {
		for doc != "" && (doc[0] == '{' || doc[0] == '[') { // JSON lines hold several
			doc = strings.TrimSpace(r.document(doc, place{}))
		}
	}
}

// cutErrorEvent splits an event stream at its error event, whose data need not be JSON.
func cutErrorEvent(text string) (before, event string, found bool) {
	for rest := text; rest != "" && text[0] != '{'; {
		line, after, _ := strings.Cut(rest, "\n")
		name, isEvent := strings.CutPrefix(line, "event:")
		if isEvent && strings.TrimSpace(name) == "error" || strings.HasPrefix(line, "error: {") {
			return text[:len(text)-len(rest)], rest, true
		}
		rest = after
	}
	return text, "", false
}

// noteStatus takes a status that the error states. It stands in for a missing one,
// and a throttle or an outage upstream says more than a relay's 400 or 500.
func (r *reader) noteStatus(status uint64) {
	switch {
	case status < 400, status > 431 && status < 498, status > 530: // 443 is a port
	case r.status < 400,
		(r.status == 400 || r.status == 500) && (status == 429 || status >= 502 && status <= 504 || status == 529):
		r.status = uint32(status)
	}
}
