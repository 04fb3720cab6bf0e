package main

import (
	"log/slog"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/retry-decider/decider/internal/dial"
	"github.com/retry-decider/decider/internal/policyfile"
	"github.com/retry-decider/decider/service"
)

func newServe() *cobra.Command {
	var path, listen, httpListen string
	cmd := &cobra.Command{
		Use:   "serve",
		Short: "Serve decisions over gRPC and HTTP",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			p, err := policyfile.Load(path)
			if err != nil {
				return err
			}
			ctx, stop := signal.NotifyContext(cmd.Context(), os.Interrupt, syscall.SIGTERM)
			defer stop()
			return service.Run(ctx, p, listen, httpListen, slog.New(slog.NewTextHandler(os.Stderr, nil)))
		},
	}
	cmd.Flags().StringVar(&path, "policy", "", "policy `FILE`")
	cmd.Flags().StringVar(&listen, "listen", dial.DefaultAddr, "gRPC `ADDR`")
	cmd.Flags().StringVar(&httpListen, "http-listen", "127.0.0.1:7430", "HTTP `ADDR`, or off")
	return cmd
}
