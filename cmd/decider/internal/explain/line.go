package explain

import (
	"github.com/retry-decider/decider/decide"
	deciderv1 "github.com/retry-decider/decider/gen/decider/v1"
)

// crowdSize is the number of calls in the crowd that shows how a line closes.
const crowdSize = 20

// lineEffects is what the failure would do to the line of a client that keeps one.
type lineEffects struct {
	Alone   lineEffect `json:"alone"`   // if the client has no other call
	InCrowd lineEffect `json:"inCrowd"` // if it has crowdSize, and all have just failed
}

type lineEffect struct {
	Closes bool   `json:"closes"`
	HoldMs uint32 `json:"holdMs,omitempty"`
	steps  []decide.Step
}

func (x explainer) lineEffects(req *request) *lineEffects {
	crowd := &deciderv1.LineState{Waiting: crowdSize - 1, SentBefore: crowdSize - 1}
	for distance := range crowd.SentBefore {
		crowd.FailedBefore = append(crowd.FailedBefore, distance+1)
	}
	return &lineEffects{Alone: x.lineEffect(req, &deciderv1.LineState{}), InCrowd: x.lineEffect(req, crowd)}
}

func (x explainer) lineEffect(req *request, state *deciderv1.LineState) lineEffect {
	d := x.traceChanged(req, func(changed *request) { changed.Line = state })
	effect := lineEffect{steps: stepsOf(&d, "line")}
	if d.CloseLine != nil {
		effect.Closes, effect.HoldMs = true, d.CloseLine.HoldMs
	}
	return effect
}
