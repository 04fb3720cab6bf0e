// Package health tells load balancers, over gRPC and HTTP, whether a server takes calls.
package health

import (
	"context"
	"io"
	"net/http"

	"google.golang.org/grpc/health"
	"google.golang.org/grpc/health/grpc_health_v1"

	deciderv1 "github.com/retry-decider/decider/gen/decider/v1"
)

// Service is gRPC's own health service, but it needs no token and its watches can be ended.
// It is also the handler of /healthz. Shutdown starts a drain.
// A failed reload does not change it: the last good policy still serves.
type Service struct {
	*health.Server
	watches    context.Context
	endWatches context.CancelFunc
}

// New returns a Service that is serving.
func New() *Service {
	h := &Service{Server: health.NewServer()}
	h.watches, h.endWatches = context.WithCancel(context.Background())
	h.SetServingStatus(deciderv1.DeciderService_ServiceDesc.ServiceName, grpc_health_v1.HealthCheckResponse_SERVING)
	return h
}

// AuthFuncOverride exempts the service from go-grpc-middleware's authentication.
func (*Service) AuthFuncOverride(ctx context.Context, _ string) (context.Context, error) {
	return ctx, nil
}

// Watch returns on EndWatches. An open stream would hold up a graceful stop.
func (h *Service) Watch(in *grpc_health_v1.HealthCheckRequest, stream grpc_health_v1.Health_WatchServer) error {
	ctx, cancel := context.WithCancel(stream.Context())
	defer cancel()
	defer context.AfterFunc(h.watches, cancel)()
	err := h.Server.Watch(in, watchStream{stream, ctx})
	if h.watches.Err() != nil {
		// With no drain delay, the watch may have ended before it told of the change.
		return stream.Send(&grpc_health_v1.HealthCheckResponse{Status: grpc_health_v1.HealthCheckResponse_NOT_SERVING})
	}
	return err
}

// EndWatches ends each open Watch, and all later ones.
func (h *Service) EndWatches() { h.endWatches() }

// ServeHTTP answers 200, or 503 after Shutdown.
func (h *Service) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	reply, _ := h.Check(r.Context(), &grpc_health_v1.HealthCheckRequest{})
	if reply.GetStatus() != grpc_health_v1.HealthCheckResponse_SERVING {
		http.Error(w, "draining", http.StatusServiceUnavailable)
		return
	}
	_, _ = io.WriteString(w, "ok\n")
}

type watchStream struct {
	grpc_health_v1.Health_WatchServer
	ctx context.Context
}

func (w watchStream) Context() context.Context { return w.ctx }
