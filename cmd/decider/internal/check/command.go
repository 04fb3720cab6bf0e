// Package check is the command "decider check".
// It finds the errors and likely mistakes in a policy.
package check

import (
	"github.com/spf13/cobra"

	"github.com/retry-decider/decider/cmd/decider/internal/cli"
)

// Command returns the command "decider check".
func Command() *cobra.Command {
	var out cli.Output
	var strict bool
	cmd := &cobra.Command{
		Use:   "check FILE",
		Short: "Find the errors and likely mistakes in a policy or a routes file",
		Long: `Load a policy as serve would. Print each error or warning with its position and a
remedy, and each group's attempts and longest total wait. A file with the key
"routes" is read as the proxy would, and its routes are listed.

The exit status is 1 if there is an error or, under --strict, a warning.`,
		Example: `  decider check policy.yaml
  decider check --strict policy.yaml     # in CI
  decider check ~/.dsh/profiles/web/cordis.patch.yml
  decider check routes.yaml`,
		Args:              cobra.ExactArgs(1),
		ValidArgsFunction: cobra.FixedCompletions(cli.PolicyExtensions, cobra.ShellCompDirectiveFilterFileExt),
		RunE: func(cmd *cobra.Command, args []string) error {
			if args[0] == "" {
				return cli.Usagef("the file's name is empty")
			}
			if data, isRoutes := readIfRoutes(args[0]); isRoutes {
				return checkRoutes(cmd, &out, args[0], data, strict)
			}
			return checkPolicy(cmd, &out, args[0], strict)
		},
	}
	cmd.Flags().BoolVar(&strict, "strict", false, "fail on warnings too")
	out.AddFlag(cmd)
	return cmd
}
