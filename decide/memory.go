package decide

// windowAfterMs is the stall after which a limit counts as a window. A window lets a
// whole burst through when it ends, so its average rate would be needlessly slow.
const windowAfterMs = 15_000

// lineMemory is what a line's earlier closures found. The client carries it as a token.
type lineMemory struct {
	strikes   uint32 // closures in a row with no call getting through
	stalledMs uint32 // from the first of those to the latest
	holdMs    uint32 // of the latest
	diverted  bool   // the closure took the route out of use

	// milliRate is the rate that the provider was last seen to accept, in calls per 1,000 s. 0 if unknown.
	milliRate uint32
	steadyMs  uint32 // for how long the line keeps to that rate before it tries a higher one
	windowMs  uint32 // for how long the provider last refused every scout, if that looked like a window

	background straySample
}

func (m lineMemory) encode() string {
	w := make(tokenWriter, 0, 32)
	w = w.put(memoryToken, m.strikes, m.stalledMs, m.holdMs, boolNumber(m.diverted))
	w = w.put(m.milliRate, m.steadyMs, m.windowMs)
	return w.put(m.background.strays, m.background.sends).String()
}

func decodeMemory(text string) (lineMemory, bool) {
	r := readToken(text, memoryToken)
	m := lineMemory{
		strikes:    r.next(maxCount - 1),
		stalledMs:  r.next(maxCount),
		holdMs:     r.next(maxCount),
		diverted:   r.next(1) == 1,
		milliRate:  r.next(maxCount),
		steadyMs:   r.next(maxCount),
		windowMs:   r.next(maxCount),
		background: straySample{strays: r.next(maxCount), sends: r.next(maxCount)},
	}
	if r.garbled {
		return lineMemory{}, false
	}
	return m, true
}

// waitsForWindow reports whether the line is shut for so long that the limit counts as a window.
func (m lineMemory) waitsForWindow() bool {
	return int64(m.stalledMs)+int64(m.holdMs) >= windowAfterMs
}

// hasRate reports whether the line can reopen at a measured rate.
func (m lineMemory) hasRate() bool { return m.milliRate > 0 && !m.waitsForWindow() }

// steadyAt reports whether the line still keeps to its measured rate, so long after it closed.
func (m lineMemory) steadyAt(sinceClosedMs int64) bool {
	return m.hasRate() && sinceClosedMs < int64(m.holdMs)+int64(m.steadyMs)
}
