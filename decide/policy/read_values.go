package policy

import (
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/retry-decider/decider/internal/humanize"
	"github.com/retry-decider/decider/internal/yamldoc"
)

// A valueReader reads one value, or records why it cannot. what is the key's name.
type valueReader[T any] func(d *yamldoc.Doc, n *yamldoc.Node, what string) (T, bool)

var (
	delayMs = whole(0, LongestDelayMs)
	ratio   = number(0, 1)
	boolean = (*yamldoc.Doc).Bool
)

// readSetting reads a setting of a layer. It is unset if n is nil.
func readSetting[T any](d *yamldoc.Doc, n *yamldoc.Node, name string, layer Origin, read valueReader[T]) Setting[T] {
	if n == nil {
		return Setting[T]{}
	}
	value, _ := read(d, n, name)
	layer.At = yamldoc.At(n)
	return Setting[T]{value, layer}
}

func whole(low, high int64) valueReader[int64] {
	return func(d *yamldoc.Doc, n *yamldoc.Node, what string) (int64, bool) { return d.Int(n, what, low, high) }
}

func number(low, high float64) valueReader[float64] {
	return func(d *yamldoc.Doc, n *yamldoc.Node, what string) (float64, bool) {
		return d.Float(n, what, low, high)
	}
}

func oneOf[T ~string](choices ...T) valueReader[T] {
	words := make([]string, len(choices))
	for i, choice := range choices {
		words[i] = string(choice)
	}
	return func(d *yamldoc.Doc, n *yamldoc.Node, what string) (T, bool) {
		i, ok := d.Enum(n, what, words...)
		return choices[i], ok
	}
}

// listOf reads a list of at least one value. It returns nil if the key is absent.
func listOf[T any](read valueReader[T]) valueReader[[]T] {
	return func(d *yamldoc.Doc, n *yamldoc.Node, what string) (values []T, ok bool) {
		items := d.Items(n, what)
		if yamldoc.IsList(n) && len(items) == 0 {
			d.Errorf(yamldoc.At(n), "%s is an empty list; give it an entry or remove it", what)
		}
		for _, item := range items {
			value, ok := read(d, item, what)
			if ok {
				values = append(values, value)
			}
		}
		return values, len(values) > 0 && len(values) == len(items)
	}
}

func retryCount(d *yamldoc.Doc, n *yamldoc.Node, what string) (int64, bool) {
	if yamldoc.Is(n, "unlimited") {
		return Unlimited, true
	}
	text, ok := d.Text(n, what)
	if !ok {
		return 0, false
	}
	count, err := strconv.ParseFloat(text, 64)
	if err != nil || count < 0 || math.IsInf(count, 0) {
		d.Errorf(yamldoc.At(n), "%s must be a whole number from 0, or the word unlimited, not %s",
			what, humanize.Quote(text))
		return 0, false
	}
	return d.Int(n, what, 0, math.MaxUint32)
}

// These rewrite the usual ways to type a time into RFC 3339, or nearly.
var (
	timeSpellings = strings.NewReplacer(" UTC", "Z", " GMT", "Z", " Z", "Z", " +", "+", " -", "-", " ", "T")
	timeLayouts   = []string{"2006-01-02T15:04:05", "2006-01-02T15:04"}
	zoneLayouts   = []string{"Z07:00", "Z0700", "Z07"}
)

// pointInTime reads a time with its zone. A date alone means the end of that day in UTC.
func pointInTime(d *yamldoc.Doc, n *yamldoc.Node, what string) (time.Time, bool) {
	const example = "such as 2030-01-31T18:00:00Z or 2030-01-31 20:00+02:00"
	written, ok := d.Text(n, what)
	if !ok {
		return time.Time{}, false
	}
	text := timeSpellings.Replace(strings.ToUpper(strings.TrimSpace(written)))
	inRange := func(point time.Time) (time.Time, bool) {
		// The zero time stands for none, and JSON has no year past 9999.
		if point.Year() < 2 || point.Year() > 9999 {
			d.Errorf(yamldoc.At(n), "%s must lie within the years 2 to 9999; to set no end, leave it out", what)
			return time.Time{}, false
		}
		return point, true
	}
	if day, err := time.Parse(time.DateOnly, text); err == nil {
		return inRange(day.AddDate(0, 0, 1))
	}
	for _, layout := range timeLayouts {
		for _, zone := range zoneLayouts {
			if point, err := time.Parse(layout+zone, text); err == nil {
				return inRange(point.UTC())
			}
		}
		if _, err := time.Parse(layout, text); err == nil {
			d.Errorf(yamldoc.At(n), "%s has no time zone, and replicas may be in any; add one, %s", what, example)
			return time.Time{}, false
		}
	}
	d.Errorf(yamldoc.At(n), "%s must be a date or a point in time, %s, not %s", what, example, humanize.Quote(written))
	return time.Time{}, false
}
