package report

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/retry-decider/decider/cmd/decider/internal/textout"
	"github.com/retry-decider/decider/decide"
	"github.com/retry-decider/decider/internal/humanize"
)

func (c *call) write(p *textout.Printer) {
	if len(c.Records) == 0 {
		p.Linef(textout.Bad, "No record in %s has the request id %q.", textout.Count(c.Log.Lines, "line"), c.RequestID)
		return
	}
	p.Heading("Call " + c.RequestID)
	p.Table(c.table())
	p.Gap()
	var waitedMs int64
	for _, r := range c.Records {
		waitedMs += int64(r.Decision.DelayMs)
	}
	p.Linef(textout.Strong, "%s, after waiting %s.", c.describeEnd(), humanize.Duration(waitedMs))
	if c.LeftOut > 0 {
		p.Linef(textout.Warning, "Left out %s more with this id.", textout.Count(c.LeftOut, "record"))
	}
	c.writeTexts(p)
}

// table has a row for each attempt.
func (c *call) table() *textout.Table {
	table := textout.NewTable("Time (UTC)", ">Attempt", "To", "Status", "Class", "Group", "What happened")
	retryRoute := "" // of the latest decision
	for i, r := range c.Records {
		when := r.Time.UTC().Format("2006-01-02 15:04:05.000")
		to := source{r.Provider, r.Model}.describe()
		if r.Report == nil {
			table.Add(textout.Normal, when, fmt.Sprint(r.Attempt), cmp.Or(r.FailedRoute(), to),
				textout.Status(r.Status), r.Classification.Class, r.Decision.Group, r.Decision.Message)
			retryRoute = r.Decision.Route
			continue
		}
		// A report is about the attempt after its own, yet repeats the provider and model that failed.
		to = cmp.Or(retryRoute, to)
		nextRowTells := i+1 < len(c.Records) && c.Records[i+1].Attempt == r.Attempt+1
		if r.Report.Success {
			table.Add(textout.Good, when, fmt.Sprint(r.Attempt+1), to, "", "", "", "succeeded")
		} else if !nextRowTells {
			table.Add(textout.Normal, when, fmt.Sprint(r.Attempt+1), to, "", "", "", "reported as failed")
		}
	}
	return table
}

func (c *call) describeEnd() string {
	last := c.Records[len(c.Records)-1]
	switch {
	case last.Report != nil && last.Report.Success:
		return fmt.Sprint("Succeeded on attempt ", last.Attempt+1)
	case last.Report == nil && last.Decision.Action == decide.Fail.String():
		return fmt.Sprintf("Given up on attempt %d (%s)", last.Attempt, last.Decision.Reason)
	}
	return "The logs do not show how the call ended"
}

// writeTexts shows what the provider said, if that was logged, each time that it changes.
func (c *call) writeTexts(p *textout.Printer) {
	const maxShownBytes = 400
	previous := ""
	for _, r := range c.Records {
		if r.Texts == nil {
			continue
		}
		text := strings.Join(strings.Fields(r.Texts.Error+" "+r.Texts.Body), " ")
		if text != previous && text != "" {
			p.Linef(textout.Normal, "Attempt %d got: %s", r.Attempt, humanize.Clip(text, maxShownBytes))
			previous = text
		}
	}
}
