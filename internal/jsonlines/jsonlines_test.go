package jsonlines

import (
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"
)

func TestNext(t *testing.T) {
	for text, want := range map[string]string{
		"":                       "",
		"\ufeffa\r\n\r\n  b":     "1:a 3:b ",
		"\xff\xfea\x00\n\x00":    "1:a ",
		"a\n" + long(+1) + "\nb": "1:a 2:long 3:b ",
		long(0):                  "1:xxxx ",
	} {
		got := ""
		for r := NewReader(strings.NewReader(text)); ; {
			line, err := r.Next()
			if errors.Is(err, io.EOF) {
				break
			} else if errors.Is(err, ErrTooLong) {
				line = []byte("long")
			}
			got += fmt.Sprintf("%d:%.4s ", r.Number, line)
		}
		if got != want {
			t.Errorf("%.20q: got %q, want %q", text, got, want)
		}
	}
}

func long(past int) string { return strings.Repeat("x", MaxBytes+past) }
