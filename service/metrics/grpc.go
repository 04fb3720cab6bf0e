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
func (m *Metrics) Measure(service *grpc.ServiceDesc) *grpc.ServiceDesc {
	measured := *service
	measured.Methods = slices.Clone(service.Methods)
	for i, method := range service.Methods {
		measured.Methods[i].Handler = m.measureMethod(service.ServiceName, method)
	}
	return &measured
}

func (m *Metrics) measureMethod(service string, method grpc.MethodDesc) grpc.MethodHandler {
	handling := m.handling.WithLabelValues("unary", service, method.MethodName)
	succeeded := m.handled.WithLabelValues("unary", service, method.MethodName, codes.OK.String())
	return func(api any, ctx context.Context, decode func(any) error, next grpc.UnaryServerInterceptor) (any, error) {
		start := time.Now()
		reply, err := method.Handler(api, ctx, decode, next)
		handling.Observe(time.Since(start).Seconds())
		if err == nil {
			succeeded.Inc()
		} else {
			m.handled.WithLabelValues("unary", service, method.MethodName, status.Code(err).String()).Inc()
		}
		return reply, err
	}
}
