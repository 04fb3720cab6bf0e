package report

import (
	"github.com/spf13/cobra"

	"github.com/retry-decider/decider/cmd/decider/internal/cli"
	"github.com/retry-decider/decider/cmd/decider/internal/logscan"
	"github.com/retry-decider/decider/cmd/decider/internal/textout"
)

type flags struct {
	logscan.Flags
	markdown  bool
	requestID string
}

// Command returns the command "decider report".
func Command() *cobra.Command {
	var f flags
	cmd := &cobra.Command{
		Use:   "report LOG...",
		Short: "Sum up decision logs, or follow one call through them",
		Long: `Read the logs of "serve --decision-log", plain or gzip, and print the commonest failures,
how each group's retries fared, how often probes and moves between routes succeeded, and
the failures that no rule recognized. The summary never quotes a body or an error text.`,
		Example: `  decider report decisions.jsonl
  decider report replica-*/decisions.jsonl* --since 24h --markdown > daily.md
  decider report decisions.jsonl --request-id 7f3a`,
		RunE: f.run,
	}
	cmd.Flags().BoolVar(&f.markdown, "markdown", false, "print Markdown")
	cmd.Flags().StringVar(&f.requestID, "request-id", "",
		"print every attempt of the call with this `ID`; exit with 1 if there is none")
	f.AddFlags(cmd, 5)
	return cmd
}

func (f *flags) run(cmd *cobra.Command, paths []string) error {
	switch {
	case f.JSON && f.markdown:
		return cli.Usagef("give --json or --markdown, not both")
	case f.requestID != "":
		return f.runOneCall(cmd, paths)
	case cmd.Flags().Changed("request-id"):
		return cli.Usagef("--request-id is empty")
	}
	var s *summary
	err := f.Read(cmd, paths, func(logs *logscan.Logs) (err error) {
		s, err = summarize(logs, int(f.Top))
		return err
	})
	if err != nil {
		return err
	}
	write := func(p *textout.Printer) {
		p.Markdown = f.markdown
		s.write(p)
	}
	return f.Show(cmd, s, write, false)
}

func (f *flags) runOneCall(cmd *cobra.Command, paths []string) error {
	var c *call
	err := f.Read(cmd, paths, func(logs *logscan.Logs) (err error) {
		c, err = findCall(logs, f.requestID)
		return err
	})
	if err != nil {
		return err
	}
	write := func(p *textout.Printer) {
		p.Markdown = f.markdown
		c.write(p)
		c.Log.WriteNotes(p, false)
	}
	return f.Show(cmd, c, write, len(c.Records) == 0)
}
