package cli

import (
	"encoding/json"

	"github.com/spf13/cobra"

	"github.com/retry-decider/decider/cmd/decider/internal/textout"
)

// Output is how a command shows its result: for a person, or under --json for a program.
type Output struct{ JSON bool }

// AddFlag defines --json.
func (o *Output) AddFlag(cmd *cobra.Command) {
	cmd.Flags().BoolVar(&o.JSON, "json", false, "print the result as JSON")
}

// Show prints result as JSON, or calls write. With findings, the command then fails.
func (o *Output) Show(cmd *cobra.Command, result any, write func(*textout.Printer), findings bool) (err error) {
	if o.JSON {
		encoder := json.NewEncoder(cmd.OutOrStdout())
		encoder.SetEscapeHTML(false)
		encoder.SetIndent("", "  ")
		err = encoder.Encode(result)
	} else {
		p := textout.New(cmd.OutOrStdout())
		write(p)
		err = p.Flush()
	}
	if err == nil && findings {
		return ErrFindings
	}
	return err
}
