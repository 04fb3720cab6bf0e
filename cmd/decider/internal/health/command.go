// Package health is the command "decider health".
// It asks a server whether it is serving.
package health

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"
	"google.golang.org/grpc"
	"google.golang.org/grpc/health/grpc_health_v1"

	"github.com/retry-decider/decider/cmd/decider/internal/cli"
	"github.com/retry-decider/decider/cmd/decider/internal/remote"
	"github.com/retry-decider/decider/service/dial"
)

// Command returns the command "decider health".
func Command() *cobra.Command {
	var addrs string
	cmd := &cobra.Command{
		Use:   "health [--addr ADDR]",
		Short: "Ask a server whether it is serving",
		Long: `Ask a server whether it is serving, or each server of a comma-separated list.
The exit status is 0 if all are, and 1 otherwise. No token is needed. For TLS, set
DECIDER_TLS, DECIDER_CA, DECIDER_CERT and DECIDER_KEY as for any client.`,
		Example: `  decider health
  decider health --addr unix:///run/decider/grpc.sock`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) (verdict error) {
			for addr := range strings.SplitSeq(cmp.Or(addrs, os.Getenv("DECIDER_ADDR"), dial.DefaultAddr), ",") {
				reply, err := remote.Ask(cmd, addr, func(ctx context.Context, conn *grpc.ClientConn) (*grpc_health_v1.HealthCheckResponse, error) {
					return grpc_health_v1.NewHealthClient(conn).Check(ctx, &grpc_health_v1.HealthCheckRequest{})
				})
				if err != nil {
					fmt.Fprintln(cmd.ErrOrStderr(), err)
				} else {
					fmt.Fprintf(cmd.OutOrStdout(), "%s: %s\n", addr, reply.Status)
				}
				if reply.GetStatus() != grpc_health_v1.HealthCheckResponse_SERVING {
					verdict = cli.ErrFindings
				}
			}
			return verdict
		},
	}
	cmd.Flags().StringVar(&addrs, "addr", "", "ask the server at `ADDR` (default: DECIDER_ADDR, or "+dial.DefaultAddr+")")
	return cmd
}
