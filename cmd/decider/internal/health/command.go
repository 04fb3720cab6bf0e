// Package health is the command "decider health". It asks a server whether it is serving.
package health

import (
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"
	"google.golang.org/grpc"
	healthv1 "google.golang.org/grpc/health/grpc_health_v1"

	"github.com/retry-decider/decider/cmd/decider/internal/cli"
	"github.com/retry-decider/decider/cmd/decider/internal/remote"
	"github.com/retry-decider/decider/cmd/decider/internal/textout"
)

// Command returns the command "decider health".
func Command() *cobra.Command {
	var server remote.Flags
	cmd := &cobra.Command{
		Use:   "health [--addr ADDR]",
		Short: "Ask a server whether it is serving",
		Long: `Ask a server whether it is serving, or each server of a comma-separated list. With no
--addr, that is the server at DECIDER_ADDR, or else at the default address.

The exit status is 0 if all are serving, and 1 otherwise. No token is needed. For TLS, set
DECIDER_TLS, DECIDER_CA, DECIDER_CERT and DECIDER_KEY as for any client.`,
		Example: `  decider health
  decider health --addr unix:///run/decider/grpc.sock`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return run(cmd, server.Addr()) },
	}
	server.AddFlags(cmd)
	return cmd
}

func run(cmd *cobra.Command, addrs string) error {
	var findings error
	for addr := range strings.SplitSeq(addrs, ",") {
		reply, err := remote.Ask(cmd, addr, check)
		if err != nil {
			fmt.Fprintln(cmd.ErrOrStderr(), textout.Plain(err.Error()))
		} else {
			fmt.Fprintf(cmd.OutOrStdout(), "%s: %s\n", addr, reply.Status)
		}
		if reply.GetStatus() != healthv1.HealthCheckResponse_SERVING {
			findings = cli.ErrFindings
		}
	}
	return findings
}

func check(ctx context.Context, conn *grpc.ClientConn) (*healthv1.HealthCheckResponse, error) {
	return healthv1.NewHealthClient(conn).Check(ctx, &healthv1.HealthCheckRequest{})
}
