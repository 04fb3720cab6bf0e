// Package test is the command "decider test". It checks that a policy gives the
// decisions that files of cases want.
package test

import (
	"slices"

	"github.com/spf13/cobra"

	"github.com/retry-decider/decider/cmd/decider/internal/cli"
	"github.com/retry-decider/decider/cmd/decider/internal/remote"
	"github.com/retry-decider/decider/cmd/decider/internal/textout"
	"github.com/retry-decider/decider/service/casefile"
)

type flags struct {
	cli.Output
	decider remote.DecideFlags
	verbose bool
}

// Command returns the command "decider test".
func Command() *cobra.Command {
	var f flags
	cmd := &cobra.Command{
		Use:   "test CASES...",
		Short: "Check that a policy gives the decisions that you want",
		Long: `Run files of cases, in YAML or JSON Lines (.jsonl), and print each difference from
the wanted decision. The exit status is 1 if a case fails or a file is wrong.

  policy: policy.yaml
  cases:
    - id: obeys-the-hint
      request: {status: 429, retryAfter: "8"}
      want: {action: retry, delayMs: 8000}
    - id: a-timeout-after-rate-limits
      series:
        - {request: {status: 429}, times: 3}
        - {request: {error: timed out}, want: {action: retry}}`,
		Example: `  decider test policy_test.yaml
  decider test --policy candidate.yaml cases/*.jsonl
  decider test --server policy_test.yaml     # is it live?`,
		RunE: f.run,
	}
	cli.TakeFiles(cmd, "a file of cases", slices.Concat(cli.PolicyExtensions, []string{"jsonl", "ndjson"})...)
	f.decider.AddFlags(cmd, "the one that each case names")
	cmd.Flags().BoolVarP(&f.verbose, "verbose", "v", false, "list the cases that pass too")
	f.AddFlag(cmd)
	return cmd
}

func (f *flags) run(cmd *cobra.Command, paths []string) error {
	cases, err := casefile.ReadFiles(paths)
	if err != nil {
		return err
	}
	var r results
	if f.decider.Given() {
		err = f.decider.Use(cmd, func(decide remote.DecideFunc) error { return r.runWith(cases, decide) })
	} else {
		err = r.runWithOwnPolicies(cases)
	}
	if err != nil {
		return err
	}
	return f.Show(cmd, &r, func(p *textout.Printer) { r.write(p, f.verbose) }, r.Failed > 0)
}
