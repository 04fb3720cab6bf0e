package line

import "time"

// Choose picks among the lines of a call's routes, which are in order of preference.
// It takes the first whose route is in use or is due for a scout. If there is none, it
// takes the one that opens first. canDivert, for [Call.CanDivert], says that another
// of the routes is available too.
func Choose(lines []*Line, now time.Time) (chosen int, canDivert bool) {
	chosen = -1
	for i, line := range lines {
		if !line.available(now) {
			continue
		}
		if chosen >= 0 {
			return chosen, true
		}
		chosen = i
	}
	if chosen >= 0 {
		return chosen, false
	}
	chosen = 0
	for i, line := range lines {
		if line.reopensAt().Before(lines[chosen].reopensAt()) {
			chosen = i
		}
	}
	return chosen, false
}

// available reports whether a call that has other routes should take this one.
func (l *Line) available(now time.Time) bool {
	l.advance(now)
	if l.divertEnd.IsZero() {
		return true
	}
	// After the cool-down one call tries the route, and the others stay away until it is through.
	return !l.reopensAt().After(now) && l.scout == nil && l.pending == 0
}

func (l *Line) reopensAt() time.Time { return latest(l.holdEnd, l.divertEnd) }
