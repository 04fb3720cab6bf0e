package main

import (
	"encoding/json"
	"errors"

	"github.com/spf13/cobra"

	"github.com/retry-decider/decider/cmd/decider/internal/textout"
)

// output is how a command shows its result: for a person, or under --json for a program.
type output struct{ json bool }

func (o *output) addFlag(cmd *cobra.Command) {
	cmd.Flags().BoolVar(&o.json, "json", false, "print the result as JSON")
}

// show prints result as JSON, or calls write. With findings, the command then fails.
func (o *output) show(cmd *cobra.Command, result any, write func(*textout.Page), findings bool) (err error) {
	if o.json {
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
		return errFindings
	}
	return err
}

var policyExtensions = []string{"yaml", "yml", "json"}

func addPolicyFlag(cmd *cobra.Command, path *string, usage string) {
	cmd.Flags().StringVar(path, "policy", "", usage)
	_ = cmd.MarkFlagFilename("policy", policyExtensions...) // fails only for a flag that does not exist
}

// takeFiles makes cmd take one or more files, and the shell offer those with the extensions.
func takeFiles(cmd *cobra.Command, what string, extensions ...string) {
	cmd.Args = func(_ *cobra.Command, args []string) error {
		if len(args) == 0 {
			return errors.New("name " + what)
		}
		return nil
	}
	if extensions != nil {
		cmd.ValidArgsFunction = cobra.FixedCompletions(extensions, cobra.ShellCompDirectiveFilterFileExt)
	}
}
