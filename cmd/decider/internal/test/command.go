// Package test is the command "decider test".
// It checks that a policy gives the decisions that files of cases want.
package test

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/retry-decider/decider/cmd/decider/internal/cli"
	"github.com/retry-decider/decider/cmd/decider/internal/remote"
	"github.com/retry-decider/decider/cmd/decider/internal/textout"
	"github.com/retry-decider/decider/service/casefile"
	"github.com/retry-decider/decider/service/convert"
)

// Command returns the command "decider test".
func Command() *cobra.Command {
	var out cli.Output
	var from remote.AnswerFlags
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
			list, err := casefile.ReadFiles(paths)
			switch {
			case err != nil:
			case from == remote.AnswerFlags{}:
				err = result.run(list, nil)
			default:
				err = from.Use(cmd, func(answer casefile.Answerer) error { return result.run(list, answer) })
			}
			if err != nil {
				return err
			}
			return out.Show(cmd, &result, result.write, result.Failed > 0)
		},
	}
	cli.TakeFiles(cmd, "a file of cases", slices.Concat(cli.PolicyExtensions, []string{"jsonl", "ndjson"})...)
	from.AddFlags(cmd, "the one that each case names")
	cmd.Flags().BoolVarP(&result.verbose, "verbose", "v", false, "list the cases that pass too")
	out.AddFlag(cmd)
	return cmd
}

type testResult struct {
	Passed  int          `json:"passed"`
	Failed  int          `json:"failed"`
	Cases   []caseResult `json:"cases"`
	verbose bool
}

type caseResult struct {
	ID          string                `json:"id"`
	File        string                `json:"file"`
	Line        int                   `json:"line"`
	Passed      bool                  `json:"passed"`
	Differences []casefile.Difference `json:"differences,omitempty"`
	Error       string                `json:"error,omitempty"` // why the request was refused
	Decision    json.RawMessage       `json:"decision,omitempty"`
	summary     string                // of Decision
}

// run runs the cases with answer or, if it is nil, each with the policy that it names.
func (r *testResult) run(list []*casefile.Case, answer casefile.Answerer) error {
	for _, c := range list {
		answer := answer
		if answer == nil {
			p, err := c.Policy.Load()
			if err != nil {
				return fmt.Errorf("%s:%d: cannot load the policy of case %q:\n%w", c.File, c.At.Line, c.ID, err)
			}
			answer = casefile.Engine(p)
		}
		got, differences, err := c.Run(answer)
		result := caseResult{ID: c.ID, File: c.File, Line: c.At.Line, Passed: err == nil && differences == nil, Differences: differences}
		switch s, fromServer := status.FromError(err); {
		case err == nil:
			result.Decision, _ = convert.AppendResponse(nil, got) // left out if it does not encode
			result.summary = "group " + got.Group + ": " + got.Message
		case fromServer && s.Code() != codes.InvalidArgument:
			return errors.New(remote.DescribeError(err))
		default:
			result.Error = remote.DescribeError(err)
		}
		if r.Cases = append(r.Cases, result); result.Passed {
			r.Passed++
		} else {
			r.Failed++
		}
	}
	return nil
}

func (r *testResult) write(p *textout.Printer) {
	for _, c := range r.Cases {
		if c.Passed {
			if r.verbose {
				p.Linef(textout.Good, "%s:%d: ok %s", c.File, c.Line, c.ID)
			}
			continue
		}
		p.Linef(textout.Bad, "%s:%d: FAIL %s", c.File, c.Line, c.ID)
		for _, difference := range c.Differences {
			p.Linef(textout.Normal, "  %s", difference)
		}
		if c.Error != "" {
			p.Linef(textout.Normal, "  the request is refused: %s", c.Error)
		} else {
			p.Linef(textout.Faint, "  decided by %s", c.summary)
		}
	}
	p.Gap()
	if total := textout.Count(len(r.Cases), "case"); r.Failed > 0 {
		p.Linef(textout.Bad, "FAIL: %s of %s failed", textout.Number(r.Failed), total)
	} else {
		p.Linef(textout.Good, "ok: %s passed", total)
	}
}
