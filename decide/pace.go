package decide

import "math"

// This file works out the rate that a provider accepts, and the pace at which a line reopens.

const (
	// A measured rate agrees with the one before if it is between these multiples of it.
	minAgreeing = 0.7
	maxAgreeing = 1.1
	// steadyGrowth is the factor by which a rate that held, and was then measured again, is kept for longer.
	steadyGrowth = 3
	// maxSteadyMs bounds the time at a measured rate, and so the time for which a raised limit goes unused.
	maxSteadyMs = 20_000
	// minPacedCalls is the shortest line that is worth holding to a measured rate.
	minPacedCalls = 2
	// openRate is the rate, in calls a second, above which a line counts as open.
	openRate = 2000
)

// knownRateSteps is the pace after a rate was measured, as multiples of that rate and of
// the memory's steadyMs. The steps are large so that a limit answers with a bunch of
// refusals at once. Just above the limit they would be as sparse as strays, and go on.
var knownRateSteps = []struct{ rate, duration float64 }{{1, 1}, {1.5, 0.5}, {2.1, 0.25}}

// measure returns the memory after a cycle in which calls got through. The limit was
// used up at both ends of the cycle, so what got through in between is its rate.
func (m lineMemory) measure(accepted uint32, cycleMs int64) lineMemory {
	if m.waitsForWindow() {
		return lineMemory{windowMs: m.stalledMs}
	}
	milliRate := float64(accepted) * 1e6 / float64(max(1, cycleMs))
	// A longer cycle measures better, so its rate is trusted for longer.
	steadyMs := cycleMs
	earlier := float64(m.milliRate)
	agrees := milliRate >= minAgreeing*earlier && milliRate <= maxAgreeing*earlier
	if agrees && !m.steadyAt(cycleMs) {
		steadyMs *= steadyGrowth
	}
	return lineMemory{
		milliRate: saturated(int64(milliRate)),
		steadyMs:  saturated(min(steadyMs, maxSteadyMs)),
		windowMs:  m.windowMs,
	}
}

// pace returns the steps by which a line reopens. It keeps to the measured rate for a
// time, if there is one, and then doubles until the provider refuses or the line is open.
func (e *evaluation) pace(m lineMemory) []PaceStep {
	rate := e.settings.LineStartRate.Value
	steps := make([]PaceStep, 0, 24)
	if m.hasRate() && e.req.Line.Waiting >= minPacedCalls {
		for _, step := range knownRateSteps {
			rate = step.rate * float64(m.milliRate) / 1000
			steps = append(steps, paceStep(int64(step.duration*float64(m.steadyMs)), rate))
		}
		rate *= math.Sqrt2
	}
	for ; rate < openRate; rate *= math.Sqrt2 {
		// A step lasts for at least one call.
		steps = append(steps, paceStep(max(e.settings.LineDoublingMs.Value/2, int64(1000/rate)), rate))
	}
	return steps
}

func paceStep(durationMs int64, perSecond float64) PaceStep {
	return PaceStep{DurationMs: saturated(durationMs), GapUs: max(1, saturated(int64(1e6/perSecond)))}
}
