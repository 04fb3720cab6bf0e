package wait

import (
	"regexp"
	"strings"
	"sync"
	"time"
)

// httpDates are the three layouts of RFC 9110, and the first with a numeric zone.
var httpDates = []string{
	"Mon, 2 Jan 2006 15:04:05 GMT", "Monday, 02-Jan-06 15:04:05 GMT", time.ANSIC,
	"Mon, 2 Jan 2006 15:04:05 UTC", "Mon, 2 Jan 2006 15:04:05 -0700",
}

// stamp captures a date, hours and minutes, seconds, a zone's name, and the hours and minutes of an offset.
var stamp = sync.OnceValue(func() *regexp.Regexp {
	const (
		date  = `(\d{4}-\d\d-\d\d)`
		clock = `(\d\d:\d\d)(:\d\d(?:\.\d{1,9})?)?`
		zone  = `\(?(Z|UTC|GMT)?(?:([+-]\d\d?):?(\d\d)?)?`
	)
	return regexp.MustCompile(`^` + date + `(?:T| at | )` + clock + ` ?` + zone)
})

// Instant reads an HTTP date, or the date and time at the start of text.
func Instant(text string) (time.Time, bool) {
	if digits(text) == len("2006") {
		return timestamp(text)
	}
	for _, layout := range httpDates {
		if at, err := time.Parse(layout, text); err == nil {
			return at, true
		}
	}
	return time.Time{}, false
}

func timestamp(text string) (time.Time, bool) {
	m := stamp().FindStringSubmatch(text)
	if m == nil {
		return time.Time{}, false
	}
	at, err := time.Parse("2006-01-0215:04", m[1]+m[2])
	seconds, _ := number(strings.TrimPrefix(m[3], ":"))
	return at.Add(scale(seconds, time.Second) - offset(m[4], m[5], m[6])), err == nil
}

// offset is how far a zone is ahead of UTC. The providers that leave the zone out
// mean China's; for any other, that guess shortens the wait and so gives up nothing.
func offset(name, hours, minutes string) time.Duration {
	if name == "" && hours == "" {
		return 8 * time.Hour
	}
	d, _ := time.ParseDuration(hours + "h0" + minutes + "m") // UTC has no hours, fails, and is 0
	return d
}
