package safejson

import (
	"encoding/json"
	"strings"
	"testing"
	"unicode/utf8"
)

func TestMarshal(t *testing.T) {
	for text, want := range map[string]string{
		"余额不足 <é>":              `"余额不足 <é>"`,
		"a\u009b2J\u202eb\x7f":  `"a\u009b2J\u202eb\u007f"`,
		"\x1b\u2028\u200b":      `"\u001b\u2028\u200b"`,
		"\\\u0085 \U000e0041 😀": `"\\\u0085 \udb40\udc41 😀"`,
	} {
		if got, err := Marshal(text); err != nil || string(got) != want {
			t.Errorf("%q: got %s, %v; want %s", text, got, err, want)
		}
	}
}

func FuzzMarshalKeepsTheMeaning(f *testing.F) {
	f.Add("a\\\u009b\u202e\U000e0041")
	f.Fuzz(func(t *testing.T, text string) {
		if !utf8.ValidString(text) {
			t.Skip()
		}
		escaped, _ := Marshal(text)
		var got string
		if err := json.Unmarshal(escaped, &got); err != nil || got != text {
			t.Errorf("%s is read as %q, %v", escaped, got, err)
		}
		if strings.ContainsFunc(string(escaped), needsEscape) {
			t.Errorf("%q still has a raw character", escaped)
		}
	})
}
