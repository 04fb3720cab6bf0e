package metrics

import (
	"context"
	"slices"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
)

// Measure returns the service with each unary method counted and timed, under the
// names that go-grpc-middleware's Prometheus interceptor uses. Unlike an
// interceptor it looks up no labels for a good call, and it sees the calls that
// fail as too large or malformed before any interceptor runs.
func (m *Metrics) Measure(service grpc.ServiceDesc) *grpc.ServiceDesc {
	service.Methods = slices.Clone(service.Methods)
	for i, method := range service.Methods {
		handling := m.handling.WithLabelValues("unary", service.ServiceName, method.MethodName)
		succeeded := m.handled.WithLabelValues("unary", service.ServiceName, method.MethodName, codes.OK.String())
		service.Methods[i].Handler = func(server any, ctx context.Context, decode func(any) error, interceptor grpc.UnaryServerInterceptor) (any, error) {
			start := time.Now()
			reply, err := method.Handler(server, ctx, decode, interceptor)
			handling.Observe(time.Since(start).Seconds())
			if err == nil {
				succeeded.Inc()
			} else {
				m.handled.WithLabelValues("unary", service.ServiceName, method.MethodName, status.Code(err).String()).Inc()
			}
			return reply, err
		}
	}
	return &service
}
