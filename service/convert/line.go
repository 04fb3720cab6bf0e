package convert

import (
	"slices"

	"github.com/retry-decider/decider/decide"
	deciderv1 "github.com/retry-decider/decider/gen/decider/v1"
)

func lineState(in *deciderv1.LineState) *decide.LineState {
	if in == nil {
		return nil
	}
	return &decide.LineState{
		Memory:        in.Memory,
		Waiting:       in.Waiting,
		FailedBefore:  in.FailedBefore,
		SentBefore:    in.SentBefore,
		SinceClosedMs: in.SinceClosedMs,
		ClosedMs:      in.ClosedMs,
		Admission:     decide.Admission(in.Admission),
		UnderWay:      in.UnderWay,
		AttemptMs:     in.AttemptMs,
	}
}

func lineClosure(closure *decide.LineClosure) *deciderv1.LineClosure {
	if closure == nil {
		return nil
	}
	out := &deciderv1.LineClosure{
		HoldMs:       closure.HoldMs,
		ScoutMs:      closure.ScoutMs,
		MaxWaitMs:    closure.MaxWaitMs,
		MaxElapsedMs: closure.MaxElapsedMs,
		Memory:       closure.Memory,
		DivertMs:     closure.DivertMs,
		OtherRoutes:  closure.OtherRoutes,
	}
	// A pace has some twenty steps, so they share one allocation.
	steps := make([]deciderv1.PaceStep, len(closure.Pace))
	out.Pace = slices.Grow(out.Pace, len(steps))
	for i, step := range closure.Pace {
		steps[i].DurationMs, steps[i].GapUs = step.DurationMs, step.GapUs
		out.Pace = append(out.Pace, &steps[i])
	}
	for _, limit := range closure.ContextLimits {
		out.ContextLimits = append(out.ContextLimits, &deciderv1.ContextLimit{
			Key: limit.Key, Values: limit.Values, MaxWaitMs: limit.MaxWaitMs, MaxElapsedMs: limit.MaxElapsedMs,
		})
	}
	return out
}
