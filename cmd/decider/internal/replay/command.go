package replay

import (
	"bufio"
	"errors"

	"github.com/spf13/cobra"

	"github.com/retry-decider/decider/cmd/decider/internal/cli"
	"github.com/retry-decider/decider/cmd/decider/internal/logscan"
	"github.com/retry-decider/decider/cmd/decider/internal/textout"
	"github.com/retry-decider/decider/decide"
	"github.com/retry-decider/decider/service/policyfile"
)

type flags struct {
	logscan.Flags
	policyPath   string
	list, strict bool
}

// Command returns the command "decider replay".
func Command() *cobra.Command {
	var f flags
	cmd := &cobra.Command{
		Use:   "replay LOG... --policy FILE",
		Short: "Show which logged decisions a new policy would change",
		Long: `Decide again about each failure in the logs of "serve --decision-log", plain or gzip,
and count what would change. Give every replica's log, so that each call's history can
be rebuilt. Where the policy needs something that was not logged, the line is counted
as one that cannot be judged.`,
		Example: `  decider replay decisions.jsonl --policy new.yaml
  decider replay decisions.jsonl* --policy new.yaml --since 24h --list
  decider replay decisions.jsonl --policy tidied.yaml --strict     # it must change nothing`,
		RunE: f.run,
	}
	cli.AddPolicyFlag(cmd, &f.policyPath, "judge with the policy in `FILE` (default: the built-in policy)")
	cmd.Flags().BoolVar(&f.list, "list", false,
		"print each line that would change or cannot be judged, in place of the summary")
	cmd.Flags().BoolVar(&f.strict, "strict", false, "exit with 1 if a decision would change or cannot be judged")
	f.AddFlags(cmd, 10)
	return cmd
}

func (f *flags) run(cmd *cobra.Command, paths []string) error {
	p, err := policyfile.Load(f.policyPath)
	if err != nil {
		return err
	}
	if f.list {
		return f.runList(cmd, p, paths)
	}
	var r *result
	err = f.Read(cmd, paths, func(logs *logscan.Logs) (err error) {
		r, err = replay(p, logs, nil)
		return err
	})
	if err != nil {
		return err
	}
	return f.Show(cmd, r, func(p *textout.Printer) { r.write(p, int(f.Top)) }, f.hasFindings(r))
}

// runList prints a line for each judgment, and its notes on standard error.
func (f *flags) runList(cmd *cobra.Command, p *decide.Policy, paths []string) error {
	out := bufio.NewWriter(cmd.OutOrStdout())
	list := func(at logscan.Place, j judgment) {
		_, _ = out.WriteString(listLine(at, j, f.JSON) + "\n") // Flush reports any error
	}
	var r *result
	err := f.Read(cmd, paths, func(logs *logscan.Logs) (err error) {
		if textout.IsTerminal(cmd.OutOrStdout()) {
			logs.Progress = nil // the list would run into it
		}
		r, err = replay(p, logs, list)
		return errors.Join(err, out.Flush())
	})
	if err != nil {
		return err
	}
	notes := textout.New(cmd.ErrOrStderr())
	r.Log.WriteNotes(notes, false)
	if err := notes.Flush(); err != nil {
		return err
	}
	if f.hasFindings(r) {
		return cli.ErrFindings
	}
	return nil
}

func (f *flags) hasFindings(r *result) bool {
	return f.strict && r.Changed+r.Unjudged+r.Log.Newer.Count > 0
}
