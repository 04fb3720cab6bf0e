package service

import (
	"bytes"
	"log/slog"
	"net"
	"net/http/httptest"
	"strings"
	"testing"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	deciderv1 "github.com/retry-decider/decider/gen/decider/v1"
	"github.com/retry-decider/decider/service/access"
	"github.com/retry-decider/decider/service/api"
	"github.com/retry-decider/decider/service/dial"
	"github.com/retry-decider/decider/service/health"
	"github.com/retry-decider/decider/service/limit"
	"github.com/retry-decider/decider/service/metrics"
)

// No input makes the real server panic, but one with no policy does on every call.
func TestPanicReachesTheLogAndNotTheCaller(t *testing.T) {
	var log bytes.Buffer
	s := &server{
		log:     slog.New(slog.NewTextHandler(&log, nil)),
		metrics: metrics.New(),
		api:     &api.Service{},
		access:  &access.Control{},
		health:  health.New(),
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	limited, limits := limit.NewListener(listener, 10, s.log), limit.NewGRPC()
	defer limits.Stop()
	grpcServer := s.newGRPCServer(limits)
	go func() { _ = grpcServer.Serve(limits.Listener(limited)) }()
	conn, err := dial.Config{Addr: listener.Addr().String()}.Dial()
	if err != nil {
		t.Fatal(err)
	}
	_, err = deciderv1.NewDeciderServiceClient(conn).Decide(t.Context(), &deciderv1.DecideRequest{Attempt: 1})
	if status.Code(err) != codes.Internal || strings.Contains(err.Error(), ".go") {
		t.Errorf("gRPC: %v", err)
	}
	_ = conn.Close()
	grpcServer.GracefulStop()

	reply := httptest.NewRecorder()
	s.newHTTPServer(limited).Handler.ServeHTTP(reply, httptest.NewRequest("GET", "http://localhost/v1/policy", nil))
	if reply.Code != 500 || strings.Contains(reply.Body.String(), ".go") {
		t.Errorf("HTTP: %d %s", reply.Code, reply.Body)
	}
	if strings.Count(log.String(), `stack="goroutine`) != 2 {
		t.Errorf("log: %s", &log)
	}
}
