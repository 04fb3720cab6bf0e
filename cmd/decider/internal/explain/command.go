package explain

import (
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/retry-decider/decider/cmd/decider/internal/cli"
	"github.com/retry-decider/decider/cmd/decider/internal/textout"
	"github.com/retry-decider/decider/service/policyfile"
)

type flags struct {
	cli.Output
	policyPath string
	request    requestFlags
	earlier    []string
}

// Command returns the command "decider explain".
func Command() *cobra.Command {
	var f flags
	cmd := &cobra.Command{
		Use:   "explain [FILE]",
		Short: "Show how one failure is decided, step by step",
		Long: `Show what a failure is, which group matches it, where each setting comes from, what it
does to the line, and every attempt of a call that keeps failing that way.

Give the failure by flags, or in FILE or on standard input as an SDK's error, the output
of "curl -si" or a DecideRequest in JSON. Flags override the input. Standard input is
read if FILE is -, or if none of --status, --body and --error is given.`,
		Example: `  decider explain --status 429 --retry-after 8
  echo '429: {"error": {"code": "insufficient_quota"}}' | decider explain
  curl -sSi "$URL" -d @request.json 2>&1 | decider explain --policy policy.yaml
  decider explain --policy policy.yaml --status 500 --body @error.json --context priority=high
  decider explain --after 429 --after 429 --error 'Request timed out.'
  decider explain --status 503 --route main --route spare,provider=other.example`,
		Args: cobra.MaximumNArgs(1),
		RunE: f.run,
	}
	cmd.Flags().SortFlags = false
	cli.AddPolicyFlag(cmd, &f.policyPath, "use the policy in `FILE` (default: the built-in policy)")
	f.request.define(cmd.Flags())
	cmd.Flags().StringArrayVar(&f.earlier, "after", nil,
		"an earlier `FAILURE` of the call: a status, an SDK's error or @FILE; may be repeated")
	f.AddFlag(cmd)
	return cmd
}

func (f *flags) run(cmd *cobra.Command, args []string) error {
	p, err := policyfile.Load(f.policyPath)
	if err != nil {
		return err
	}
	failures, err := f.readSeries(cmd, args)
	if err != nil {
		return err
	}
	e, err := explainer{policy: p, now: time.Now()}.explain(failures)
	if err != nil {
		return cli.Usage(err)
	}
	return f.Show(cmd, e, e.write, false)
}

// readSeries returns the call's failures in order. The one to explain is the last.
func (f *flags) readSeries(cmd *cobra.Command, args []string) ([]*request, error) {
	last, err := readInput(cmd, args)
	if err != nil {
		return nil, err
	}
	if err := f.request.applyTo(cmd, last); err != nil {
		return nil, err
	}
	if len(f.earlier) > 0 && (last.Attempt > 1 || last.History != "") {
		return nil, cli.Usagef("--after counts the attempts and makes the history; leave those two out")
	}
	var failures []*request
	for _, value := range f.earlier {
		text, err := valueOrFile(cmd, value)
		if err != nil {
			return nil, err
		}
		facts, err := parseFailure(text)
		if err != nil {
			return nil, cli.Usagef("--after: %w", err)
		}
		failures = append(failures, inSameCall(last, facts))
	}
	return append(failures, last), nil
}

// readInput reads the failure in the file or on standard input, if one is meant.
func readInput(cmd *cobra.Command, args []string) (*request, error) {
	errNone := cli.Usagef(
		`give a failure: --status, --error, or on standard input an SDK's error or the output of "curl -si"`)
	changed := cmd.Flags().Changed
	path := "-"
	switch {
	case len(args) > 0:
		path = args[0]
	case changed("status") || changed("body") || changed("error"):
		return &request{}, nil
	case textout.IsTerminal(cmd.InOrStdin()):
		return nil, errNone
	}
	text, err := readFile(cmd, path)
	if err != nil {
		return nil, err
	}
	if strings.TrimSpace(text) == "" {
		return nil, errNone
	}
	return parseFailure(text)
}

// valueOrFile returns a flag's value or, for @FILE, the text of that file.
func valueOrFile(cmd *cobra.Command, value string) (string, error) {
	if path, isFile := strings.CutPrefix(value, "@"); isFile {
		return readFile(cmd, path)
	}
	return value, nil
}

func readFile(cmd *cobra.Command, path string) (string, error) {
	in, err := cli.OpenInput(cmd, path)
	if err != nil {
		return "", err
	}
	defer in.Close()
	return readText(in)
}
