package classify

import (
	"strings"

	"github.com/retry-decider/decider/decide/classify/internal/phrase"
)

// text reads what an error says: prose, with any JSON or Python dicts in it.
func (r *reader) text(text string, depth int) {
	if isPage(text) {
		r.page(text)
		return
	}
	if status, rest := wholeNumber(text); r.status < 400 && len(text)-len(rest) == 3 && (rest == "" || rest[0] == ' ' || rest[0] == ':') {
		r.noteStatus(status) // as SDKs flatten a response: "429 Too Many Requests"
	}
	if depth == 0 && strings.HasPrefix(text, "{") && strings.HasSuffix(text, "}") && !strings.HasPrefix(text, "{'") {
		r.members(text, place{inError: true}) // the usual body, which needs no search for its end
		return
	}
	for converted := false; text != "" && depth < maxDepth; {
		start, quote := findObject(text)
		if !r.prose(text[:start]) || start == len(text) {
			return
		}
		if text = text[start:]; quote == '\'' && !converted {
			text, converted = fromPython(text), true
		}
		text = r.document(text, place{depth: depth + 1, inError: true})
	}
}

// findObject returns where the first object starts, or len(text), and the quote of its first key.
func findObject(text string) (start int, quote byte) {
	for rest := text; ; {
		_, after, found := strings.Cut(rest, "{")
		if !found {
			return len(text), 0
		}
		if rest = strings.TrimLeft(after, " \t\r\n"); rest != "" && (rest[0] == '"' || rest[0] == '\'') {
			return len(text) - len(after) - 1, rest[0]
		}
	}
}

// fromPython respells the dict that starts text, as Python prints it, as JSON.
func fromPython(text string) string {
	out := make([]byte, 0, len(text)+16)
	var quote byte // of the string that is open
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case quote == 0 && (c == '\'' || c == '"'):
			quote, out = c, append(out, '"')
		case quote == 0 && c == '(':
			out = append(out, '[')
		case quote == 0 && c == ')':
			out = append(out, ']')
		case quote == 0 && (c == 'N' || c == 'T' || c == 'F'): // None, True, False
			out = append(out, c|0x20)
		case quote == 0:
			out = append(out, c)
		case c == quote:
			quote, out = 0, append(out, '"')
		case c == '"':
			out = append(out, `\"`...)
		case c == '\\' && i+1 < len(text):
			if i++; strings.IndexByte(`\"nrtu`, text[i]) >= 0 {
				out = append(out, c)
			}
			out = append(out, text[i])
		default:
			out = append(out, c)
		}
	}
	return string(out)
}

// prose reads sentences. It reports false if they go on to quote the request or
// the model. It skips stack frames, whose function names say nothing of the error.
func (r *reader) prose(text string) bool {
	if !strings.Contains(text, "\n") {
		return r.labeled("", text)
	}
	inTraceback := false
	for line := range strings.Lines(text) {
		code := strings.TrimLeft(line, " \t")
		indented := len(code) < len(line)
		inTraceback = indented && (inTraceback || strings.HasPrefix(code, `File "`))
		if isFrame := inTraceback || indented && strings.HasPrefix(code, "at "); !isFrame && !r.labeled("", code) {
			return false
		}
	}
	return true
}

// labeled finds the signs in text, which is the value of the field or header
// called label. It reports false if a quotation cut the search short.
func (r *reader) labeled(label, text string) bool {
	return r.book.index.Scan(label, text, func(tag int, p phrase.Phrase, end int) bool {
		s := sign(tag)
		if r.phrases != nil && !r.signs.has(s) {
			r.phrases[s] = r.book.index.Spell(p)
		}
		r.signs.add(s)
		return s < waitCue || s >= knownSigns || r.cue(s, text, end)
	})
}

// cue reads what a cue that ends at text[end] points to, and reports whether to read on.
func (r *reader) cue(cue sign, text string, end int) bool {
	switch cue {
	case waitCue:
		r.waitInProse(text[end:])
		return true
	case waitEndCue:
		r.waitInProse(spanBefore(text[:end]))
		return true
	}
	start := end
	for start > 0 && isDigit(text[start-1]) {
		start--
	}
	number, rest := wholeNumber(text[start:])
	if len(rest) > 1 && rest[0] == '.' && isDigit(rest[1]) {
		return true // money, or a version
	}
	switch cue {
	case statusCue:
		r.noteStatus(number)
	case limitCue:
		r.limit = number
		r.signs.addIf(zeroLimit, number == 0)
	case requestedCue:
		r.signs.addIf(overLimit, r.limit > 0 && number > r.limit)
	}
	return cue != quoteCue
}

// wholeNumber reads the number that starts text, such as 30,000. It stops at 18 characters.
func wholeNumber(text string) (n uint64, rest string) {
	i := 0
	for ; i < min(len(text), 18); i++ {
		if isDigit(text[i]) {
			n = n*10 + uint64(text[i]-'0')
		} else if text[i] != ',' || i == 0 || i+3 >= len(text) || !isDigit(text[i+1]) || !isDigit(text[i+3]) {
			break
		}
	}
	return n, text[i:]
}

func isDigit(c byte) bool { return c-'0' <= 9 }

func isPage(text string) bool {
	return hasPrefixFold(text, "<!doctype") || hasPrefixFold(text, "<html")
}

func hasPrefixFold(text, lower string) bool {
	return len(text) >= len(lower) && text[0]|0x20 == lower[0]|0x20 && strings.EqualFold(text[:len(lower)], lower)
}

// page reads the words that a gateway's HTML page shows.
func (r *reader) page(html string) {
	for html != "" {
		tag, rest, _ := strings.Cut(html, ">")
		end := "<"
		if hasPrefixFold(tag, "script") || hasPrefixFold(tag, "style") {
			end = "</s"
		}
		var words string
		if words, html, _ = strings.Cut(rest, end); end == "<" {
			r.labeled("", words)
		}
	}
}

func pageTitle(html string) string {
	_, title, _ := strings.Cut(html, "<title>")
	title, _, _ = strings.Cut(title, "<")
	return title
}
