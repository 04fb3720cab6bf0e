package report

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/retry-decider/decider/cmd/decider/internal/cli"
	"github.com/retry-decider/decider/cmd/decider/internal/logscan"
	"github.com/retry-decider/decider/cmd/decider/internal/textout"
	"github.com/retry-decider/decider/internal/humanize"
)

type reportFlags struct {
	logscan.Flags
	markdown  bool
	requestID string
}

// Command returns the command "decider report".
func Command() *cobra.Command {
	var f reportFlags
	cmd := &cobra.Command{
		Use:   "report LOG...",
		Short: "Sum up decision logs, or follow one call through them",
		Long: `Read the logs of "serve --decision-log", plain or gzip, and print the commonest failures,
how each group's retries fared, and the failures that no rule recognized. The
summary never quotes a body or an error text.`,
		Example: `  decider report decisions.jsonl
  decider report replica-*/decisions.jsonl* --since 24h --markdown > daily.md
  decider report decisions.jsonl --request-id 7f3a`,
		RunE: f.run,
	}
	cmd.Flags().BoolVar(&f.markdown, "markdown", false, "print Markdown")
	cmd.Flags().StringVar(&f.requestID, "request-id", "", "print every attempt of the call with this `ID`; exit with 1 if there is none")
	f.AddFlags(cmd, 5)
	return cmd
}

func (f *reportFlags) run(cmd *cobra.Command, paths []string) error {
	switch {
	case f.JSON && f.markdown:
		return cli.Usagef("give --json or --markdown, not both")
	case cmd.Flags().Changed("request-id"):
		return f.follow(cmd, paths)
	}
	var r *Report
	err := f.Read(cmd, paths, func(logs *logscan.Logs) (err error) {
		r, err = Run(logs, int(f.Top))
		return err
	})
	if err != nil {
		return err
	}
	return f.Show(cmd, r, func(p *textout.Printer) {
		p.Markdown = f.markdown
		writeTotals(p, r)
		writeTopFailures(p, r)
		writeGroupCounts(p, r)
		writeUnrecognized(p, r)
	}, false)
}

func writeTotals(p *textout.Printer, r *Report) {
	p.Heading("Failed model calls" + r.Log.TimeSpan())
	p.Linef(textout.Normal, "%s in %s: %s retried, %s given up.",
		textout.Count(r.Decisions, "failed attempt"), textout.Count(r.Calls, "call"), textout.Number(r.Retries), textout.Number(r.Fails))
	if r.Reported > 0 {
		p.Linef(textout.Normal, "%s of %s succeeded (%s).", textout.Number(r.Succeeded), textout.Count(r.Reported, "reported retry"), textout.Percent(r.Succeeded, r.Reported))
	} else if r.Retries > 0 {
		p.Linef(textout.Warning, "No client reported how a retry turned out, so there are no success rates.")
	}
	if r.Retries > 0 {
		p.Linef(textout.Normal, "Callers waited %s in all, %s a retry.", humanize.Duration(r.WaitedMs), humanize.Duration(r.WaitedMs/r.Retries))
	}
	if r.Fails > 0 {
		var reasons []string
		byCount := func(a, b string) int {
			return cmp.Or(cmp.Compare(r.FailsByReason[b], r.FailsByReason[a]), cmp.Compare(a, b))
		}
		for _, reason := range slices.SortedFunc(maps.Keys(r.FailsByReason), byCount) {
			reasons = append(reasons, textout.Number(r.FailsByReason[reason])+" "+reason)
		}
		p.Linef(textout.Normal, "Given up: %s.", strings.Join(reasons, ", "))
	}
	r.Log.WriteNotes(p, r.Approximate)
}

func writeTopFailures(p *textout.Printer, r *Report) {
	if len(r.TopFailures) == 0 {
		return
	}
	p.Heading("Top failures")
	table := textout.NewTable(">Count", ">Share", "Class", "Status", "What happened", "Most from")
	for _, f := range r.TopFailures {
		most := originText(f.Most)
		if most != "" {
			most += " (" + textout.Percent(f.MostCount, f.Count) + ")"
		}
		table.Add(textout.Normal, textout.Number(f.Count), textout.Percent(f.Count, r.Decisions), f.Class, textout.Status(f.Status), f.Summary, most)
	}
	p.Table(table)
}

func writeGroupCounts(p *textout.Printer, r *Report) {
	const mostRows = 50
	if len(r.Groups) == 0 {
		return
	}
	p.Heading("Retries by group")
	table := textout.NewTable("Group", ">Failures", ">Retries", ">Waited", ">Exhausted", ">Reported", ">Succeeded", "On attempt")
	for _, g := range r.Groups[:min(len(r.Groups), mostRows)] {
		table.Add(textout.Normal, cmp.Or(g.Name, "(not named)"), textout.Number(g.Decisions), textout.Number(g.Retries), humanize.Duration(g.WaitedMs),
			textout.Number(g.Exhausted), textout.Number(g.Reported), textout.Percent(g.Succeeded, g.Reported), attemptShares(&g.Counts))
	}
	p.Table(table)
	if more := len(r.Groups) - mostRows; more > 0 {
		p.Gap()
		p.Linef(textout.Normal, "And %s more, which --json lists.", textout.Count(more, "group"))
	}
}

// attemptShares says how a group's successes divide among attempts, with the late ones together.
func attemptShares(c *Counts) string {
	const late = 5
	var counts [late + 1]int64
	for attempt, count := range c.SucceededOn {
		counts[min(attempt, late)] += count
	}
	var shares []string
	for attempt, name := range [late + 1]string{2: "2nd", "3rd", "4th", "later"} {
		if counts[attempt] > 0 && name != "" {
			shares = append(shares, name+" "+textout.Percent(counts[attempt], c.Succeeded))
		}
	}
	return strings.Join(shares, ", ")
}

func writeUnrecognized(p *textout.Printer, r *Report) {
	p.Heading(fmt.Sprintf("Failures that no rule recognized: %s", textout.Number(r.Unrecognized)))
	table := textout.NewTable(">Count", "Status", "From", "Taken by", "First", "Its request id")
	for _, u := range r.TopUnrecognized {
		table.Add(textout.Normal, textout.Number(u.Count), textout.Status(u.Status), originText(u.Origin), u.Group, u.First.String(), u.RequestID)
	}
	p.Table(table)
}

func originText(o Origin) string { return strings.TrimSpace(o.Provider + " " + o.Model) }
