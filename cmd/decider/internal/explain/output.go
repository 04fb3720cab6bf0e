package explain

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/retry-decider/decider/cmd/decider/internal/textout"
	"github.com/retry-decider/decider/decide"
	"github.com/retry-decider/decider/internal/humanize"
)

type explainResult struct {
	Decision json.RawMessage `json:"decision"` // a DecideResponse with its trace
	Timeline Timeline        `json:"timeline"`
}

// traceSections sorts the stages of a trace under headings.
var traceSections = []struct {
	heading string
	stages  []string
}{
	{"Failure", []string{"classify", "hint"}},
	{"Groups, in order", []string{"match"}},
	{"Context", []string{"context"}},
	{"Settings, and the layer that sets each", []string{"setting"}},
	{"Guards and delay", []string{"guard", "delay"}},
}

func writeExplanation(p *textout.Printer, e *Explanation) {
	d := &e.Decision
	if d.Action == decide.Retry {
		p.Linef(textout.Good, "RETRY in %s (%s, group %s)", between(int64(d.LeastDelayMs), int64(d.MostDelayMs)), d.Reason, d.Group)
	} else {
		p.Linef(textout.Bad, "FAIL (%s, group %s)", d.Reason, d.Group)
	}
	p.Linef(textout.Normal, "%s", d.Message)
	if d.LeastDelayMs < d.MostDelayMs {
		p.Linef(textout.Faint, "the jitter shown is that of request id %q", e.RequestID)
	}
	if advice := d.Advice.String(); advice != "" {
		p.Linef(textout.Normal, "advice: %s", advice)
	}
	if d.Resume {
		p.Linef(textout.Normal, "resume from the last token")
	}
	for _, section := range traceSections {
		steps := slices.DeleteFunc(slices.Clone(d.Trace), func(s decide.Step) bool { return !slices.Contains(section.stages, s.Stage) })
		if len(steps) > 0 {
			p.Heading(section.heading)
			p.Table(stepTable(steps))
		}
	}
	if len(e.Timeline.Waits) > 0 {
		writeTimeline(p, &e.Timeline)
	}
}

func stepTable(steps []decide.Step) *textout.Table {
	table := textout.NewTable("", "", "")
	var rule string
	for _, step := range steps {
		switch step.Stage {
		case "classify":
			table.Add(textout.Normal, "class", step.Detail, "")
			rule = step.Subject
		case "evidence":
			table.Add(textout.Normal, "evidence", step.Detail+" (rule "+rule+")", "")
		case "hint":
			table.Add(textout.Normal, "hint", strings.TrimSuffix(step.Detail+" (from "+step.Subject+")", " (from none)"), "")
		case "guard":
			table.Add(textout.Normal, "guards", step.Detail, "")
		default:
			table.Add(textout.Normal, step.Subject, step.Detail, step.Layer)
		}
	}
	return table
}

func writeTimeline(p *textout.Printer, t *Timeline) {
	p.Heading("Timeline, if each attempt fails at once in the same way")
	table := textout.NewTable(">Attempt", "Then", "Reason")
	for _, w := range t.Waits {
		attempts := fmt.Sprint(w.FirstAttempt)
		if w.LastAttempt > w.FirstAttempt {
			attempts += fmt.Sprint("-", w.LastAttempt)
		}
		table.Add(textout.Normal, attempts, "wait "+between(w.LeastMs, w.MostMs), w.Reason)
	}
	total := between(t.LeastTotalMs, t.MostTotalMs)
	if first := t.Waits[0].FirstAttempt; first > 1 {
		total += fmt.Sprintf(" from attempt %d on", first)
	}
	if t.End == nil {
		table.Add(textout.Warning, "...", "and so on", "")
		p.Table(table)
		p.Linef(textout.Warning, "  Still retrying after %d attempts and a total wait of %s.", t.Waits[len(t.Waits)-1].LastAttempt, total)
		return
	}
	table.Add(textout.Bad, fmt.Sprint(t.End.Attempt), "fail", t.End.Reason)
	p.Table(table)
	p.Linef(textout.Strong, "  %s, with a total wait of %s.", textout.Count(int64(t.End.Attempt), "attempt"), total)
	if t.SampleCalls > 0 {
		p.Linef(textout.Normal, "  A deadline applies, so jitter may change the number of attempts. The total is the range of %d sample calls.", t.SampleCalls)
	}
}

func between(leastMs, mostMs int64) string {
	if leastMs == mostMs {
		return humanize.Duration(leastMs)
	}
	return humanize.Duration(leastMs) + " to " + humanize.Duration(mostMs)
}
