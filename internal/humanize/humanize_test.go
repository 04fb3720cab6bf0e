package humanize

import "testing"

func TestDuration(t *testing.T) {
	for ms, want := range map[int64]string{
		0: "0s", 8515: "8.515s", 60_000: "1m", 70_400: "1m10s", 600_000: "10m",
		3_600_000: "1h", 4_200_000: "1h10m", 864e6: "10 days",
	} {
		if got := Duration(ms); got != want {
			t.Errorf("%d: got %s, want %s", ms, got, want)
		}
	}
}
