package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/retry-decider/decider/internal/policyfile"
)

func newCheck() *cobra.Command {
	return &cobra.Command{
		Use:   "check FILE",
		Short: "Find the errors in a policy",
		Args:  cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			p, err := policyfile.Load(args[0])
			if err != nil {
				return err
			}
			_, err = fmt.Fprintf(cmd.OutOrStdout(), "%s: ok, version %s\n", args[0], p.Version())
			return err
		},
	}
}
