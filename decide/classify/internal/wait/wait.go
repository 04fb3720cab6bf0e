// Package wait reads the ways in which servers write a wait: a span such as
// "7m12s" or "15 hours 23 minutes", or a point in time. Every function returns
// zero or less for text that names no wait.
package wait

import (
	"math"
	"strconv"
	"strings"
	"time"
)

const (
	day = 24 * time.Hour
	// longest is where spans saturate. It is far above any that [Millis] can return.
	longest = 100 * 365 * day
	// A bare number from here on is a Unix time in 2001 or later, in seconds or milliseconds.
	firstEpochSecond, firstEpochMilli = 1e9, 1e12
)

// Millis rounds a wait up to whole milliseconds, and saturates.
func Millis(d time.Duration) uint32 {
	d = min(max(d, 0), math.MaxUint32*time.Millisecond)
	return uint32((d + time.Millisecond - 1) / time.Millisecond)
}

// Value reads a whole header or field: a number of the given unit, a span, or a
// point in time. now is called only for the last.
func Value(text string, unit time.Duration, now func() time.Time) time.Duration {
	text = strings.TrimSpace(text)
	if n, rest := number(text); rest == "" {
		return scale(n, unit)
	}
	if d, rest := Span(text); rest == "" {
		return d
	}
	if at, ok := Instant(text); ok {
		return at.Sub(now())
	}
	// A header that was sent twice arrives joined by a comma.
	if first, _, found := strings.Cut(text, ", "); found {
		return Value(first, unit, now)
	}
	return 0
}

// Reset reads the time at which a limit resets. It is [Value] in seconds, except
// that a large number is a Unix time.
func Reset(text string, now func() time.Time) time.Duration {
	n, rest := number(strings.TrimSpace(text))
	if rest != "" || n < firstEpochSecond {
		return Value(text, time.Second, now)
	}
	if n < firstEpochMilli {
		n *= 1000
	}
	return time.UnixMilli(int64(min(n, 1<<53))).Sub(now())
}

// Span reads the span at the start of text, and returns what follows it.
func Span(text string) (total time.Duration, rest string) {
	if d, rest, ok := clockSpan(text); ok {
		return d, rest
	}
	rest = text
	// Units must shrink, which ends "in 5s, 3 hours of quota remain" in time.
	for last := longest; ; {
		n, after := number(text)
		if len(after) == len(text) {
			return total, rest
		}
		size, after := unit(strings.TrimPrefix(after, " "))
		if size == 0 || size >= last {
			return total, rest
		}
		total, last, rest = min(total+scale(n, size), longest), size, after
		text = strings.TrimPrefix(strings.TrimLeft(after, ", "), "and ")
	}
}

// clockSpan reads .NET's [days.]hh:mm:ss.
func clockSpan(text string) (d time.Duration, rest string, ok bool) {
	const layout = "15:04:05"
	days, start := 0.0, digits(text)
	if strings.HasPrefix(text[start:], ".") {
		days, _ = number(text[:start])
		text = text[start+1:]
	}
	if len(text) < len(layout) || text[2] != ':' {
		return 0, "", false
	}
	clock, err := time.Parse(layout, text[:len(layout)])
	return scale(days, day) + clock.AddDate(1, 0, 0).Sub(time.Time{}), text[len(layout):], err == nil
}

// unit reads the unit at the start of text. Its size is 0 if there is none.
func unit(text string) (size time.Duration, rest string) {
	end := 0
	for end < len(text) && text[end]|0x20 >= 'a' && text[end]|0x20 <= 'z' {
		end++
	}
	switch strings.ToLower(text[:end]) {
	case "ms", "msec", "millis", "millisecond", "milliseconds":
		size = time.Millisecond
	case "s", "sec", "secs", "second", "seconds":
		size = time.Second
	case "m", "min", "mins", "minute", "minutes":
		size = time.Minute
	case "h", "hr", "hrs", "hour", "hours":
		size = time.Hour
	case "d", "day", "days":
		size = day
	case "week", "weeks":
		size = 7 * day
	case "":
		for _, u := range otherUnits {
			if rest, ok := strings.CutPrefix(text, u.name); ok {
				return u.size, rest
			}
		}
	}
	return size, text[end:]
}

var otherUnits = []struct {
	name string
	size time.Duration
}{
	{"µs", time.Microsecond}, {"毫秒", time.Millisecond}, {"秒钟", time.Second}, {"秒鐘", time.Second},
	{"秒", time.Second},
	{"分钟", time.Minute}, {"小时", time.Hour}, {"天", day},
	{"分鐘", time.Minute}, {"小時", time.Hour}, {"分", time.Minute},
}

// number reads the unsigned decimal at the start of text, if there is one.
func number(text string) (n float64, rest string) {
	end := digits(text)
	if strings.HasPrefix(text[end:], ".") {
		if fraction := digits(text[end+1:]); fraction > 0 {
			end += 1 + fraction
		}
	}
	if end > 0 {
		n, _ = strconv.ParseFloat(text[:end], 64) // out of range gives an infinity, which saturates
	}
	return n, text[end:]
}

func digits(text string) (count int) {
	for count < len(text) && text[count]-'0' <= 9 {
		count++
	}
	return count
}

// scale rounds to a nanosecond, so that 8.515 s is not a hair over 8515 ms.
func scale(n float64, unit time.Duration) time.Duration {
	return time.Duration(math.Round(min(n*float64(unit), float64(longest))))
}
