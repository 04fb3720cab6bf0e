// Package policy is the command "decider policy".
// It prints the built-in policy, or a server's policy status.
package policy

import (
	"context"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"google.golang.org/grpc"

	"github.com/retry-decider/decider/cmd/decider/internal/cli"
	"github.com/retry-decider/decider/cmd/decider/internal/remote"
	"github.com/retry-decider/decider/cmd/decider/internal/textout"
	"github.com/retry-decider/decider/decide/policy"
	deciderv1 "github.com/retry-decider/decider/gen/decider/v1"
	"github.com/retry-decider/decider/service/convert"
)

// Command returns the command "decider policy".
func Command() *cobra.Command {
	var server remote.Flags
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "policy [--server | --addr ADDR] [--json]",
		Short: "Print the built-in policy, or a server's policy status",
		Long: `Print the built-in policy, which is an ordinary policy file to start from. With --server
or --addr, tell which policy a server has in force, and why its last reload failed if it did.`,
		Example: `  decider policy > retry.yaml
  decider policy --server`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if server.Given() || cmd.Flags().Changed("addr") {
				return printServerPolicy(cmd, server.Addr(), asJSON)
			}
			if asJSON {
				return cli.Usagef("--json is for a server's status; give --server or --addr too")
			}
			remote.NoteUnusedAddr(cmd)
			_, err := io.WriteString(cmd.OutOrStdout(), policy.BuiltinYAML)
			return err
		},
	}
	server.AddFlags(cmd)
	cmd.Flags().BoolVar(&asJSON, "json", false, "print the status as a GetPolicyResponse in protobuf JSON")
	return cmd
}

func printServerPolicy(cmd *cobra.Command, addr string, asJSON bool) error {
	reply, err := remote.Ask(cmd, addr, getPolicy)
	if err != nil {
		return err
	}
	text := describePolicyStatus(reply)
	if asJSON {
		data, _ := convert.MarshalJSON(reply) // a message that has arrived can be marshaled
		text = string(data)
	}
	_, err = fmt.Fprintln(cmd.OutOrStdout(), text)
	return err
}

func getPolicy(ctx context.Context, conn *grpc.ClientConn) (*deciderv1.GetPolicyResponse, error) {
	return deciderv1.NewDeciderServiceClient(conn).GetPolicy(ctx, &deciderv1.GetPolicyRequest{})
}

func describePolicyStatus(s *deciderv1.GetPolicyResponse) string {
	rows := []string{
		"version  " + s.Version,
		"source   " + s.Source,
		"loaded   " + s.LoadTime.AsTime().Format(time.RFC3339),
		"groups   " + strings.Join(s.Groups, ", "),
	}
	for _, warning := range s.Warnings {
		rows = append(rows, "warning  "+warning)
	}
	if s.LastError != "" {
		rows = append(rows, "reload   failed at "+s.LastErrorTime.AsTime().Format(time.RFC3339))
		for problem := range strings.SplitSeq(s.LastError, "\n") {
			rows = append(rows, "error    "+problem)
		}
	}
	for i, row := range rows {
		rows[i] = textout.Plain(row)
	}
	return strings.Join(rows, "\n")
}
