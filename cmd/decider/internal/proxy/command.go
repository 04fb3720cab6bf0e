// Package proxy is the command "decider proxy".
// It retries the model calls of programs that can change only a base URL.
package proxy

import (
	"context"
	"fmt"
	"log/slog"
	"os"

	"github.com/spf13/cobra"

	"github.com/retry-decider/decider/clients/go/retrydecider"
	"github.com/retry-decider/decider/clients/proxy"
	"github.com/retry-decider/decider/clients/proxy/routesfile"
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
}

func run(cmd *cobra.Command, f *flags) error {
	if err := f.resolve(cmd.Flags()); err != nil {
		return cli.Usage(err)
	}
	log, err := f.logFlags.Logger(cmd.ErrOrStderr())
	if err != nil {
		return cli.Usage(err)
	}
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

	listener, err := s.access.Listen("--listen", f.listen)
	if err != nil {
		return err
	}
	defer listener.Close()
	if f.routes == "" {
		err = s.proxy.SetUpstream(f.upstream)
	} else {
		load := func(contents [][]byte) error { return s.loadRoutes(contents[0], isLocal(listener)) }
		err = poller.Files(ctx, []string{f.routes}, load, poller.Reporter("routes"))
	}
	if err != nil {
		return err
	}
	poller.ForceOn(ctx, hangups)
	return s.serve(ctx, listener, cmd.ErrOrStderr())
}

// loadRoutes puts a routes file in force. local says that only this machine can call the proxy.
func (s *server) loadRoutes(data []byte, local bool) error {
	file, err := routesfile.Parse(s.routes, data)
	if err != nil {
		return err
	}
	routes, err := file.Routes(os.Getenv)
	if err != nil {
		return err
	}
	for _, route := range routes {
		// --allow-unauthenticated is not enough here: anyone who could connect could spend the key.
		if route.Key != "" && !local && !s.access.Authenticates() {
			return fmt.Errorf("%s holds keys, and other machines could call %s; give --tokens-file or --tls-client-ca",
				s.routes, s.listen)
		}
	}
	for _, warning := range file.Warnings() {
		s.log.Warn("routes warning", "warning", warning.String())
	}
	return s.proxy.SetRoutes(routes)
}
