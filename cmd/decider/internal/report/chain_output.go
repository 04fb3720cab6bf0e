package report

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/retry-decider/decider/cmd/decider/internal/cli"
	"github.com/retry-decider/decider/cmd/decider/internal/logscan"
	"github.com/retry-decider/decider/cmd/decider/internal/textout"
	"github.com/retry-decider/decider/decide"
	"github.com/retry-decider/decider/internal/humanize"
)

func (f *reportFlags) follow(cmd *cobra.Command, paths []string) error {
	if f.requestID == "" {
		return cli.Usagef("--request-id is empty")
	}
	var chain *Chain
	err := f.Read(cmd, paths, func(logs *logscan.Logs) (err error) {
		chain, err = Follow(*logs, f.requestID)
		return err
	})
	if err != nil {
		return err
	}
	return f.Show(cmd, chain, func(p *textout.Printer) {
		p.Markdown = f.markdown
		writeChain(p, chain)
		chain.Log.WriteNotes(p, false)
	}, len(chain.Records) == 0)
}

func writeChain(p *textout.Printer, chain *Chain) {
	if len(chain.Records) == 0 {
		p.Linef(textout.Bad, "No record in %s has the request id %q.", textout.Count(chain.Log.Lines, "line"), chain.RequestID)
		return
	}
	p.Heading("Call " + chain.RequestID)
	table := textout.NewTable("Time (UTC)", ">Attempt", "To", "Status", "Class", "Group", "What happened")
	var waitedMs int64
	for i, r := range chain.Records {
		when, to := r.Time.UTC().Format("2006-01-02 15:04:05.000"), originText(Origin{Provider: r.Provider, Model: r.Model})
		switch {
		case r.Report == nil:
			waitedMs += int64(r.Decision.DelayMs)
			table.Add(textout.Normal, when, fmt.Sprint(r.Attempt), to, textout.Status(r.Status), r.Classification.Class, r.Decision.Group, r.Decision.Message)
		case r.Report.Success:
			table.Add(textout.Good, when, fmt.Sprint(r.Attempt+1), to, "", "", "", "succeeded")
		case i+1 == len(chain.Records) || chain.Records[i+1].Attempt != r.Attempt+1: // else the next row says it
			table.Add(textout.Normal, when, fmt.Sprint(r.Attempt+1), to, "", "", "", "reported as failed")
		}
	}
	p.Table(table)
	p.Gap()
	p.Linef(textout.Strong, "%s, after waiting %s.", chainEnd(chain.Records[len(chain.Records)-1]), humanize.Duration(waitedMs))
	if chain.LeftOut > 0 {
		p.Linef(textout.Warning, "Left out %s more with this id.", textout.Count(chain.LeftOut, "record"))
	}
	writeTexts(p, chain)
}

func chainEnd(last Link) string {
	switch {
	case last.Report != nil && last.Report.Success:
		return fmt.Sprint("Succeeded on attempt ", last.Attempt+1)
	case last.Report == nil && last.Decision.Action == decide.Fail.String():
		return fmt.Sprintf("Given up on attempt %d (%s)", last.Attempt, last.Decision.Reason)
	}
	return "The logs do not show how the call ended"
}

// writeTexts shows what the provider said, if that was logged, each time that it changes.
func writeTexts(p *textout.Printer, chain *Chain) {
	previous := ""
	for _, r := range chain.Records {
		if r.Texts == nil {
			continue
		}
		if text := strings.Join(strings.Fields(r.Texts.Error+" "+r.Texts.Body), " "); text != previous && text != "" {
			p.Linef(textout.Normal, "Attempt %d got: %s", r.Attempt, humanize.Clip(text, 400))
			previous = text
		}
	}
}
