// Package humanize writes values into messages that a person reads.
package humanize

import (
	"fmt"
	"strings"
	"time"
	"unicode/utf8"
)

// Duration formats milliseconds for a person: 750ms, 8.515s, 2m, 1h30m5s, 12 days.
func Duration(ms int64) string {
	const dayMs = 24 * 60 * 60 * 1000
	if ms >= 10*dayMs {
		return fmt.Sprint((ms+dayMs/2)/dayMs, " days")
	}
	d := time.Duration(ms) * time.Millisecond
	if d >= time.Minute {
		d = d.Round(time.Second)
	}
	return strings.NewReplacer("h0m0s", "h", "m0s", "m").Replace(d.String())
}

// Quote makes a user's text safe and short enough for a one-line message.
func Quote(text string) string {
	const maxRunes = 60
	if utf8.RuneCountInString(text) > maxRunes {
		return fmt.Sprintf("%.*q...", maxRunes, text)
	}
	return fmt.Sprintf("%q", text)
}

// Clip shortens text to about maxBytes, and marks the cut.
func Clip(text string, maxBytes int) string {
	if len(text) <= maxBytes {
		return text
	}
	return strings.ToValidUTF8(text[:maxBytes], "") + "..."
}
