package classify

import "strings"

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
	digits := strings.TrimPrefix(text, "[")
	status, rest := wholeNumber(digits)
	if len(digits)-len(rest) == len("429") {
		beforeBody := rest == "" || rest[0] == ':' || rest[0] == ']' || strings.HasPrefix(rest, " {")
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
	unescaped, converted := false, false // each is done once, so that time stays linear
	for text != "" && depth < maxDepth {
		start, quote := findObject(text)
		before := text[:start]
		if !r.prose(before) || start == len(text) {
			return
		}
		r.noteStatus(trailingStatus(before))
		text = text[start:]
		if (quote == '\\' || startsBytes(before)) && !unescaped {
			text, unescaped = unescape(text), true
			continue
		}
		if quote == '\'' && !converted {
			text, converted = fromPython(text), true
		}
		r.layer++
		text = r.document(text, r.topOfDocument(depth+1, true))
		r.layer--
	}
}

// findObject returns where the first object starts, or len(text), and the quote of its first key.
// The quote is a backslash if the object stands escaped inside a string.
func findObject(text string) (start int, quote byte) {
	for rest := text; ; {
		_, after, found := strings.Cut(rest, "{")
		if !found {
			return len(text), 0
		}
		rest = strings.TrimLeft(after, " \t\r\n")
		if rest != "" && (rest[0] == '"' || rest[0] == '\'' || isEscapedKey(rest)) {
			return len(text) - len(after) - 1, rest[0]
		}
	}
}

// startsBytes reports whether text ends where Python starts to print a body that it holds as bytes.
func startsBytes(text string) bool { return strings.HasSuffix(strings.TrimSuffix(text, "["), "b'") }

func isEscapedKey(text string) bool {
	return len(text) > 1 && text[0] == '\\' && strings.IndexByte(`"'n`, text[1]) >= 0
}

// trailingStatus returns the three digits with which a program introduces a body, as in "POST /chat: 400 ", or 0.
func trailingStatus(text string) uint64 {
	text = strings.TrimRight(text, " :-)]")
	digits := text[strings.LastIndexAny(text, " ([")+1:]
	if status, rest := wholeNumber(digits); len(digits) == len("400") && rest == "" {
		return status
	}
	return 0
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
