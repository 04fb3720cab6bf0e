package replay

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/retry-decider/decider/cmd/decider/internal/cli"
	"github.com/retry-decider/decider/cmd/decider/internal/logscan"
	"github.com/retry-decider/decider/cmd/decider/internal/textout"
	"github.com/retry-decider/decider/decide"
	"github.com/retry-decider/decider/internal/humanize"
	"github.com/retry-decider/decider/service/policyfile"
)

type replayFlags struct {
	logscan.Flags
	policyPath   string
	list, strict bool
}

// Command returns the command "decider replay".
func Command() *cobra.Command {
	var f replayFlags
	cmd := &cobra.Command{
		Use:   "replay LOG... --policy FILE",
		Short: "Show which logged decisions a new policy would change",
		Long: `Decide again about each failure in the logs of "serve --decision-log", plain or gzip,
and count what would change. Where the policy needs a body or a context value that
was not logged, the line is counted as one that cannot be judged.`,
		Example: `  decider replay decisions.jsonl --policy new.yaml
  decider replay decisions.jsonl* --policy new.yaml --since 24h --list
  decider replay decisions.jsonl --policy tidied.yaml --strict     # it must change nothing`,
		RunE: f.run,
	}
	cli.AddPolicyFlag(cmd, &f.policyPath, "judge with the policy in `FILE` (default: the built-in policy)")
	cmd.Flags().BoolVar(&f.list, "list", false, "print each line that would change or cannot be judged, in place of the summary")
	cmd.Flags().BoolVar(&f.strict, "strict", false, "exit with 1 if a decision would change or cannot be judged")
	f.AddFlags(cmd, 10)
	return cmd
}

func (f *replayFlags) run(cmd *cobra.Command, paths []string) error {
	p, err := policyfile.Load(f.policyPath)
	if err != nil {
		return err
	}
	out := bufio.NewWriter(cmd.OutOrStdout())
	var result *Result
	err = f.Read(cmd, paths, func(logs *logscan.Logs) (err error) {
		if f.list && textout.IsTerminal(cmd.OutOrStdout()) {
			logs.Progress = nil // the list would run into it
		}
		result, err = Run(p, logs, f.lister(out))
		return errors.Join(err, out.Flush())
	})
	if err != nil {
		return err
	}
	findings := f.strict && result.Changed+result.Unjudged+result.Log.Newer.Count > 0
	if !f.list {
		return f.Show(cmd, result, func(p *textout.Printer) { f.write(p, result) }, findings)
	}
	notes := textout.New(cmd.ErrOrStderr())
	result.Log.WriteNotes(notes, false)
	if err := notes.Flush(); err != nil || !findings {
		return err
	}
	return cli.ErrFindings
}

// lister returns what prints a line for --list. Flushing out reports any error.
func (f *replayFlags) lister(out *bufio.Writer) func(logscan.Place, Judgment) {
	if !f.list {
		return nil
	}
	encoder := json.NewEncoder(out)
	return func(at logscan.Place, j Judgment) {
		if f.JSON {
			_ = encoder.Encode(struct {
				logscan.Place
				Judgment
			}{at, j})
			return
		}
		line := fmt.Sprintf("%s: %s: request %q, attempt %d: %s", at, j.Kind, j.RequestID, j.Attempt, outcomeText(j.Before, j.BeforeMs))
		if j.Kind.Judged() {
			line += " -> " + outcomeText(j.After, j.AfterMs)
		}
		fmt.Fprintln(out, textout.Plain(line))
	}
}

var replaySections = []struct {
	kind          Kind
	heading, note string
}{
	{RetryToFail, "Retried before, would now fail", ""},
	{FailToRetry, "Failed before, would now be retried", "The attempts that would follow these are not in the log."},
	{LongerWait, "Would wait longer", ""},
	{ShorterWait, "Would wait less", ""},
	{OtherResume, "Would resume the stream where it restarted, or the reverse", ""},
	{OtherLabel, "The same to the caller, by another group or for another reason", ""},
	{NeedsBody, "Cannot be judged, since bodies were not logged",
		"They reach an errorRegex or a responsePath. Log with serve --decision-log-bodies, or cover that group with decider test."},
	{NeedsContext, "Cannot be judged, since a context value was not logged",
		"The policy selects on a key that the logging one did not. Log with serve --decision-log-bodies."},
	{Invalid, "Cannot be judged, since the logged request is not valid", ""},
}

func (f *replayFlags) write(p *textout.Printer, r *Result) {
	p.Linef(textout.Strong, "%s%s, replayed on policy %s", textout.Count(r.Decisions, "decision"), r.Log.TimeSpan(), r.PolicyVersion)
	totals := textout.NewTable("", ">", ">")
	total := func(name string, count int64, style textout.Style) {
		if count == 0 {
			style = textout.Normal
		}
		totals.Add(style, name, textout.Number(count), textout.Percent(count, r.Decisions))
	}
	total("would change", r.Changed, textout.Warning)
	total("would stay the same", r.Unchanged+r.Relabeled, textout.Normal)
	total("cannot be judged", r.Unjudged, textout.Warning)
	p.Table(totals)
	r.Log.WriteNotes(p, r.Approximate)

	for _, section := range replaySections {
		if count := r.Kinds[section.kind]; count > 0 {
			p.Heading(section.heading + ": " + textout.Number(count))
			f.writeGroups(p, r, section.kind)
			if section.note != "" {
				p.Linef(textout.Faint, "  %s", section.note)
			}
		}
	}
}

func (f *replayFlags) writeGroups(p *textout.Printer, r *Result, kind Kind) {
	table := textout.NewTable(">Count", "Class", "Status", "Before (mean wait)", "After", "First")
	rest, rows := r.Kinds[kind], uint16(0)
	for _, g := range r.Groups {
		if g.Kind != kind || rows == f.Top {
			continue
		}
		after := "?"
		if kind.Judged() {
			after = outcomeText(g.After, g.MeanAfterMs)
		}
		table.Add(textout.Normal, textout.Number(g.Count), g.Class, textout.Status(g.Status), outcomeText(g.Before, g.MeanBeforeMs), after, g.First.String())
		rest, rows = rest-g.Count, rows+1
	}
	p.Table(table)
	if rest > 0 {
		p.Linef(textout.Normal, "  and %s more; see --top and --list", textout.Number(rest))
	}
}

func outcomeText(o Outcome, delayMs int64) string {
	if o.Action == decide.Retry.String() {
		return "retry in " + humanize.Duration(delayMs) + " by " + o.Group
	}
	return "fail (" + o.Reason + ") by " + o.Group
}
