package line

import (
	"math"
	"time"
)

func milliseconds(count uint32) time.Duration { return time.Duration(count) * time.Millisecond }

// inMilliseconds rounds a duration up to whole milliseconds, from 0 to the most that the API takes.
func inMilliseconds(d time.Duration) uint32 {
	if d <= 0 {
		return 0
	}
	return uint32(min((d-1)/time.Millisecond+1, math.MaxUint32))
}

func earliest(a, b time.Time) time.Time {
	if b.Before(a) {
		return b
	}
	return a
}

func latest(a, b time.Time) time.Time {
	if b.After(a) {
		return b
	}
	return a
}
