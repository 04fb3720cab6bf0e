package cli

import (
	"bytes"
	"encoding/json"
	"io"

	"github.com/spf13/cobra"

	"github.com/retry-decider/decider/cmd/decider/internal/textout"
	"github.com/retry-decider/decider/internal/safejson"
)

// Output is how a command shows its result: for a person, or under --json for a program.
type Output struct{ JSON bool }

// AddFlag defines --json.
func (o *Output) AddFlag(cmd *cobra.Command) {
	cmd.Flags().BoolVar(&o.JSON, "json", false, "print the result as JSON")
}

// Show prints result as JSON, or calls write. With findings, the command then fails.
func (o *Output) Show(cmd *cobra.Command, result any, write func(*textout.Printer), findings bool) error {
	var err error
	if o.JSON {
		err = writeJSON(cmd.OutOrStdout(), result)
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

func writeJSON(out io.Writer, result any) error {
	text, err := safejson.Marshal(result)
	if err != nil {
		return err
	}
	var indented bytes.Buffer
	if err := json.Indent(&indented, text, "", "  "); err != nil {
		return err
	}
	indented.WriteByte('\n')
	_, err = indented.WriteTo(out)
	return err
}
