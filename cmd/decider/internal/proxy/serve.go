package proxy

import (
	"context"
	"errors"
	"io"
	"log/slog"
	"net"
	"net/http"
	"time"

	"github.com/retry-decider/decider/clients/go/retrydecider"
	"github.com/retry-decider/decider/clients/proxy"
	"github.com/retry-decider/decider/service"
	"github.com/retry-decider/decider/service/access"
)

const (
	readHeaderTimeout = 10 * time.Second
	// idleTimeout outlasts that of common clients, so that they close first and never send into a closed connection.
	idleTimeout = 10 * time.Minute
	// interruptTimeout replaces --drain-timeout after Ctrl-C, when a person is waiting.
	interruptTimeout = time.Second
	// replyTimeout is for the last replies, once the drain's time is up.
	replyTimeout = 2 * time.Second
)

// serve takes requests until ctx ends, and then drains.
func (s *server) serve(ctx context.Context, listener net.Listener, out io.Writer) (err error) {
	failed := make(chan error, 2)
	httpAddr := service.Off
	if s.httpListen != service.Off {
		httpListener, err := s.access.Listen("--http-listen", s.httpListen)
		if err != nil {
			return err
		}
		httpAddr = access.Address(httpListener)
		monitoring := s.newHTTPServer(s.serveMonitoring)
		defer monitoring.Close()
		go func() { failed <- monitoring.Serve(s.access.SecureHTTP(httpListener)) }()
	}
	calls := s.newHTTPServer(s.serveCall)
	defer calls.Close()
	callsCtx, endCalls := context.WithCancelCause(context.Background())
	defer endCalls(nil)
	calls.BaseContext = func(net.Listener) context.Context { return callsCtx }
	go func() { failed <- calls.Serve(s.access.SecureHTTP(listener)) }()
	s.log.Info("listening", "proxy", access.Address(listener), "http", httpAddr)
	if _, isText := s.log.Handler().(*slog.TextHandler); isText {
		printSettings(out, listener.Addr(), s.access.HasTLS(), s.proxy.Upstream())
	}

	select {
	case err = <-failed:
	case <-ctx.Done():
	}
	timeout := s.drainTimeout
	if errors.Is(context.Cause(ctx), service.ErrInterrupted) {
		timeout = min(timeout, interruptTimeout)
	}
	s.drain(calls, timeout, endCalls)
	return err
}

// newHTTPServer sets no limit on a whole request or response, since a call may wait and stream for minutes.
func (s *server) newHTTPServer(handler http.HandlerFunc) *http.Server {
	return &http.Server{
		Handler:           handler,
		ReadHeaderTimeout: readHeaderTimeout,
		IdleTimeout:       idleTimeout,
		ErrorLog:          slog.NewLogLogger(s.log.Handler(), slog.LevelWarn),
	}
}

// drain takes no more calls, and gives those that are under way or waiting some time to finish.
// It then ends the rest, so that each caller gets an error that it can read and retry.
func (s *server) drain(calls *http.Server, timeout time.Duration, endCalls context.CancelCauseFunc) {
	s.log.Info("draining", "timeout", timeout)
	s.health.Shutdown()
	finished := make(chan struct{})
	go func() {
		_ = calls.Shutdown(context.Background()) // The caller's Close ends it, if the time is up first.
		s.underWay.Wait()
		close(finished)
	}()
	timeUp := time.AfterFunc(timeout, func() {
		s.log.Warn("calls were still under way, and are ended")
		endCalls(retrydecider.ErrStopping)
	})
	defer timeUp.Stop()
	select {
	case <-finished:
	case <-time.After(timeout + replyTimeout):
	}
	s.log.Info("stopped")
}

func (s *server) serveCall(w http.ResponseWriter, r *http.Request) {
	s.underWay.Add(1)
	defer s.underWay.Done()
	status, err := s.admit(r, s.listen, r.Header.Get(proxy.TokenHeader))
	if err != nil {
		s.proxy.Refuse(w, status, err.Error())
		return
	}
	s.proxy.ServeHTTP(w, r)
}

// admit returns the status and the reason with which to refuse a request, if it must be refused.
func (s *server) admit(r *http.Request, listenAddr, token string) (int, error) {
	if err := s.access.CheckNotFromWebPage(r, listenAddr); err != nil {
		return http.StatusForbidden, err
	}
	if !s.access.AcceptsCertificate(r) {
		return http.StatusUnauthorized, errors.New("a client certificate is needed")
	}
	if !s.access.AcceptsToken(token) {
		return http.StatusUnauthorized, errors.New(`a valid token is needed, sent as "x-decider-token: TOKEN"`)
	}
	return 0, nil
}

// serveMonitoring serves health and metrics as `decider serve` does, and no more of its API.
func (s *server) serveMonitoring(w http.ResponseWriter, r *http.Request) {
	if r.URL.Path == "/healthz" {
		s.health.ServeHTTP(w, r)
		return
	}
	token := r.Header.Get(proxy.TokenHeader)
	if token == "" {
		token = access.BearerToken(r) // which is how Prometheus sends one
	}
	if status, err := s.admit(r, s.httpListen, token); err != nil {
		http.Error(w, err.Error(), status)
		return
	}
	var metrics http.Handler
	switch {
	case s.api != nil:
		metrics = s.api.MetricsHandler(r.URL.Path)
	case r.URL.Path == "/metrics":
		metrics = s.metrics.Handler(nil)
	}
	if metrics == nil {
		http.Error(w, "no such path; there are /healthz and the policy's metrics endpoint", http.StatusNotFound)
		return
	}
	metrics.ServeHTTP(w, r)
}
