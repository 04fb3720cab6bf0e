// Package proxy is the command "decider proxy".
// It retries the model calls of programs that can change only a base URL.
package proxy

import (
	"context"
	"log/slog"
	"os"
	"runtime"
	"runtime/debug"
	"sync"

	"github.com/spf13/cobra"

	"github.com/retry-decider/decider/clients/go/retrydecider"
	"github.com/retry-decider/decider/clients/proxy"
	"github.com/retry-decider/decider/cmd/decider/internal/cli"
	"github.com/retry-decider/decider/cmd/decider/internal/daemon"
	"github.com/retry-decider/decider/service/access"
	"github.com/retry-decider/decider/service/api"
	"github.com/retry-decider/decider/service/health"
	"github.com/retry-decider/decider/service/metrics"
	"github.com/retry-decider/decider/service/reload"
)

// Command returns the command "decider proxy".
func Command() *cobra.Command {
	var f flags
	cmd := &cobra.Command{
		Use:   "proxy --upstream URL | --routes FILE",
		Short: "Retry the model calls of any program that can change its base URL",
		Long: `Pass requests on to a provider, and retry them as the policy says. A request's path
and query are added to the upstream's URL. Unlike serve, the proxy sees keys and
prompts. It logs neither.

The policy, the routes, the tokens and the TLS files are loaded again when they
change, and on SIGHUP.

An ADDR is host:port or unix:///path. A flag that is not given is read from the
environment: --http-listen from DECIDER_PROXY_HTTP_LISTEN, and so on.`,
		Example: `  decider proxy --upstream https://api.anthropic.com
  decider proxy --upstream https://api.openai.com --stall-timeout 2m --whole-streams
  decider proxy --routes routes.yaml --policy retry.yaml`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return run(cmd, &f) },
	}
	f.define(cmd.Flags())
	return cmd
}

// server is a running proxy, with what guards and watches it.
type server struct {
	*flags
	log     *slog.Logger
	metrics *metrics.Metrics
	access  *access.Control
	health  *health.Service
	api     *api.Service // nil with --addr
	proxy   *proxy.Proxy
	// underWay counts the calls, since http.Server.Shutdown does not wait for a WebSocket.
	underWay sync.WaitGroup
}

func run(cmd *cobra.Command, f *flags) error {
	if err := f.resolve(cmd.Flags()); err != nil {
		return cli.Usage(err)
	}
	log, err := f.logFlags.Logger(cmd.ErrOrStderr())
	if err != nil {
		return cli.Usage(err)
	}
	defer runtime.KeepAlive(limitGarbage())
	hangups := daemon.Hangups()
	ctx, stopReloads := context.WithCancel(daemon.UntilSignal(cmd.Context()))
	defer stopReloads()

	s := &server{flags: f, log: log, metrics: metrics.New(), health: health.New()}
	poller := reload.NewPoller(log, s.metrics.Reloads)
	s.access, err = access.Load(ctx, f.accessConfig, poller, log)
	if err != nil {
		return err
	}
	client := retrydecider.Config{Addr: f.addr, Defaults: f.defaults, Logger: log}
	if f.addr == "" {
		s.api, err = api.Start(ctx, f.apiFlags.Config, poller, s.metrics, log)
		if err != nil {
			return err
		}
		defer s.api.Close()
		client.Engine = s.api
	}
	s.proxy, err = proxy.New(proxy.Config{Client: client, Metrics: s.metrics})
	if err != nil {
		return err
	}
	defer s.proxy.Close()

	// The port opens last, so that whoever can connect is served at once.
	if f.routes == "" {
		err = s.setUpstream()
	} else {
		err = poller.Files(ctx, []string{f.routes}, s.loadRoutes, poller.Reporter("routes"))
	}
	if err != nil {
		return err
	}
	listener, err := s.access.Listen("--listen", f.listen)
	if err != nil {
		return err
	}
	defer listener.Close()
	poller.ForceOn(ctx, hangups)
	return s.serve(ctx, listener, cmd.ErrOrStderr())
}

// limitGarbage lets garbage grow to a quarter of the live heap and not to all of it, since waiting calls make that
// heap large. The ballast that it returns is never touched, and keeps a small heap from being collected more often
// than in the other commands. It gives way to GOGC and GOMEMLIMIT.
func limitGarbage() (ballast []byte) {
	if os.Getenv("GOGC") != "" || os.Getenv("GOMEMLIMIT") != "" {
		return nil
	}
	debug.SetGCPercent(25)
	return make([]byte, 40<<20)
}
