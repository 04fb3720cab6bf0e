package cli

import (
	"errors"
	"io"
	"os"

	"github.com/spf13/cobra"
)

// PolicyExtensions are the endings of the files that the shell offers as a policy.
var PolicyExtensions = []string{"yaml", "yml", "json"}

// AddPolicyFlag defines --policy.
func AddPolicyFlag(cmd *cobra.Command, path *string, usage string) {
	cmd.Flags().StringVar(path, "policy", "", usage)
	_ = cmd.MarkFlagFilename("policy", PolicyExtensions...) // fails only for a flag that does not exist
}

// TakeFiles makes cmd take one or more files, and the shell offer those with the extensions.
func TakeFiles(cmd *cobra.Command, what string, extensions ...string) {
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

// OpenInput opens a file, or standard input if path is "-".
func OpenInput(cmd *cobra.Command, path string) (io.ReadCloser, error) {
	if path == "-" {
		return io.NopCloser(cmd.InOrStdin()), nil
	}
	return os.Open(path)
}
