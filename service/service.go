// Package service serves decisions over gRPC and HTTP.
package service

import (
	"context"
	"log/slog"
	"net"
	"net/http"
	"strings"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/health"
	"google.golang.org/grpc/health/grpc_health_v1"
	"google.golang.org/grpc/keepalive"
	"google.golang.org/grpc/reflection"
	"google.golang.org/grpc/status"

	"github.com/retry-decider/decider/decide"
	deciderv1 "github.com/retry-decider/decider/gen/decider/v1"
	"github.com/retry-decider/decider/internal/wire"
)

// Run serves until ctx ends.
func Run(ctx context.Context, p *decide.Policy, grpcAddr, httpAddr string, log *slog.Logger) error {
	l, shown, err := listen(grpcAddr)
	if err != nil {
		return err
	}
	if httpAddr != "off" {
		var h net.Listener
		if h, httpAddr, err = listen(httpAddr); err != nil {
			return err
		}
		defer h.Close()
		go http.Serve(h, http.NotFoundHandler())
	}
	s := grpc.NewServer(grpc.ForceServerCodecV2(newCodec()), grpc.MaxRecvMsgSize(decide.MaxRequestBytes),
		grpc.KeepaliveEnforcementPolicy(keepalive.EnforcementPolicy{MinTime: 5 * time.Second, PermitWithoutStream: true}))
	deciderv1.RegisterDeciderServiceServer(s, &api{policy: p})
	grpc_health_v1.RegisterHealthServer(s, health.NewServer())
	reflection.Register(s)
	context.AfterFunc(ctx, s.GracefulStop)
	log.Info("listening", "grpc", shown, "http", httpAddr)
	return s.Serve(l)
}

func listen(addr string) (net.Listener, string, error) {
	if path, ok := strings.CutPrefix(addr, "unix://"); ok {
		l, err := net.Listen("unix", path)
		return l, addr, err
	}
	l, err := net.Listen("tcp", addr)
	if err != nil {
		return nil, "", err
	}
	return l, l.Addr().String(), nil
}

type api struct {
	deciderv1.UnimplementedDeciderServiceServer
	policy *decide.Policy
}

func (a *api) Decide(_ context.Context, in *deciderv1.DecideRequest) (*deciderv1.DecideResponse, error) {
	out, err := wire.Decide(a.policy, in, time.Now())
	if err != nil {
		return nil, status.Error(codes.InvalidArgument, err.Error())
	}
	return out, nil
}

func (a *api) Report(_ context.Context, in *deciderv1.ReportRequest) (*deciderv1.ReportResponse, error) {
	if err := decide.ValidateAttempt(in.Attempt, in.Status); err != nil {
		return nil, status.Error(codes.InvalidArgument, err.Error())
	}
	return &deciderv1.ReportResponse{}, nil
}

func (a *api) GetPolicy(context.Context, *deciderv1.GetPolicyRequest) (*deciderv1.GetPolicyResponse, error) {
	return &deciderv1.GetPolicyResponse{Version: a.policy.Version()}, nil
}
