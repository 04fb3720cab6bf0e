package classify

import (
	"slices"
	"strings"

	"github.com/retry-decider/decider/decide/classify/internal/phrase"
)

// scan finds the clues in text, which is the value of the field or header called
// label, if it has one. It reports false if a quotation cut the search short.
func (r *reader) scan(label, text string) bool {
	r.denied, r.aside = stretch{}, stretch{}
	return r.scanner.Scan(label, text, func(m phrase.Match) bool {
		p := &r.book.phrases[m.Pattern]
		if p.clue.id.isMarker() {
			return r.marker(p.clue.id, text, m)
		}
		if r.layer <= r.levels[p.clue.id] || r.denied.holds(m.Start) {
			return true
		}
		level := r.levelOf(p, text, m)
		if r.matches != nil && level > r.levels[p.clue.id] {
			r.matches[p.clue.id] = m
		}
		r.show(p.clue, level)
		if level > weakLevel || !r.inCode { // relays fill the code with words such as upstream_error
			r.layers[p.clue.id] = max(r.layers[p.clue.id], r.layer)
			r.innermost = max(r.innermost, r.layer)
		}
		return true
	})
}

// levelOf says how strongly a match shows its clue.
func (r *reader) levelOf(p *wordingPhrase, text string, m phrase.Match) level {
	if p.weak || m.Loose || r.aside.holds(m.Start) {
		return weakLevel
	}
	if r.inCode {
		return r.layer
	}
	class := exceptionClassAt(text, m.End)
	switch {
	case class == "":
		return r.layer
	case p.inClassName == weakInClassName || slices.Contains(r.book.wrappers, class):
		return weakLevel
	case p.inClassName == generalInClassName:
		return classLevel
	}
	return r.layer
}

// longestClassName is in bytes. A longer run of letters is no class name.
const longestClassName = 64

// exceptionClassAt returns the name, such as RateLimitError, of which text[end-1] is a letter, or "".
func exceptionClassAt(text string, end int) string {
	start := end
	for end < len(text) && end-start < longestClassName && isLetter(text[end]) {
		end++
	}
	stem, found := strings.CutSuffix(text[:end], "Error")
	if !found {
		stem, found = strings.CutSuffix(text[:end], "Exception")
	}
	if !found {
		return ""
	}
	for start > 0 && end-start < longestClassName && isLetter(text[start-1]) {
		start--
	}
	if start >= len(stem) {
		return ""
	}
	return text[start:end]
}

// marker reads what a marker points to, and reports whether to read on.
func (r *reader) marker(marker clueID, text string, m phrase.Match) bool {
	switch marker {
	case quoteMarker:
		return false
	case causeMarker:
		if introducesCause(text, m.End) {
			r.layer++
		}
	case denialMarker:
		if deniesCause(text[m.End:]) {
			r.denied.reach(text, m.End, clauseEnds)
		}
	case asideMarker:
		r.aside.reach(text, m.End, sentenceEnds)
	case asideEndMarker:
		r.aside = stretch{}
	case waitAfter:
		r.waitInProse(text[m.End:])
	case waitBefore:
		r.waitInProse(spanBefore(text[:m.End]))
	default:
		if m.NumberAt >= 0 {
			r.markedNumber(marker, text[m.NumberAt:])
		}
	}
	return true
}

// stretch is a part of a text, as offsets.
type stretch struct{ start, end int }

// The characters that end a stretch. What follows a colon or a semicolon is most often the cause.
const (
	sentenceEnds = ".!?:;\n。！？：；"
	clauseEnds   = sentenceEnds + ",)，）"
)

func (s *stretch) holds(offset int) bool { return offset >= s.start && offset < s.end }

// reach moves the stretch to run from start up to one of ends, unless it holds start already.
func (s *stretch) reach(text string, start int, ends string) {
	if s.holds(start) {
		return
	}
	*s = stretch{start, len(text)}
	if length := strings.IndexAny(text[start:], ends); length >= 0 {
		s.end = start + length
	}
}

// deniesCause tells "not a rate limit" from "must not exceed the limit", by what follows the "not".
// A phrase cannot, since it leaves out articles.
func deniesCause(rest string) bool {
	word, _, _ := strings.Cut(strings.TrimPrefix(rest[:min(len(rest), len(" because "))], " "), " ")
	switch word {
	case "a", "an", "your", "due", "because", "caused", "related", "out":
		return true
	}
	return false
}

// introducesCause tells "cause: timeout" and "caused by" from "may cause errors".
func introducesCause(text string, end int) bool {
	rest := text[end:]
	return strings.HasSuffix(text[:end], " by") || strings.IndexAny(rest[:min(len(rest), len("："))], ":]=：") == 0
}

// markedNumber reads the status, the limit or the requested amount that starts text.
func (r *reader) markedNumber(marker clueID, text string) {
	number, rest := wholeNumber(text)
	if len(rest) > 1 && rest[0] == '.' && isDigit(rest[1]) {
		return // money, or a version
	}
	switch marker {
	case statusMarker:
		r.noteStatus(number)
	case limitMarker:
		r.noteLimit(number)
	case requestedMarker:
		if r.limit > 0 && number > r.limit {
			r.show(r.book.clues[overLimit], r.layer)
		}
	}
}

func (r *reader) noteLimit(limit uint64) {
	r.limit = limit
	if limit == 0 {
		r.show(r.book.clues[zeroLimit], r.layer)
	}
}
