package textout

import (
	"fmt"
	"strings"

	"golang.org/x/text/language"
	"golang.org/x/text/message"
)

var english = message.NewPrinter(language.English)

// Number writes a count with commas.
func Number[N int | int64](n N) string { return english.Sprint(n) }

// Count writes "1 line" or "2,000 lines".
func Count[N int | int64](n N, noun string) string {
	if n != 1 {
		if stem, ok := strings.CutSuffix(noun, "y"); ok {
			noun = stem + "ie"
		}
		noun += "s"
	}
	return Number(n) + " " + noun
}

// Percent writes a share to one decimal, never rounding to none or all of the whole.
func Percent(part, whole int64) string {
	if whole == 0 {
		return "-"
	}
	share := 100 * float64(part) / float64(whole)
	switch {
	case part > 0 && share < 0.1:
		return "<0.1%"
	case part < whole && share > 99.9:
		return ">99.9%"
	}
	return fmt.Sprintf("%.1f%%", share)
}

// Status writes an HTTP status, of which 0 means that there was no response.
func Status(status uint32) string {
	if status == 0 {
		return "none"
	}
	return fmt.Sprint(status)
}
