package explain

import (
	"fmt"
	"slices"

	"github.com/retry-decider/decider/cmd/decider/internal/textout"
)

// write prints a timeline that has at least one wait.
func (t *timeline) write(p *textout.Printer) {
	p.Heading("Timeline, if each further attempt fails at once in the same way")
	p.Table(t.table())
	total := describeRange(t.MinTotalMs, t.MaxTotalMs)
	if first := t.Waits[0].FirstAttempt; first > 1 {
		total += fmt.Sprintf(" from attempt %d on", first)
	}
	if t.End == nil {
		p.Linef(textout.Warning, "  Still retrying after %d attempts and a total wait of %s.",
			t.Waits[len(t.Waits)-1].LastAttempt, total)
		return
	}
	p.Linef(textout.Strong, "  %s, with a total wait of %s.", textout.Count(int64(t.End.Attempt), "attempt"), total)
	if t.SampleCalls > 0 {
		p.Linef(textout.Normal, "  With a deadline or routes, jitter may change the call's course. "+
			"The total is the range of %d sample calls.", t.SampleCalls)
	}
}

// table has a column for the route only if there are routes, and one for the class only if it varies.
func (t *timeline) table() *textout.Table {
	first := t.Waits[0].attemptKind
	showRoute := first.Route != ""
	showClass := slices.ContainsFunc(t.Waits, func(w wait) bool { return w.Class != first.Class })
	if t.End != nil && t.End.Class != first.Class {
		showClass = true
	}
	row := func(attempts string, kind attemptKind, then, reason string) []string {
		cells := []string{attempts}
		if showRoute {
			cells = append(cells, kind.Route)
		}
		if showClass {
			cells = append(cells, kind.Class)
		}
		return append(cells, then, reason)
	}

	table := textout.NewTable(row(">Attempt", attemptKind{Route: "Route", Class: "Failure"}, "Then", "Reason")...)
	for _, w := range t.Waits {
		attempts := fmt.Sprint(w.FirstAttempt)
		if w.LastAttempt > w.FirstAttempt {
			attempts += fmt.Sprint("-", w.LastAttempt)
		}
		table.Add(textout.Normal, row(attempts, w.attemptKind, w.describe(), w.Reason)...)
	}
	if t.End == nil {
		table.Add(textout.Warning, row("...", attemptKind{}, "and so on", "")...)
	} else {
		table.Add(textout.Bad, row(fmt.Sprint(t.End.Attempt), t.End.attemptKind, "fail", t.End.Reason)...)
	}
	return table
}

func (w waitKind) describe() string {
	waiting := "wait " + describeRange(w.MinMs, w.MaxMs)
	switch {
	case w.MovesTo == "":
		return waiting
	case w.MaxMs == 0:
		return "move to " + w.MovesTo
	}
	return waiting + ", move to " + w.MovesTo
}
