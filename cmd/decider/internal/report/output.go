package report

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/retry-decider/decider/cmd/decider/internal/textout"
	"github.com/retry-decider/decider/internal/humanize"
)

// maxRows bounds the tables that are not rankings: those of groups, probes and moves.
const maxRows = 50

func (s *summary) write(p *textout.Printer) {
	s.writeTotals(p)
	if len(s.TopFailures) > 0 {
		s.writeTopFailures(p)
	}
	if len(s.Groups) > 0 {
		s.writeGroups(p)
	}
	if len(s.Probes) > 0 {
		s.writeProbes(p)
	}
	if len(s.Moves) > 0 {
		s.writeMoves(p)
	}
	s.writeUnrecognized(p)
}

func (s *summary) writeTotals(p *textout.Printer) {
	p.Heading("Failed model calls" + s.Log.TimeSpan())
	p.Linef(textout.Normal, "%s in %s: %s retried, %s given up.", textout.Count(s.Decisions, "failed attempt"),
		textout.Count(s.Calls, "call"), textout.Number(s.Retries), textout.Number(s.Fails))
	if s.Reported > 0 {
		p.Linef(textout.Normal, "%s of %s succeeded (%s).",
			textout.Number(s.Succeeded), textout.Count(s.Reported, "reported retry"), s.successRate())
	} else if s.Retries > 0 {
		p.Linef(textout.Warning, "No client reported how a retry turned out, so there are no success rates.")
	}
	if s.Retries > 0 {
		p.Linef(textout.Normal, "Callers waited %s in all, %s a retry.",
			humanize.Duration(s.WaitedMs), humanize.Duration(s.WaitedMs/s.Retries))
	}
	if s.Fails > 0 {
		p.Linef(textout.Normal, "Given up: %s.", describeCounts(s.FailsByReason))
	}
	if s.LineClosures > 0 {
		p.Linef(textout.Normal, "%s closed a line.", textout.Count(s.LineClosures, "decision"))
	}
	if s.Uncertain > 0 {
		p.Linef(textout.Normal, "The classifier was uncertain of %s (%s).",
			textout.Count(s.Uncertain, "failure"), textout.Percent(s.Uncertain, s.Decisions))
	}
	s.Log.WriteNotes(p, s.Approximate)
}

// describeCounts writes "3 deadline, 1 budget", with the largest first.
func describeCounts(counts map[string]int64) string {
	byCount := func(a, b string) int { return cmp.Or(cmp.Compare(counts[b], counts[a]), cmp.Compare(a, b)) }
	var parts []string
	for _, name := range slices.SortedFunc(maps.Keys(counts), byCount) {
		parts = append(parts, textout.Number(counts[name])+" "+name)
	}
	return strings.Join(parts, ", ")
}

func (s *summary) writeTopFailures(p *textout.Printer) {
	p.Heading("Top failures")
	table := textout.NewTable(">Count", ">Share", "Class", "Status", "Scope", "What happened", "Most from")
	for _, f := range s.TopFailures {
		from := f.TopSource.describe()
		if from != "" {
			from += " (" + textout.Percent(f.TopSourceCount, f.Count) + ")"
		}
		what := f.Summary
		if f.Uncertain {
			what += " (uncertain)"
		}
		table.Add(textout.Normal, textout.Number(f.Count), textout.Percent(f.Count, s.Decisions),
			f.Class, textout.Status(f.Status), f.Scope, what, from)
	}
	p.Table(table)
}

func (s *summary) writeGroups(p *textout.Printer) {
	p.Heading("Retries by group")
	table := textout.NewTable(
		"Group", ">Failures", ">Retries", ">Waited", ">Exhausted", ">Reported", ">Succeeded", "On attempt")
	for _, g := range first(s.Groups, maxRows) {
		table.Add(textout.Normal, cmp.Or(g.Name, "(not named)"), textout.Number(g.Decisions),
			textout.Number(g.Retries), humanize.Duration(g.WaitedMs), textout.Number(g.Exhausted),
			textout.Number(g.Reported), g.successRate(), g.attemptShares())
	}
	p.Table(table)
	writeLeftOut(p, len(s.Groups))
}

// attemptShares says how a group's successes divide among attempts, with the late ones together.
func (c *counts) attemptShares() string {
	const firstRetry = 2
	names := []string{"2nd", "3rd", "4th", "later"}
	successes := make([]int64, len(names))
	for attempt, count := range c.SucceededOn {
		if attempt >= firstRetry {
			successes[min(int(attempt)-firstRetry, len(names)-1)] += count
		}
	}
	var shares []string
	for i, name := range names {
		if successes[i] > 0 {
			shares = append(shares, name+" "+textout.Percent(successes[i], c.Succeeded))
		}
	}
	return strings.Join(shares, ", ")
}

func (s *summary) writeProbes(p *textout.Printer) {
	p.Heading("Probes of uncertain failures, by rule")
	table := textout.NewTable("Rule", "Class", "Read as", ">Probes", ">Reported", ">Succeeded")
	for _, row := range first(s.Probes, maxRows) {
		guess := "permanent"
		if row.Transient {
			guess = "transient"
		}
		table.Add(textout.Normal, row.Rule, row.Class, guess,
			textout.Number(row.Count), textout.Number(row.Reported), row.successRate())
	}
	p.Table(table)
	writeLeftOut(p, len(s.Probes))
}

func (s *summary) writeMoves(p *textout.Printer) {
	p.Heading("Moves between routes")
	table := textout.NewTable("From", "To", "Class", ">Moves", ">Reported", ">Succeeded")
	for _, row := range first(s.Moves, maxRows) {
		table.Add(textout.Normal, row.From, row.To, row.Class,
			textout.Number(row.Count), textout.Number(row.Reported), row.successRate())
	}
	p.Table(table)
	writeLeftOut(p, len(s.Moves))
}

func (s *summary) writeUnrecognized(p *textout.Printer) {
	p.Heading("Failures that no rule recognized: " + textout.Number(s.Unrecognized))
	table := textout.NewTable(">Count", "Status", "From", "Taken by", "First", "Its request id")
	for _, u := range s.TopUnrecognized {
		table.Add(textout.Normal, textout.Number(u.Count), textout.Status(u.Status),
			u.describe(), u.Group, u.First.String(), u.RequestID)
	}
	p.Table(table)
}

// writeLeftOut follows a table that had the given number of rows to show.
func writeLeftOut(p *textout.Printer, rows int) {
	if rows > maxRows {
		p.Gap()
		p.Linef(textout.Normal, "And %s more, which --json lists.", textout.Count(rows-maxRows, "row"))
	}
}

func (o outcomes) successRate() string { return textout.Percent(o.Succeeded, o.Reported) }

func (s source) describe() string { return strings.TrimSpace(s.Provider + " " + s.Model) }
