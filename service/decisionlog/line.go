package decisionlog

import (
	"slices"

	"github.com/retry-decider/decider/decide"
)

// LineState is what the client knew of the line that the attempt went through.
type LineState struct {
	Memory        string   `json:"memory,omitempty"`
	Waiting       uint32   `json:"waiting,omitempty"`
	FailedBefore  []uint32 `json:"failedBefore,omitempty"`
	SentBefore    uint32   `json:"sentBefore,omitempty"`
	SinceClosedMs uint32   `json:"sinceClosedMs,omitempty"`
	ClosedMs      uint32   `json:"closedMs,omitempty"`
	Admission     string   `json:"admission,omitempty"` // scout, paced or early; absent if the line was open
	UnderWay      bool     `json:"underWay,omitempty"`
	AttemptMs     uint32   `json:"attemptMs,omitempty"`
}

// LineClosure is the part of a line's closure that says which calls wait, and how long.
type LineClosure struct {
	HoldMs      uint32   `json:"holdMs"`
	DivertMs    uint32   `json:"divertMs,omitempty"`
	OtherRoutes []string `json:"otherRoutes,omitempty"`
}

// admissionNames is indexed by [decide.Admission].
var admissionNames = []string{"", "scout", "paced", "early"}

func newLineState(line *decide.LineState) *LineState {
	if line == nil {
		return nil
	}
	logged := &LineState{
		Memory:        opaque(line.Memory),
		Waiting:       line.Waiting,
		FailedBefore:  line.FailedBefore,
		SentBefore:    line.SentBefore,
		SinceClosedMs: line.SinceClosedMs,
		ClosedMs:      line.ClosedMs,
		UnderWay:      line.UnderWay,
		AttemptMs:     line.AttemptMs,
	}
	if int(line.Admission) < len(admissionNames) { // a later client may send another value
		logged.Admission = admissionNames[line.Admission]
	}
	return logged
}

func (l *LineState) engine() *decide.LineState {
	if l == nil {
		return nil
	}
	return &decide.LineState{
		Memory:        l.Memory,
		Waiting:       l.Waiting,
		FailedBefore:  l.FailedBefore,
		SentBefore:    l.SentBefore,
		SinceClosedMs: l.SinceClosedMs,
		ClosedMs:      l.ClosedMs,
		Admission:     decide.Admission(max(0, slices.Index(admissionNames, l.Admission))),
		UnderWay:      l.UnderWay,
		AttemptMs:     l.AttemptMs,
	}
}

func newLineClosure(closure *decide.LineClosure) *LineClosure {
	if closure == nil {
		return nil
	}
	return &LineClosure{HoldMs: closure.HoldMs, DivertMs: closure.DivertMs, OtherRoutes: closure.OtherRoutes}
}
