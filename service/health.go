package service

import (
	"context"

	"google.golang.org/grpc/health"
	"google.golang.org/grpc/health/grpc_health_v1"

	deciderv1 "github.com/retry-decider/decider/gen/decider/v1"
)

// healthService is gRPC's own, but it needs no token and its watches can be ended.
// A failed reload does not change it: the last good policy still serves.
type healthService struct {
	*health.Server
	watches    context.Context
	endWatches context.CancelFunc
}

func newHealth() *healthService {
	h := &healthService{Server: health.NewServer()}
	h.watches, h.endWatches = context.WithCancel(context.Background())
	h.SetServingStatus(deciderv1.DeciderService_ServiceDesc.ServiceName, grpc_health_v1.HealthCheckResponse_SERVING)
	return h
}

// AuthFuncOverride exempts the service from go-grpc-middleware's authentication.
func (*healthService) AuthFuncOverride(ctx context.Context, _ string) (context.Context, error) {
	return ctx, nil
}

// Watch returns on endWatches. An open stream would hold up a graceful stop.
func (h *healthService) Watch(in *grpc_health_v1.HealthCheckRequest, stream grpc_health_v1.Health_WatchServer) error {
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

func (h *healthService) serving(ctx context.Context) bool {
	reply, _ := h.Check(ctx, &grpc_health_v1.HealthCheckRequest{})
	return reply.GetStatus() == grpc_health_v1.HealthCheckResponse_SERVING
}

type watchStream struct {
	grpc_health_v1.Health_WatchServer
	ctx context.Context
}

func (w watchStream) Context() context.Context { return w.ctx }
