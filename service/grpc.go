package service

import (
	"context"
	"log/slog"
	"runtime/debug"
	"slices"
	"time"

	"github.com/grpc-ecosystem/go-grpc-middleware/v2/interceptors/auth"
	"github.com/grpc-ecosystem/go-grpc-middleware/v2/interceptors/logging"
	"github.com/grpc-ecosystem/go-grpc-middleware/v2/interceptors/recovery"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/credentials"
	"google.golang.org/grpc/health/grpc_health_v1"
	"google.golang.org/grpc/keepalive"
	"google.golang.org/grpc/status"

	deciderv1 "github.com/retry-decider/decider/gen/decider/v1"
	"github.com/retry-decider/decider/service/limit"
)

// Limits of both ports.
const (
	maxHeaderBytes   = 16 << 10
	handshakeTimeout = 4 * time.Second // below stopTimeout, since a handshake holds up a drain
)

const (
	// Calls in progress get this long once a connection has reached its maximum age.
	connectionGrace = 10 * time.Second
	// Clients may ping every 10 s. Half of that leaves room for pings that bunch up.
	minPingInterval = 5 * time.Second

	// Goroutines that keep their grown stacks between calls. More calls get new ones.
	streamWorkers = 64
)

func (s *server) newGRPCServer(limits *limit.GRPC) *grpc.Server {
	options := slices.Concat(limits.Options(), s.interceptors())
	options = append(options,
		grpc.ForceServerCodecV2(newCodec()),
		grpc.NumStreamWorkers(streamWorkers),
		grpc.MaxHeaderListSize(maxHeaderBytes),
		grpc.ConnectionTimeout(handshakeTimeout),
		grpc.KeepaliveParams(keepalive.ServerParameters{
			MaxConnectionAge: s.MaxConnectionAge, MaxConnectionAgeGrace: connectionGrace,
		}),
		grpc.KeepaliveEnforcementPolicy(keepalive.EnforcementPolicy{
			MinTime: minPingInterval, PermitWithoutStream: true,
		}),
	)
	if s.access.HasTLS() {
		options = append(options, grpc.Creds(credentials.NewTLS(s.access.TLSConfig())))
	}
	server := grpc.NewServer(options...)
	server.RegisterService(s.metrics.Measure(limits.Service(&deciderv1.DeciderService_ServiceDesc)), s.api)
	server.RegisterService(limits.Service(&grpc_health_v1.Health_ServiceDesc), s.health)
	registerReflection(server)
	return server
}

// interceptors chains only those that are asked for, since each costs time on
// every call. Logging is outermost, so that it sees refusals and panics.
func (s *server) interceptors() []grpc.ServerOption {
	var unary []grpc.UnaryServerInterceptor
	var stream []grpc.StreamServerInterceptor
	if s.log.Enabled(context.Background(), slog.LevelDebug) {
		logCall := func(ctx context.Context, _ logging.Level, message string, fields ...any) {
			s.log.Log(ctx, slog.LevelDebug, message, fields...)
		}
		onFinish := logging.WithLogOnEvents(logging.FinishCall)
		unary = append(unary, logging.UnaryServerInterceptor(logging.LoggerFunc(logCall), onFinish))
	}
	if s.access.HasTokens() {
		unary = append(unary, auth.UnaryServerInterceptor(s.authenticate))
		stream = append(stream, auth.StreamServerInterceptor(s.authenticate))
	}
	handler := recovery.WithRecoveryHandler(s.panicked)
	return []grpc.ServerOption{
		grpc.ChainUnaryInterceptor(append(unary, recovery.UnaryServerInterceptor(handler))...),
		grpc.ChainStreamInterceptor(append(stream, recovery.StreamServerInterceptor(handler))...),
	}
}

var errNoToken = status.Error(codes.Unauthenticated,
	`this decider needs a valid token, sent as "authorization: Bearer TOKEN"; its clients read DECIDER_TOKEN`)

func (s *server) authenticate(ctx context.Context) (context.Context, error) {
	token, _ := auth.AuthFromMD(ctx, "bearer") // empty if there is none
	if !s.access.AcceptsToken(token) {
		return nil, errNoToken
	}
	return ctx, nil
}

// panicked gives the stack trace to the log, and keeps it from the caller.
func (s *server) panicked(cause any) error {
	s.log.Error("a call panicked", "panic", cause, "stack", string(debug.Stack()))
	return status.Error(codes.Internal, "internal error; the decider's log has the details")
}
