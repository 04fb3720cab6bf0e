// Package searchtext prepares the texts that a policy's errorRegex searches.
package searchtext

import (
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/retry-decider/decider/decide/internal/jsonbody"
)

// Append adds text to texts, raw and, if that differs, with JSON escapes decoded.
// A request echoed in it is left out of both.
func Append(texts []string, text string) []string {
	if text == "" {
		return texts
	}
	raw := withoutEcho(text)
	if !strings.Contains(raw, `\`) {
		return append(texts, raw)
	}
	// Decoding reveals any JSON inside a string. If that has an echo of its own,
	// the raw text has it too, and must not be searched.
	decoded := decodeEscapes(raw)
	if inner := withoutEcho(decoded); len(inner) < len(decoded) {
		return append(texts, inner)
	}
	return append(texts, raw, decoded)
}

// withoutEcho cuts out the value of each key that echoes the request. It looks
// for such keys without parsing, so it serves for events, cut JSON and an SDK's message alike.
func withoutEcho(text string) string {
	var kept strings.Builder
	from, i := 0, 0
	for {
		colon := strings.IndexByte(text[i:], ':')
		if colon < 0 {
			break
		}
		before := text[i : i+colon]
		i += colon + 1
		if jsonbody.IsEcho(lastQuoted(before)) {
			kept.WriteString(text[from:i])
			i += valueLength(text[i:])
			from = i
		}
	}
	if from == 0 {
		return text
	}
	kept.WriteString(text[from:])
	return kept.String()
}

// lastQuoted returns the quoted word that s ends with, or "". Python prints keys in single quotes.
func lastQuoted(s string) string {
	s = strings.TrimRight(s, " \t\r\n")
	if s == "" || !isQuote(s[len(s)-1]) {
		return ""
	}
	return s[strings.LastIndexByte(s[:len(s)-1], s[len(s)-1])+1 : len(s)-1]
}

func isQuote(c byte) bool { return c == '"' || c == '\'' }

// valueLength measures the string, list or object that s starts with: all of s
// if that is cut short, and 0 if s starts with anything else.
func valueLength(s string) int {
	var quote byte
	depth := 0
	for i := 0; i < len(s); i++ {
		switch c := s[i]; {
		case quote != 0 && c == '\\':
			i++
			continue
		case quote != 0:
			if c == quote {
				quote = 0
			}
		case isQuote(c):
			quote = c
		case c == '{' || c == '[':
			depth++
		case c <= ' ':
			continue
		case depth == 0:
			return 0
		case c == '}' || c == ']':
			depth--
		}
		if quote == 0 && depth == 0 {
			return i + 1
		}
	}
	return len(s)
}

// decodeEscapes decodes JSON's escapes wherever they stand, and keeps any other backslash.
func decodeEscapes(text string) string {
	out := make([]byte, 0, len(text))
	for {
		plain, rest, found := strings.Cut(text, `\`)
		out = append(out, plain...)
		if !found {
			return string(out)
		}
		c, length := escaped(rest)
		out, text = utf8.AppendRune(out, c), rest[length:]
	}
}

// escaped reads what follows a backslash.
func escaped(s string) (c rune, length int) {
	if s != "" {
		if i := strings.IndexByte(`"\/bfnrt`, s[0]); i >= 0 {
			return rune("\"\\/\b\f\n\r\t"[i]), 1
		}
	}
	high, ok := codeUnit(s)
	if !ok {
		return '\\', 0
	}
	if rest, more := strings.CutPrefix(s[5:], `\`); more && utf16.IsSurrogate(high) {
		if low, ok := codeUnit(rest); ok {
			return utf16.DecodeRune(high, low), 11
		}
	}
	return high, 5
}

func codeUnit(s string) (rune, bool) {
	if len(s) < 5 || s[0] != 'u' {
		return 0, false
	}
	unit, err := strconv.ParseUint(s[1:5], 16, 16)
	return rune(unit), err == nil
}
