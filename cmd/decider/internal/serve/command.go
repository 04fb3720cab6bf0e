// Package serve is the command "decider serve".
// It runs the server.
package serve

import (
	"context"
	"log/slog"
	"os"
	"os/signal"
	"runtime/debug"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/retry-decider/decider/cmd/decider/internal/cli"
	"github.com/retry-decider/decider/service"
)

// softMemoryLimit is where the garbage collector starts to work harder. Only a flood
// of requests near the size limit gets there, and would otherwise double the heap.
const softMemoryLimit = 160 << 20

// Command returns the command "decider serve".
func Command() *cobra.Command {
	var flags serveFlags
	cmd := &cobra.Command{
		Use:   "serve",
		Short: "Serve decisions over gRPC and HTTP",
		Long: `Serve decisions over gRPC and HTTP. The policy, the tokens and the TLS files are
loaded again when they change, and at once on SIGHUP.

An ADDR is host:port or unix:///path. A flag that is not given is read from the
environment: --http-listen from DECIDER_HTTP_LISTEN, and so on.`,
		Example: `  decider serve
  decider serve --policy retry.yaml --decision-log decisions.jsonl
  decider serve --policy https://config.example.com/retry.yaml --policy fallback.yaml
  decider serve --listen :7429 --tls-cert tls.crt --tls-key tls.key --tokens-file tokens`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if err := flags.resolve(cmd.Flags()); err != nil {
				return cli.Usage(err)
			}
			if os.Getenv("GOMEMLIMIT") == "" {
				debug.SetMemoryLimit(softMemoryLimit)
			}
			return service.Run(untilSignal(cmd.Context()), flags.Config, slog.New(flags.logHandler(cmd.ErrOrStderr())))
		},
	}
	flags.define(cmd.Flags())
	return cmd
}

// untilSignal ends ctx on SIGTERM or Ctrl-C. Further signals do not cut the drain
// short, since wrappers such as timeout deliver each one twice.
func untilSignal(ctx context.Context) context.Context {
	// Neither a reload with nothing to reload nor a closed log pipe stops the service.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGHUP, syscall.SIGPIPE)
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM)
	ctx, cancel := context.WithCancelCause(ctx)
	go func() {
		if <-signals == os.Interrupt {
			cancel(service.ErrInterrupted)
		} else {
			cancel(nil)
		}
	}()
	return ctx
}
