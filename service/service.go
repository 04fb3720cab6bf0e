// Package service serves decisions over gRPC and HTTP, with a policy that can
// change while it runs.
package service

import (
	"context"
	"errors"
	"log/slog"
	"net/http"
	"os"
	"sync"
	"time"

	"google.golang.org/grpc"

	"github.com/retry-decider/decider/service/access"
	"github.com/retry-decider/decider/service/api"
	"github.com/retry-decider/decider/service/health"
	"github.com/retry-decider/decider/service/limit"
	"github.com/retry-decider/decider/service/metrics"
	"github.com/retry-decider/decider/service/reload"
)

// Off as Config.HTTPListen turns HTTP off.
const Off = "off"

// ErrInterrupted skips DrainDelay, if it is the cause that ends the context of [Run].
var ErrInterrupted = errors.New("interrupted")

// stopTimeout is how long calls in progress get to finish when the server stops.
const stopTimeout = 5 * time.Second

// Config holds the settings of `decider serve`, whose flags describe them and give their defaults.
type Config struct {
	API    api.Config
	Access access.Config

	Listen, HTTPListen string // host:port or unix:///path

	// Reload forces a reload of the policy and the credentials on each signal. It may be nil.
	Reload <-chan os.Signal

	MaxConnections   int           // on each port
	MaxConnectionAge time.Duration // 0 for no limit
	DrainDelay       time.Duration
}

// server is what the gRPC and HTTP sides share.
type server struct {
	Config
	log     *slog.Logger
	metrics *metrics.Metrics
	api     *api.Service
	access  *access.Control
	health  *health.Service
}

// Run serves until ctx ends, and then drains. It listens only once the policy and
// the credentials have loaded.
func Run(ctx context.Context, config Config, log *slog.Logger) (err error) {
	s := &server{Config: config, log: log, metrics: metrics.New(), health: health.New()}
	ctx, stopReloads := context.WithCancel(ctx)
	defer stopReloads()
	poller := reload.NewPoller(log, s.metrics.Reloads)
	s.access, err = access.Load(ctx, config.Access, poller, log)
	if err != nil {
		return err
	}
	s.api, err = api.Start(ctx, config.API, poller, s.metrics, log)
	if err != nil {
		return err
	}
	defer s.api.Close()
	poller.ForceOn(ctx, config.Reload)
	return s.serve(ctx)
}

// listen opens the address that flag gave. port names it in the metrics.
func (s *server) listen(port, flag, addr string) (*limit.Listener, error) {
	listener, err := s.access.Listen(flag, addr)
	if err != nil {
		return nil, err
	}
	limited := limit.NewListener(listener, s.MaxConnections, s.log)
	s.metrics.Connections(port, limited.Len)
	return limited, nil
}

func (s *server) serve(ctx context.Context) error {
	grpcListener, err := s.listen("grpc", "--listen", s.Listen)
	if err != nil {
		return err
	}
	defer grpcListener.Close()
	failed := make(chan error, 2)
	httpServer, httpAddr := &http.Server{}, Off
	if s.HTTPListen != Off {
		httpListener, err := s.listen("http", "--http-listen", s.HTTPListen)
		if err != nil {
			return err
		}
		httpServer, httpAddr = s.newHTTPServer(httpListener), access.Address(httpListener)
		go func() { failed <- httpServer.Serve(s.access.SecureHTTP(httpListener)) }()
	}
	limits := limit.NewGRPC()
	defer limits.Stop()
	grpcServer := s.newGRPCServer(limits)
	go func() { failed <- grpcServer.Serve(limits.Listener(grpcListener)) }()
	s.log.Info("listening", "grpc", access.Address(grpcListener), "http", httpAddr)

	select {
	case err = <-failed:
	case <-ctx.Done():
	}
	delay := s.DrainDelay
	if errors.Is(context.Cause(ctx), ErrInterrupted) {
		delay = 0
	}
	s.drain(grpcServer, httpServer, delay)
	return err
}

// drain fails health checks but goes on serving for delay, so that load
// balancers turn away first. It then stops, by force after stopTimeout.
func (s *server) drain(grpcServer *grpc.Server, httpServer *http.Server, delay time.Duration) {
	s.log.Info("draining", "delay", delay)
	s.health.Shutdown()
	httpServer.SetKeepAlivesEnabled(false)
	time.Sleep(delay)

	deadline, cancel := context.WithTimeout(context.Background(), stopTimeout)
	defer cancel()
	context.AfterFunc(deadline, grpcServer.Stop)
	s.health.EndWatches()
	var stopped sync.WaitGroup
	stopped.Go(grpcServer.GracefulStop)
	if err := httpServer.Shutdown(deadline); err != nil {
		_ = httpServer.Close()
	}
	stopped.Wait()
	s.log.Info("stopped")
}
