package classify

import (
	"slices"
	"strings"

	"github.com/retry-decider/decider/decide/classify/internal/phrase"
)

// causeChain reads each link of an error's text as a layer inside the one before. The clients
// join links with "; caused by ", or start a line with it.
func (r *reader) causeChain(text string) {
	const joint = "caused by "
	start, end := 0, 0
	for part := range strings.SplitAfterSeq(text, joint) {
		end += len(part)
		if strings.HasSuffix(part, "; "+joint) || strings.HasSuffix(part, "\n"+joint) {
			r.text(text[start:end-len(joint)], 0)
			r.layer++
			start = end
		}
	}
	r.text(text[start:], 0)
}

// text reads what an error says: prose, with any JSON or Python dicts in it.
func (r *reader) text(text string, depth int) {
	layer := r.layer
	switch {
	case isHTML(text):
		r.html(text)
	case depth == 0 && isWholeObject(text): // the usual body, which needs no search for its end
		r.members(text, r.topOfDocument(0, true))
	default:
		r.leadingCode(text)
		r.proseWithObjects(text, depth)
	}
	r.layer = layer
}

func isWholeObject(text string) bool {
	return strings.HasPrefix(text, "{") && strings.HasSuffix(text, "}") && !strings.HasPrefix(text, "{'")
}

// leadingCode reads a status that starts a text, as when an SDK flattens a response
// into "429 Too Many Requests", or a provider's code that is all of a plain body.
func (r *reader) leadingCode(text string) {
	status, rest := wholeNumber(text)
	if len(text)-len(rest) == len("429") {
		beforeBody := rest == "" || rest[0] == ':' || strings.HasPrefix(rest, " {")
		if beforeBody || (rest[0] == ' ' && r.status < 400) {
			r.noteStatus(status)
		}
	}
	if text == "" || !isDigit(text[len(text)-1]) {
		return
	}
	words, number, _ := strings.Cut(text, ": ")
	if f := r.book.providers.texts[words]; f != nil {
		r.noteField(f, number)
	}
}

// proseWithObjects reads each object in a text as a layer inside the prose around it.
func (r *reader) proseWithObjects(text string, depth int) {
	converted := false
	for text != "" && depth < maxDepth {
		start, quote := findObject(text)
		if !r.prose(text[:start]) || start == len(text) {
			return
		}
		text = text[start:]
		if quote == '\'' && !converted {
			text, converted = fromPython(text), true
		}
		r.layer++
		text = r.document(text, r.topOfDocument(depth+1, true))
		r.layer--
	}
}

// findObject returns where the first object starts, or len(text), and the quote of its first key.
func findObject(text string) (start int, quote byte) {
	for rest := text; ; {
		_, after, found := strings.Cut(rest, "{")
		if !found {
			return len(text), 0
		}
		rest = strings.TrimLeft(after, " \t\r\n")
		if rest != "" && (rest[0] == '"' || rest[0] == '\'') {
			return len(text) - len(after) - 1, rest[0]
		}
	}
}

// prose reads sentences. It reports false if they go on to quote the request or
// the model. It skips stack frames, whose function names say nothing of the error.
func (r *reader) prose(text string) bool {
	if !strings.Contains(text, "\n") {
		return r.scan("", text)
	}
	inTraceback := false
	for line := range strings.Lines(text) {
		words := strings.TrimLeft(line, " \t")
		indented := len(words) < len(line)
		inTraceback = indented && (inTraceback || strings.HasPrefix(words, `File "`))
		isFrame := inTraceback || (indented && strings.HasPrefix(words, "at "))
		if !isFrame && !r.scan("", words) {
			return false
		}
	}
	return true
}

// scan finds the clues in text, which is the value of the field or header called
// label, if it has one. It reports false if a quotation cut the search short.
func (r *reader) scan(label, text string) bool {
	return r.scanner.Scan(label, text, func(m phrase.Match) bool {
		p := &r.book.phrases[m.Pattern]
		if p.clue.id.isMarker() {
			return r.marker(p.clue.id, text, m)
		}
		if r.layer <= r.levels[p.clue.id] {
			return true
		}
		level := r.levelOf(p, text, m)
		if r.matches != nil && level > r.levels[p.clue.id] {
			r.matches[p.clue.id] = m
		}
		r.show(p.clue, level)
		return true
	})
}

// levelOf says how strongly a match shows its clue.
func (r *reader) levelOf(p *wordingPhrase, text string, m phrase.Match) level {
	if p.weak || m.Loose {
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

// longestNumber is in bytes, and keeps a number within 64 bits.
const longestNumber = 18

// wholeNumber reads the number that starts text, such as 30,000.
func wholeNumber(text string) (n uint64, rest string) {
	i := 0
	for ; i < min(len(text), longestNumber); i++ {
		if isDigit(text[i]) {
			n = n*10 + uint64(text[i]-'0')
			continue
		}
		separatesThousands := text[i] == ',' && i > 0 && i+3 < len(text) && isDigit(text[i+1]) && isDigit(text[i+3])
		if !separatesThousands {
			break
		}
	}
	return n, text[i:]
}

func isDigit(c byte) bool  { return c >= '0' && c <= '9' }
func isLetter(c byte) bool { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') }
