// Package service serves decisions over gRPC and HTTP, with a policy that can
// change while it runs.
package service

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"sync"
	"time"

	"google.golang.org/grpc"

	"github.com/retry-decider/decider/service/decisionlog"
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
	Policy             reload.Config
	Listen, HTTPListen string // host:port or unix:///path

	TLSCert, TLSKey, TLSClientCA string
	TokensFile                   string
	AllowUnauthenticated         bool

	DecisionLog       string
	DecisionLogBodies bool

	MaxConnectionAge time.Duration // 0 for no limit
	DrainDelay       time.Duration
}

// server is what the gRPC and HTTP sides share.
type server struct {
	Config
	log     *slog.Logger
	metrics *metrics.Metrics
	api     *api
	access  access
	health  *healthService
}

// Run serves until ctx ends, and then drains. It listens only once the policy and
// the credentials have loaded.
func Run(ctx context.Context, config Config, log *slog.Logger) error {
	s := &server{Config: config, log: log, metrics: metrics.New(), health: newHealth()}
	s.api = &api{metrics: s.metrics, log: log, debug: log.Enabled(ctx, slog.LevelDebug), logBodies: s.DecisionLogBodies}
	ctx, stopReloads := context.WithCancel(ctx)
	defer stopReloads()
	if err := s.loadAccess(ctx); err != nil {
		return err
	}
	if err := s.loadPolicy(ctx); err != nil {
		return err
	}
	if s.DecisionLog != "" {
		writer, err := decisionlog.Open(s.DecisionLog, s.metrics.LogDropped.Add, log)
		if err != nil {
			return fmt.Errorf("--decision-log: %w", err)
		}
		defer writer.Close()
		s.api.decisions = writer
	}
	return s.serve(ctx)
}

func (s *server) loadPolicy(ctx context.Context) error {
	watcher := &reload.Watcher{
		Config: s.Policy, Log: s.log, Publish: s.api.publish,
		FileReloaded: s.reloaded("policy_file"), URLReloaded: s.reloaded("policy_url"),
	}
	return watcher.Start(ctx)
}

// reloaded returns a function that logs and counts each reload of subject.
func (s *server) reloaded(subject string) func(error) {
	count := s.metrics.Reloads(subject)
	return func(err error) {
		count(err)
		if err != nil {
			s.log.Error("reload failed; the last good version stays in force", "subject", subject, "error", brief(err))
		} else {
			s.log.Info("reloaded", "subject", subject)
		}
	}
}

// brief words an error, which may list thousands of problems, for a log line or a reply.
func brief(err error) string {
	const most = 4000 // bytes
	text := err.Error()
	if len(text) > most {
		text = text[:most] + "..."
	}
	return validText(text)
}

func (s *server) serve(ctx context.Context) error {
	grpcListener, err := s.listen("--listen", s.Listen)
	if err != nil {
		return err
	}
	defer grpcListener.Close()
	failed := make(chan error, 2)
	httpServer, httpAddr := &http.Server{}, Off
	if s.HTTPListen != Off {
		httpListener, err := s.listen("--http-listen", s.HTTPListen)
		if err != nil {
			return err
		}
		httpServer, httpAddr = s.newHTTPServer(httpListener.Addr()), address(httpListener)
		go func() { failed <- httpServer.Serve(s.access.secure(httpListener)) }()
	}
	grpcServer := s.newGRPCServer()
	go func() { failed <- grpcServer.Serve(grpcListener) }()
	s.log.Info("listening", "grpc", address(grpcListener), "http", httpAddr)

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
	s.health.endWatches()
	var stopped sync.WaitGroup
	stopped.Go(grpcServer.GracefulStop)
	if httpServer.Shutdown(deadline) != nil {
		_ = httpServer.Close()
	}
	stopped.Wait()
	s.log.Info("stopped")
}
