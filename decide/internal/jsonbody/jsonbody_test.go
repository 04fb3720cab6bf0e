package jsonbody

import (
	"slices"
	"strings"
	"testing"
)

func TestDocuments(t *testing.T) {
	for text, want := range map[string][]string{
		"\ufeff \n[1]": {"[1]"},
		"plain {}":     nil,
		"event: a\ndata: {\"a\":1}\n\ndata: [\"cut": {"{\"a\":1}\n", `["cut`},
		": data: {}\ndata: text\n":                  nil,
	} {
		var got []string
		for offset, document := range Documents(text) {
			got = append(got, document)
			if !strings.HasPrefix(text[offset:], document) {
				t.Errorf("%q: %q is not at offset %d", text, document, offset)
			}
		}
		if !slices.Equal(got, want) {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}
