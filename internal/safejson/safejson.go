// Package safejson makes JSON safe to print. Encoders escape only the ASCII control
// characters, so a provider's text could still move a terminal's cursor with U+009B,
// or reverse a line with U+202E.
package safejson

import (
	"bytes"
	"encoding/json"
	"fmt"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"
)

// del is the first character that an encoder leaves raw and a terminal may act on.
const del = 0x7f

// Escape rewrites the control and invisible formatting characters in a JSON text as
// \u escapes. The text means the same afterwards. If it has none, it is returned as it is.
func Escape(text []byte) []byte {
	var escaped []byte
	for {
		i := bytes.IndexFunc(text, needsEscape)
		if i < 0 && escaped == nil {
			return text
		}
		if i < 0 {
			return append(escaped, text...)
		}
		char, size := utf8.DecodeRune(text[i:])
		escaped = append(escaped, text[:i]...)
		for _, unit := range utf16.AppendRune(nil, char) {
			escaped = fmt.Appendf(escaped, `\u%04x`, unit)
		}
		text = text[i+size:]
	}
}

func needsEscape(char rune) bool {
	return char >= del && unicode.In(char, unicode.Cc, unicode.Cf, unicode.Zl, unicode.Zp)
}

// Marshal is [json.Marshal] followed by [Escape]. It leaves <, > and & as they are.
func Marshal(value any) ([]byte, error) {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(value); err != nil {
		return nil, err
	}
	return Escape(bytes.TrimSuffix(out.Bytes(), []byte("\n"))), nil
}
