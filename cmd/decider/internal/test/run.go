package test

import (
	"encoding/json"
	"errors"
	"fmt"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/retry-decider/decider/cmd/decider/internal/remote"
	"github.com/retry-decider/decider/service/casefile"
	"github.com/retry-decider/decider/service/convert"
)

type results struct {
	Passed int          `json:"passed"`
	Failed int          `json:"failed"`
	Cases  []caseResult `json:"cases"`
}

type caseResult struct {
	ID          string                `json:"id"`
	File        string                `json:"file"`
	Line        int                   `json:"line"`
	Passed      bool                  `json:"passed"`
	Differences []casefile.Difference `json:"differences,omitempty"`
	Error       string                `json:"error,omitempty"`    // why the request was refused
	Decision    json.RawMessage       `json:"decision,omitempty"` // the last one, as a DecideResponse
	summary     string                // of Decision
}

// runWithOwnPolicies runs each case with the policy that it names.
func (r *results) runWithOwnPolicies(cases []*casefile.Case) error {
	for _, c := range cases {
		if _, err := c.Policy.Load(); err != nil {
			return fmt.Errorf("%s:%d: cannot load the policy of case %q:\n%w", c.File, c.At.Line, c.ID, err)
		}
		if err := r.runCase(c, c.Policy.Decide); err != nil {
			return err
		}
	}
	return nil
}

// runWith runs all the cases with one decider.
func (r *results) runWith(cases []*casefile.Case, decide remote.DecideFunc) error {
	for _, c := range cases {
		if err := r.runCase(c, decide); err != nil {
			return err
		}
	}
	return nil
}

// runCase adds the result of a case. An error means that the server gave no answer.
func (r *results) runCase(c *casefile.Case, decide remote.DecideFunc) error {
	got, differences, err := c.Run(decide)
	result := caseResult{ID: c.ID, File: c.File, Line: c.At.Line, Differences: differences}
	refusal, fromServer := status.FromError(err)
	switch {
	case err == nil:
		result.Passed = len(differences) == 0
		result.Decision, _ = convert.MarshalJSON(got) // left out if it does not encode
		result.summary = "group " + got.Group + ": " + got.Message
	case fromServer && refusal.Code() != codes.InvalidArgument:
		return errors.New(remote.DescribeError(err))
	default:
		result.Error = remote.DescribeError(err)
	}
	r.Cases = append(r.Cases, result)
	if result.Passed {
		r.Passed++
	} else {
		r.Failed++
	}
	return nil
}
