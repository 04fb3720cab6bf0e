package replay

import (
	"fmt"

	"github.com/retry-decider/decider/cmd/decider/internal/logscan"
	"github.com/retry-decider/decider/cmd/decider/internal/textout"
	"github.com/retry-decider/decider/internal/safejson"
)

var sections = []struct {
	kind          kind
	heading, note string
}{
	{retryToFail, "Retried before, would now fail", ""},
	{failToRetry, "Failed before, would now be retried", "The attempts that would follow these are not in the log."},
	{otherRoute, "Would use another route", "What that route would have answered is not in the log."},
	{notReached, "Would not be reached, since the call would have failed or changed route before", ""},
	{longerWait, "Would wait longer", ""},
	{shorterWait, "Would wait less", ""},
	{otherResume, "Would resume the stream where it restarted, or the reverse", ""},
	{otherLine, "Would treat the line differently", "The state of each line is taken as it was logged."},
	{otherLabel, "The same to the caller, by another group or for another reason", ""},
	{
		needsBody, "Cannot be judged, since bodies were not logged",
		"They reach an errorRegex or a responsePath. " +
			"Log with serve --decision-log-bodies, or cover that group with decider test.",
	},
	{
		needsContext, "Cannot be judged, since a context value was not logged",
		"The policy selects on a key that the logging one did not. Log with serve --decision-log-bodies.",
	},
	{
		needsHistory, "Cannot be judged, since the call's history cannot be rebuilt",
		"Another group takes them, and the call's earlier lines are missing, not judged or without a request id. " +
			"Give every replica's log.",
	},
	{invalid, "Cannot be judged, since the logged request is not valid", ""},
}

// write prints the summary, with at most maxRows rows for each kind of change.
func (r *result) write(p *textout.Printer, maxRows int) {
	p.Linef(textout.Strong, "%s%s, replayed on policy %s",
		textout.Count(r.Decisions, "decision"), r.Log.TimeSpan(), r.PolicyVersion)
	totals := textout.NewTable("", ">", ">")
	addTotal := func(name string, count int64, style textout.Style) {
		if count == 0 {
			style = textout.Normal
		}
		totals.Add(style, name, textout.Number(count), textout.Percent(count, r.Decisions))
	}
	addTotal("would change", r.Changed, textout.Warning)
	addTotal("would stay the same", r.Unchanged+r.Relabeled, textout.Normal)
	addTotal("cannot be judged", r.Unjudged, textout.Warning)
	p.Table(totals)
	r.Log.WriteNotes(p, r.Approximate)

	for _, section := range sections {
		count := r.Kinds[section.kind]
		if count == 0 {
			continue
		}
		p.Heading(section.heading + ": " + textout.Number(count))
		r.writeRows(p, section.kind, maxRows)
		if section.note != "" {
			p.Linef(textout.Faint, "  %s", section.note)
		}
	}
}

func (r *result) writeRows(p *textout.Printer, k kind, maxRows int) {
	table := textout.NewTable(">Count", "Class", "Status", "Before (mean wait)", "After", "First")
	notShown, shownRows := r.Kinds[k], 0
	for _, row := range r.Rows {
		if row.Kind != k || shownRows == maxRows {
			continue
		}
		after := "?"
		if k.hasDecision() {
			after = row.After.describe(row.MeanAfterMs)
		} else if k.judged() {
			after = "-"
		}
		table.Add(textout.Normal, textout.Number(row.Count), row.Class, textout.Status(row.Status),
			row.Before.describe(row.MeanBeforeMs), after, row.First.String())
		notShown -= row.Count
		shownRows++
	}
	p.Table(table)
	if notShown > 0 {
		p.Linef(textout.Normal, "  and %s more; see --top and --list", textout.Number(notShown))
	}
}

// listLine returns the line of --list for one judgment.
func listLine(at logscan.Place, j judgment, asJSON bool) string {
	if asJSON {
		text, _ := safejson.Marshal(struct { // these hold nothing that JSON lacks
			logscan.Place
			judgment
		}{at, j})
		return string(text)
	}
	line := fmt.Sprintf("%s: %s: request %q, attempt %d: %s",
		at, j.Kind, j.RequestID, j.Attempt, j.Before.describe(j.BeforeMs))
	if j.Kind.hasDecision() {
		line += " -> " + j.After.describe(j.AfterMs)
	}
	return textout.Plain(line)
}
