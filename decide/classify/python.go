package classify

import (
	"strconv"
	"strings"
	"unicode/utf8"
)

// unescape undoes the escapes of a string that was printed as a literal, as Python's repr,
// Go's %q and Rust's Debug print one. Python spells each byte beyond ASCII as \xe4.
func unescape(text string) string {
	out := make([]byte, 0, len(text))
	for {
		plain, rest, _ := strings.Cut(text, `\`)
		out = append(out, plain...)
		if rest == "" {
			return string(out)
		}
		char, isWide, tail, err := strconv.UnquoteChar(text[len(plain):], 0)
		switch {
		case err != nil: // a quote, or an escape that Go lacks
			out, text = append(out, rest[0]), rest[1:]
		case isWide:
			out, text = utf8.AppendRune(out, char), tail
		default:
			out, text = append(out, byte(char)), tail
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
		case quote == 0 && c == 'b' && strings.HasPrefix(text[i+1:], "'"): // the prefix of bytes
		case quote == 0:
			out = append(out, c)
		case c == quote:
			quote, out = 0, append(out, '"')
		case c == '"':
			out = append(out, `\"`...)
		case c == '\\' && i+1 < len(text):
			i++
			if strings.IndexByte(`\"nrtu`, text[i]) >= 0 {
				out = append(out, c)
			}
			out = append(out, text[i])
		default:
			out = append(out, c)
		}
	}
	return string(out)
}
