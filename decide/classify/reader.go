package classify

import (
	"strings"
	"time"

	"github.com/retry-decider/decider/decide/classify/internal/phrase"
	"github.com/retry-decider/decider/decide/internal/jsonbody"
)

// reader gathers the evidence of one failure at a time. It keeps its memory for the next.
type reader struct {
	book    *rulebook
	scanner *phrase.Scanner
	buffer  []byte // for lowerCase

	levels    []level                 // by clue
	layers    []level                 // by clue: the innermost layer that shows it, however weakly
	shown     []*clue                 // those whose level is not absent
	matches   map[clueID]phrase.Match // what showed each clue; nil except for Explain
	envelopes []*envelope
	sightings []sighting

	reading
}

// reading is the part of a reader that starts at zero for each failure.
type reading struct {
	failure Failure // a copy, so that the caller's can stay on its stack
	now     time.Time
	dated   bool // now has been checked against the Date header

	layer     level  // of the text being read
	innermost level  // the deepest layer in which any wording was found
	inCode    bool   // that text is a code, and not prose
	previous  string // the last message read; Google sends each twice

	denied, aside stretch // of the text being scanned

	provider    *provider // the one that the caller named, if it is known
	status      uint32    // the response's, or the one that its error states
	labelStatus uint32    // from a code such as HTTP_502; counts only if nothing else gives a status
	limit       uint64    // the size of the limit last named; 0 if none
	waits       [waitPlaces]hint

	hasMessage              bool // the body has a message or is HTML, as an error would be
	zeroLimitHeader         bool
	toldToRetry, toldToStop bool
}

func newReader(book *rulebook) *reader {
	return &reader{
		book:    book,
		scanner: phrase.NewScanner(book.index),
		levels:  make([]level, len(book.clues)),
		layers:  make([]level, len(book.clues)),
	}
}

func (r *reader) reset() {
	for _, c := range r.shown {
		r.levels[c.id], r.layers[c.id] = absent, absent
	}
	r.shown, r.envelopes, r.sightings = r.shown[:0], r.envelopes[:0], r.sightings[:0]
	r.reading = reading{}
}

func (r *reader) show(c *clue, at level) {
	if r.levels[c.id] == absent {
		r.shown = append(r.shown, c)
	}
	r.levels[c.id] = max(r.levels[c.id], at)
}

func (r *reader) showFact(id clueID) { r.show(r.book.clues[id], factLevel) }

func (r *reader) showFactIf(id clueID, holds bool) {
	if holds {
		r.showFact(id)
	}
}

func (r *reader) shows(id clueID) bool { return r.levels[id] > absent }

// lowerCase returns text with its ASCII letters in lower case. The result is valid until the next call.
func (r *reader) lowerCase(text string) []byte {
	r.buffer = append(r.buffer[:0], text...)
	for i, c := range r.buffer {
		if c >= 'A' && c <= 'Z' {
			r.buffer[i] = c - 'A' + 'a'
		}
	}
	return r.buffer
}

// read reads every part of a failure, and returns the wait that it names.
func (r *reader) read(f *Failure, now time.Time) hint {
	r.failure, r.now, r.status = *f, now, f.Status
	if f.Provider != "" {
		r.provider = r.book.providers.selectedBy(f.Provider)
		r.showFactIf(providerQuotaIsRate, r.provider != nil && r.provider.quotaIsRate)
	}
	r.layer = outermostText
	r.headers()
	r.layer = outermostBody
	r.body(strings.TrimSpace(strings.TrimPrefix(f.Body, "\ufeff")))
	if f.Error != "" {
		r.showFact(hasErrorText)
		r.layer = outermostText
		r.causeChain(f.Error)
	}
	if r.status < 400 && r.labelStatus != 0 {
		r.status = r.labelStatus
	}
	for _, c := range r.book.ofStatus[min(r.status, maxStatus)] {
		r.show(c, factLevel)
	}
	wait := r.hint()
	// Gateways fill a limit that they do not know with 0, so a wait that the server asks for counts for more.
	if r.zeroLimitHeader && (wait.ms == 0 || wait.source == resetHeaderSource) {
		r.show(r.book.clues[zeroLimit], outermostBody)
	}
	return wait
}

func (r *reader) succeeded() bool { return r.failure.Status/100 == 2 }

func (r *reader) body(text string) {
	switch {
	case text == "{}", text == "[]", text == "null", hasNoEvents(text):
		r.showFact(blankBody)
	case r.succeeded():
		r.success(text)
		r.showFactIf(plainSuccess, r.shows(hasOutput) || !r.hasMessage)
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
		r.showFact(errorInSuccess)
		r.text(event, 0)
		text = before
	}
	if isHTML(text) {
		r.hasMessage = true
		r.prose(htmlTitle(text))
		return
	}
	for _, doc := range jsonbody.Documents(text) {
		for doc != "" && (doc[0] == '{' || doc[0] == '[') { // JSON lines hold several
			doc = strings.TrimSpace(r.document(doc, r.topOfDocument(0, false)))
		}
	}
}

// cutErrorEvent splits an event stream at its error event, whose data need not be JSON.
func cutErrorEvent(text string) (before, event string, found bool) {
	for rest := text; rest != "" && text[0] != '{'; {
		line, after, _ := strings.Cut(rest, "\n")
		name, isEvent := strings.CutPrefix(line, "event:")
		if (isEvent && strings.TrimSpace(name) == "error") || strings.HasPrefix(line, "error: {") {
			return text[:len(text)-len(rest)], rest, true
		}
		rest = after
	}
	return text, "", false
}

// noteStatus takes a status that the error states. It takes the place of a missing one,
// and a throttle or an outage upstream says more than a relay's own status.
func (r *reader) noteStatus(number uint64) {
	isStatus := (number >= 400 && number <= 431) || (number >= 498 && number <= 530) // 443 is a port
	if !isStatus || uint32(number) == r.status {
		return
	}
	status := uint32(number)
	isOutage := status == 502 || status == 503 || status == 504 || status == 529
	isRelayed := r.status == 400 || r.status == 424 || r.status == 500
	switch {
	case r.status < 400, isRelayed && isOutage, status == 429 && (isRelayed || r.status == 502 || r.status == 503):
		r.status = status
	default:
		for _, c := range r.book.ofStated[status] {
			r.show(c, factLevel)
		}
	}
}
