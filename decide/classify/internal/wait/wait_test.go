package wait

import (
	"math"
	"testing"
	"time"
)

func now() time.Time { return time.Date(2030, 1, 1, 0, 0, 0, 0, time.UTC) }

var values = map[string]uint32{
	"8.515": 8515, " 30 ": 30_000, ".5": 500, "0.0001": 1, "5, 5": 5000, "99999999999999999999": math.MaxUint32,

	"8515ms": 8515, "2m59.56s": 179_560, "140h 21m 10s": 505_270_000, "15 hours, 23 minutes": 55_380_000,
	"1分30秒": 90_000, "2小時": 7_200_000, "5.03:23:11": 444_191_000, "00:00:09": 9000,

	"Tue, 01 Jan 2030 00:00:20 GMT":   20_000,
	"Tuesday, 01-Jan-30 00:00:20 GMT": 20_000,
	"Tue Jan  1 00:00:20 2030":        20_000,
	"2030-01-01T00:00:01.5Z":          1500,
	"2030-01-01 at 00:01 UTC":         60_000,
	"2030-01-01 08:00:07 +0800 CST":   7000,
	"2030-01-01 08:00:07":             7000,
	"2029-12-31T20:31:00-03:30":       60_000,
	"2030-01-01 08:01 (UTC+8)":        60_000,

	"": 0, "0": 0, "-5": 0, "soon": 0, "NaN": 0, "Inf": 0, "1e3": 0, "0x10": 0, "5 tries": 0,
	"Mon, 31 Dec 2029 00:00:00 GMT": 0, "2030-13-01 00:00": 0,
}

func TestValue(t *testing.T) {
	for text, want := range values {
		if got := Millis(Value(text, time.Second, now)); got != want {
			t.Errorf("%q: got %d ms, want %d", text, got, want)
		}
	}
}

func TestReset(t *testing.T) {
	resets := map[string]uint32{"1893456002": 2000, "1893456002500": 2500, "12.5": 12_500, "1700000000": 0}
	for text, want := range resets {
		if got := Millis(Reset(text, now)); got != want {
			t.Errorf("%q: got %d ms, want %d", text, got, want)
		}
	}
}

func FuzzValue(f *testing.F) {
	for text := range values {
		f.Add(text, uint32(1500))
	}
	f.Fuzz(func(t *testing.T, text string, ms uint32) {
		Reset(text, now)
		if d, rest := Span(text); d < 0 || len(rest) > len(text) {
			t.Errorf("Span(%q) = %v, %q", text, d, rest)
		}
		printed := (time.Duration(ms) * time.Millisecond).String()
		if got := Millis(Value(printed, time.Second, now)); got != ms {
			t.Errorf("%s read as %d ms", printed, got)
		}
	})
}
