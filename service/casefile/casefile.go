// Package casefile reads and runs test cases for a policy. A case is a failure, or a
// series of them, and the decisions that it should get. docs/commands.md describes the format.
package casefile

import (
	"fmt"

	deciderv1 "github.com/retry-decider/decider/gen/decider/v1"
	"github.com/retry-decider/decider/internal/yamldoc"
	"github.com/retry-decider/decider/service/series"
)

// Case is one call: its failures, and what is wanted of the decision about each.
type Case struct {
	ID     string
	File   string
	At     yamldoc.Pos
	Policy *Policy // never nil; cases that name the same policy share it
	// Request is the case's one failure or, in a series, what all its failures share.
	Request *deciderv1.DecideRequest

	steps []step        // at least one
	want  []expectation // of the last decision
}

// step is a failure that comes once, or several times in a row.
type step struct {
	request *deciderv1.DecideRequest
	times   int64
	want    []expectation // of each of its decisions
}

// DecideFunc decides about one request, in this process or by asking a server.
type DecideFunc = func(*deciderv1.DecideRequest) (*deciderv1.DecideResponse, error)

// Difference is a field of a decision that is not as wanted.
type Difference struct {
	Attempt uint32 `json:"attempt,omitempty"` // only in a series
	Field   string `json:"field"`
	Want    string `json:"want"`
	Got     string `json:"got"`
}

func (d Difference) String() string {
	text := fmt.Sprintf("%s: want %s, got %s", d.Field, d.Want, d.Got)
	if d.Attempt > 0 {
		return fmt.Sprintf("attempt %d: %s", d.Attempt, text)
	}
	return text
}

// Run asks about each failure in turn, and stops at the first decision that is not as
// wanted. It returns the last decision. The case passes if there is no difference and no error.
func (c *Case) Run(decide DecideFunc) (*deciderv1.DecideResponse, []Difference, error) {
	var call series.Call
	var got *deciderv1.DecideResponse
	for i, step := range c.steps {
		for n := range step.times {
			req := call.Request(step.request)
			var err error
			got, err = decide(req)
			if err != nil {
				return nil, nil, err
			}
			isLast := i == len(c.steps)-1 && n == step.times-1
			if differences := c.compare(step, isLast, req.Attempt, got); differences != nil {
				return got, differences, nil
			}
			call.Retry(req, got)
		}
	}
	return got, nil, nil
}

func (c *Case) compare(step step, isLast bool, attempt uint32, got *deciderv1.DecideResponse) []Difference {
	if len(c.steps) == 1 && step.times == 1 {
		attempt = 0
	}
	differences := check(step.want, attempt, got)
	switch {
	case isLast:
		return append(differences, check(c.want, attempt, got)...)
	case differences == nil && got.Action != deciderv1.Action_ACTION_RETRY:
		return []Difference{{Attempt: attempt, Field: "action", Want: "retry, since the series goes on", Got: "fail"}}
	}
	return differences
}

func check(want []expectation, attempt uint32, got *deciderv1.DecideResponse) []Difference {
	var differences []Difference
	for _, e := range want {
		if text, ok := e.check(got); !ok {
			differences = append(differences, Difference{Attempt: attempt, Field: e.field, Want: e.text, Got: text})
		}
	}
	return differences
}
