package decide

import "math"

// This file works out the rate that a provider accepts, and the pace at which a line reopens.

const (
	// Two measured rates agree if the lower is at least this share of the higher.
	agreeingShare = 0.7
	// burstyAfterMs is the stall after which a limit counts as a window. A window lets a
	// whole burst through when it ends, so its average rate would be needlessly slow.
	burstyAfterMs = 12_000
	// minPacedCalls is the shortest line that is worth holding to a measured rate.
	minPacedCalls = 2
	// A measured rate is kept for one stretch more for each closure that confirms it, up to maxStretches.
	stretchDoublings = 4
	maxStretches     = 6
	// openRate is the rate, in calls a second, above which a line counts as open.
	openRate = 2000
)

// measure returns the memory after a cycle in which calls got through. The limit was
// used up at both ends of the cycle, so what got through in between is its rate.
func (m lineMemory) measure(accepted uint32, cycleMs int64) lineMemory {
	if m.stalledMs >= burstyAfterMs || cycleMs == 0 {
		return lineMemory{}
	}
	next := lineMemory{milliRate: saturated(int64(accepted) * 1_000_000 / cycleMs)}
	low := float64(min(m.milliRate, next.milliRate))
	high := float64(max(m.milliRate, next.milliRate))
	if low > 0 && low >= agreeingShare*high {
		next.confirmed = m.confirmed + 1
	}
	return next
}

// pace returns the steps by which a line reopens. It keeps to the measured rate for a
// time, if there is one, and then doubles until the provider refuses or the line is open.
func (e *evaluation) pace(m lineMemory) []PaceStep {
	s := e.settings
	doublingMs := s.LineDoublingMs.Value
	rate := s.LineStartRate.Value
	steps := make([]PaceStep, 0, 24)
	if m.milliRate > 0 && m.stalledMs < burstyAfterMs && e.req.Line.Waiting >= minPacedCalls {
		rate = float64(m.milliRate) / 1000
		// A slow limit needs longer to show itself, so a stretch has room for a few calls.
		stretchMs := max(stretchDoublings*doublingMs, int64(2000/rate))
		stretches := int64(min(m.confirmed+1, maxStretches))
		for _, share := range []float64{1, 1.1, 1.25} {
			steps = append(steps, paceStep(stretches*stretchMs/2, rate*share))
		}
		rate *= 1.6
	}
	for ; rate < openRate; rate *= math.Sqrt2 {
		steps = append(steps, paceStep(max(doublingMs/2, int64(1000/rate)), rate))
	}
	return steps
}

func paceStep(durationMs int64, perSecond float64) PaceStep {
	return PaceStep{DurationMs: saturated(durationMs), GapUs: max(1, saturated(int64(1e6/perSecond)))}
}
