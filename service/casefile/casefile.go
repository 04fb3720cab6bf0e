// Package casefile reads and runs test cases for a policy: a request, and the
// decision that it should get. docs/commands.md describes the format.
package casefile

import (
	"time"

	"github.com/retry-decider/decider/decide"
	deciderv1 "github.com/retry-decider/decider/gen/decider/v1"
	"github.com/retry-decider/decider/internal/yamldoc"
	"github.com/retry-decider/decider/service/convert"
	"github.com/retry-decider/decider/service/policyfile"
)

// Case is one request and what is wanted of its decision.
type Case struct {
	ID      string
	File    string
	At      yamldoc.Pos
	Policy  *Policy // never nil; cases that name the same policy share it
	Request *deciderv1.DecideRequest
	want    []expectation
}

// Policy is the policy that a case names. The zero value is the built-in one.
type Policy struct {
	Path     string // of the policy's file, or of the case file if Inline is set
	Inline   []byte
	compiled *decide.Policy
}

// Load compiles the policy on its first call. It is not safe for concurrent use.
func (p *Policy) Load() (_ *decide.Policy, err error) {
	switch {
	case p.compiled != nil:
	case p.Inline != nil:
		p.compiled, err = decide.Load(p.Path, p.Inline)
	default:
		p.compiled, err = policyfile.Load(p.Path)
	}
	return p.compiled, err
}

// An Answerer decides about one request, in this process or by asking a server.
type Answerer = func(*deciderv1.DecideRequest) (*deciderv1.DecideResponse, error)

// Engine returns an Answerer that decides in this process.
func Engine(p *decide.Policy) Answerer {
	return func(in *deciderv1.DecideRequest) (*deciderv1.DecideResponse, error) {
		return convert.Decide(p, in, time.Now())
	}
}

// Difference is a field of a decision that is not as wanted.
type Difference struct {
	Field string `json:"field"`
	Want  string `json:"want"`
	Got   string `json:"got"`
}

func (d Difference) String() string { return d.Field + ": want " + d.Want + ", got " + d.Got }

// Run asks for the case's decision. The case passes if there is no difference and no error.
func (c *Case) Run(answer Answerer) (*deciderv1.DecideResponse, []Difference, error) {
	got, err := answer(c.Request)
	if err != nil {
		return nil, nil, err
	}
	var differences []Difference
	for _, want := range c.want {
		if text, ok := want.check(got); !ok {
			differences = append(differences, Difference{want.field, want.text, text})
		}
	}
	return got, differences, nil
}
