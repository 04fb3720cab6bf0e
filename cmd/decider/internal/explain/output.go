package explain

import (
	"fmt"
	"slices"
	"strings"

	"github.com/retry-decider/decider/cmd/decider/internal/textout"
	"github.com/retry-decider/decider/decide"
	"github.com/retry-decider/decider/internal/humanize"
)

// traceSections sorts the stages of a trace that follow the classification under headings.
var traceSections = []struct {
	heading string
	stages  []string
}{
	{"Groups, in order", []string{"match"}},
	{"Context", []string{"context"}},
	{"Settings, and the layer that sets each", []string{"setting"}},
	{"Guards and delay", []string{"history", "guard", "delay"}},
	{"Routes", []string{"route"}},
	{"The line", []string{"line"}},
}

func (e *explanation) write(p *textout.Printer) {
	e.writeVerdict(p)
	e.writeAlternatives(p)
	e.writeFailure(p)
	for _, section := range traceSections {
		if steps := stepsOf(&e.decision, section.stages...); len(steps) > 0 {
			p.Heading(section.heading)
			p.Table(stepTable(steps))
		}
	}
	if e.Line != nil {
		e.Line.write(p)
	}
	if len(e.Timeline.Waits) > 0 {
		e.Timeline.write(p)
	}
}

func (e *explanation) writeVerdict(p *textout.Printer) {
	d := &e.decision
	style := textout.Good
	if d.Action == decide.Fail {
		style = textout.Bad
	}
	p.Linef(style, "%s", verdict(d))
	p.Linef(textout.Normal, "%s", d.Message)
	if d.LeastDelayMs < d.MostDelayMs {
		p.Linef(textout.Faint, "the jitter shown is that of request id %q", e.request.RequestId)
	}
	if advice := d.Advice.String(); advice != "" {
		p.Linef(textout.Normal, "advice: %s", advice)
	}
	if d.Resume {
		p.Linef(textout.Normal, "resume from the last token")
	}
	if e.unknownProvider {
		p.Linef(textout.Warning, "the file sets up no provider named %q; check the name", e.request.Provider)
	}
	if e.unreached > 0 {
		p.Linef(textout.Warning, "this is about attempt %d: the call ends there, and never meets the last %s",
			e.request.Attempt, textout.Count(e.unreached, "failure"))
	}
}

// verdict sums up a decision in one line.
func verdict(d *decide.Decision) string {
	why := fmt.Sprintf("(%s, group %s)", d.Reason, d.Group)
	delay := describeRange(int64(d.LeastDelayMs), int64(d.MostDelayMs))
	switch {
	case d.Action == decide.Fail:
		return "FAIL " + why
	case d.Reason == decide.Failover:
		return fmt.Sprintf("RETRY in %s on route %s %s", delay, d.Route, why)
	}
	return fmt.Sprintf("RETRY in %s %s", delay, why)
}

func (e *explanation) writeAlternatives(p *textout.Printer) {
	if len(e.Alternatives) == 0 {
		return
	}
	p.Heading("A client would name its provider and model, and this policy then decides otherwise")
	table := textout.NewTable("", "")
	for _, other := range e.Alternatives {
		with := "with"
		if other.Provider != "" {
			with += " --provider " + other.Provider
		}
		if other.Model != "" {
			with += " --model " + other.Model
		}
		table.Add(textout.Warning, with, other.verdict)
	}
	p.Table(table)
}

func (e *explanation) writeFailure(p *textout.Printer) {
	c := &e.decision.Classification
	p.Heading("Failure")
	table := textout.NewTable("", "")
	table.Add(textout.Normal, "given", describeFacts(e.request))
	for _, step := range stepsOf(&e.decision, "classify", "evidence", "hint") {
		switch {
		case step.Stage == "classify":
			table.Add(textout.Normal, "class", step.Detail)
			table.Add(textout.Normal, "scope", c.Scope.String())
		case step.Stage == "evidence":
			table.Add(textout.Normal, "evidence", step.Detail+" (rule "+c.Rule+")")
		case c.HintMs > 0:
			table.Add(textout.Normal, "hint", step.Detail+" (from "+c.HintSource+")")
		default:
			table.Add(textout.Normal, "hint", step.Detail)
		}
	}
	if c.Uncertain {
		table.Add(textout.Warning, "uncertain", "the evidence is weak, or contradicts itself")
	}
	p.Table(table)
}

// describeFacts tells how the input was read, without quoting it.
func describeFacts(req *request) string {
	facts := []string{"status " + textout.Status(req.Status)}
	if len(req.Headers) > 0 {
		facts = append(facts, textout.Count(len(req.Headers), "header"))
	}
	if req.Body != "" {
		facts = append(facts, "a body of "+textout.Count(len(req.Body), "byte"))
	}
	if req.Error != "" {
		facts = append(facts, "an error text of "+textout.Count(len(req.Error), "byte"))
	}
	return fmt.Sprintf("%s, on attempt %d", strings.Join(facts, ", "), req.Attempt)
}

func (l *lineEffects) write(p *textout.Printer) {
	p.Heading("The line, in a client that keeps one")
	table := textout.NewTable("", "", "")
	add := func(when string, steps []decide.Step) {
		for _, step := range steps {
			table.Add(textout.Normal, when, step.Subject, step.Detail)
			when = ""
		}
	}
	if slices.Equal(l.Alone.steps, l.InCrowd.steps) {
		add("alone or in a crowd", l.Alone.steps)
	} else {
		add("alone", l.Alone.steps)
		add(fmt.Sprintf("%d fail together", crowdSize), l.InCrowd.steps)
	}
	p.Table(table)
}

// stepsOf returns the steps of a decision's trace that belong to the stages.
func stepsOf(d *decide.Decision, stages ...string) []decide.Step {
	var steps []decide.Step
	for _, step := range d.Trace {
		if slices.Contains(stages, step.Stage) {
			steps = append(steps, step)
		}
	}
	return steps
}

func stepTable(steps []decide.Step) *textout.Table {
	table := textout.NewTable("", "", "")
	// A DeepSeek Harness retryPolicy becomes several groups of one name, which often miss alike.
	for _, step := range slices.Compact(steps) {
		if step.Stage == "guard" {
			step.Subject = "guards"
		}
		table.Add(textout.Normal, step.Subject, step.Detail, step.Layer)
	}
	return table
}

func describeRange(minMs, maxMs int64) string {
	if minMs == maxMs {
		return humanize.Duration(minMs)
	}
	return humanize.Duration(minMs) + " to " + humanize.Duration(maxMs)
}
