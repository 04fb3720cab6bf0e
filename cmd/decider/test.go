package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/retry-decider/decider/internal/cases"
	"github.com/retry-decider/decider/internal/page"
	"github.com/retry-decider/decider/internal/wire"
)

func newTest() *cobra.Command {
	var out output
	var from answerFlags
	var result testResult
	cmd := &cobra.Command{
		Use:   "test CASES...",
		Short: "Check that a policy gives the decisions that you want",
		Long: `Run files of cases, in YAML or JSON Lines (.jsonl), and print each difference from
the wanted decision. The exit status is 1 if a case fails or a file is wrong.

  policy: policy.yaml
  cases:
    - id: obeys-the-hint
      request: {status: 429, retryAfter: "8"}
      want: {action: retry, delayMs: 8000}`,
		Example: `  decider test policy_test.yaml
  decider test --policy candidate.yaml cases/*.jsonl
  decider test --addr 127.0.0.1:7429 policy_test.yaml     # is it live?`,
		RunE: func(cmd *cobra.Command, paths []string) error {
			list, err := cases.ReadFiles(paths)
			switch {
			case err != nil:
			case from == answerFlags{}:
				err = result.run(list, nil)
			default:
				err = from.use(cmd, func(answer cases.Answerer) error { return result.run(list, answer) })
			}
			if err != nil {
				return err
			}
			return out.show(cmd, &result, result.write, result.Failed > 0)
		},
	}
	takeFiles(cmd, "a file of cases", slices.Concat(policyExtensions, []string{"jsonl", "ndjson"})...)
	from.addFlags(cmd, "the one that each case names")
	cmd.Flags().BoolVarP(&result.verbose, "verbose", "v", false, "list the cases that pass too")
	out.addFlag(cmd)
	return cmd
}

type testResult struct {
	Passed  int          `json:"passed"`
	Failed  int          `json:"failed"`
	Cases   []caseResult `json:"cases"`
	verbose bool
}

type caseResult struct {
	ID          string             `json:"id"`
	File        string             `json:"file"`
	Line        int                `json:"line"`
	Passed      bool               `json:"passed"`
	Differences []cases.Difference `json:"differences,omitempty"`
	Error       string             `json:"error,omitempty"` // why the request was refused
	Decision    json.RawMessage    `json:"decision,omitempty"`
	summary     string             // of Decision
}

// run runs the cases with answer or, if it is nil, each with the policy that it names.
func (r *testResult) run(list []*cases.Case, answer cases.Answerer) error {
	for _, c := range list {
		answer := answer
		if answer == nil {
			p, err := c.Policy.Load()
			if err != nil {
				return fmt.Errorf("%s:%d: cannot load the policy of case %q:\n%w", c.File, c.At.Line, c.ID, err)
			}
			answer = cases.Engine(p)
		}
		got, differences, err := c.Run(answer)
		result := caseResult{ID: c.ID, File: c.File, Line: c.At.Line, Passed: err == nil && differences == nil, Differences: differences}
		switch s, fromServer := status.FromError(err); {
		case err == nil:
			result.Decision, _ = wire.AppendResponse(nil, got) // left out if it does not encode
			result.summary = "group " + got.Group + ": " + got.Message
		case fromServer && s.Code() != codes.InvalidArgument:
			return errors.New(explainRPC(err))
		default:
			result.Error = explainRPC(err)
		}
		if r.Cases = append(r.Cases, result); result.Passed {
			r.Passed++
		} else {
			r.Failed++
		}
	}
	return nil
}

func (r *testResult) write(p *page.Page) {
	for _, c := range r.Cases {
		if c.Passed {
			if r.verbose {
				p.Linef(page.Good, "%s:%d: ok %s", c.File, c.Line, c.ID)
			}
			continue
		}
		p.Linef(page.Bad, "%s:%d: FAIL %s", c.File, c.Line, c.ID)
		for _, difference := range c.Differences {
			p.Linef(page.Normal, "  %s", difference)
		}
		if c.Error != "" {
			p.Linef(page.Normal, "  the request is refused: %s", c.Error)
		} else {
			p.Linef(page.Faint, "  decided by %s", c.summary)
		}
	}
	p.Gap()
	if total := page.Count(len(r.Cases), "case"); r.Failed > 0 {
		p.Linef(page.Bad, "FAIL: %s of %s failed", page.Number(r.Failed), total)
	} else {
		p.Linef(page.Good, "ok: %s passed", total)
	}
}
