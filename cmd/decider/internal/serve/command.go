// Package serve is the command "decider serve".
// It runs the server.
package serve

import (
	"os"
	"runtime"
	"runtime/debug"

	"github.com/spf13/cobra"

	"github.com/retry-decider/decider/cmd/decider/internal/cli"
	"github.com/retry-decider/decider/cmd/decider/internal/daemon"
	"github.com/retry-decider/decider/service"
)

// softMemoryLimit is where the garbage collector starts to work harder. Only a flood
// of large requests gets there, and would otherwise double the heap.
const softMemoryLimit = 160 << 20

// extraBallast adds to the heap ballast of package main. A busy server makes 5 KB of garbage
// for each call, and this saves it a twentieth of its CPU in collections.
const extraBallast = 16 << 20

// Command returns the command "decider serve".
func Command() *cobra.Command {
	var f flags
	cmd := &cobra.Command{
		Use:   "serve",
		Short: "Serve decisions over gRPC and HTTP",
		Long: `Serve decisions over gRPC and HTTP. The policy, the tokens and the TLS files are
loaded again when they change, and on SIGHUP.

An ADDR is host:port or unix:///path. A flag that is not given is read from the
environment: --http-listen from DECIDER_HTTP_LISTEN, and so on.`,
		Example: `  decider serve
  decider serve --policy retry.yaml --decision-log decisions.jsonl
  decider serve --policy https://config.example.com/retry.yaml --policy fallback.yaml
  decider serve --listen :7429 --tls-cert tls.crt --tls-key tls.key --tokens-file tokens`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return run(cmd, &f) },
	}
	f.define(cmd.Flags())
	return cmd
}

func run(cmd *cobra.Command, f *flags) error {
	if err := f.resolve(cmd.Flags()); err != nil {
		return cli.Usage(err)
	}
	log, err := f.log.Logger(cmd.ErrOrStderr())
	if err != nil {
		return cli.Usage(err)
	}
	if os.Getenv("GOMEMLIMIT") == "" {
		debug.SetMemoryLimit(softMemoryLimit)
	}
	if os.Getenv("GOMEMLIMIT") == "" && os.Getenv("GOGC") == "" {
		defer runtime.KeepAlive(make([]byte, extraBallast))
	}
	f.config.Reload = daemon.Hangups()
	return service.Run(daemon.UntilSignal(cmd.Context()), f.config, log)
}
