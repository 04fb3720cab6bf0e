package service

import (
	"context"
	"fmt"
	"log/slog"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/types/known/timestamppb"

	"github.com/retry-decider/decider/decide"
	deciderv1 "github.com/retry-decider/decider/gen/decider/v1"
	"github.com/retry-decider/decider/service/convert"
	"github.com/retry-decider/decider/service/decisionlog"
	"github.com/retry-decider/decider/service/metrics"
	"github.com/retry-decider/decider/service/reload"
)

// api implements DeciderService, for gRPC and HTTP alike.
type api struct {
	deciderv1.UnimplementedDeciderServiceServer
	current atomic.Pointer[inForce]

	metrics   *metrics.Metrics
	log       *slog.Logger
	debug     bool                // log each call
	decisions *decisionlog.Writer // nil if off
	logBodies bool
}

// inForce is all that depends on the policy. A call loads it once, and so sees one whole policy.
type inForce struct {
	reload.Status
	series *metrics.Policy
}

func (a *api) publish(s reload.Status) {
	var previous *metrics.Policy
	if old := a.current.Load(); old != nil {
		previous = old.series
	}
	a.current.Store(&inForce{s, a.metrics.ForPolicy(s.Policy, s.LoadTime, previous)})
}

func (a *api) Decide(_ context.Context, in *deciderv1.DecideRequest) (*deciderv1.DecideResponse, error) {
	current, req, now := a.current.Load(), convert.Request(in), time.Now()
	d, err := current.Policy.Decide(&req, now)
	if err != nil {
		return nil, status.Error(codes.InvalidArgument, err.Error())
	}
	current.series.Decided(&d)
	if a.decisions != nil {
		a.decisions.Write(decisionlog.NewDecision(now, current.Policy, &req, &d, a.logBodies), in.SizeVT())
	}
	if a.debug {
		a.logDecision(&req, &d)
	}
	// A trace may quote the request, and clients refuse a reply that is not UTF-8.
	for i := range d.Trace {
		step := &d.Trace[i]
		step.Subject, step.Detail = validText(step.Subject), validText(step.Detail)
	}
	return convert.Response(&d), nil
}

func (a *api) logDecision(req *decide.Request, d *decide.Decision) {
	var maxRetries any = d.MaxRetries
	if d.MaxRetries == decide.Unlimited {
		maxRetries = "unlimited"
	}
	a.log.Debug("decision", "request_id", short(req.RequestID), "attempt", req.Attempt, "status", req.Status,
		"class", d.Classification.Class.String(), "rule", d.Classification.Rule, "hint_ms", d.Classification.HintMs,
		"group", d.Group, "group_index", d.GroupIndex, "max_retries", maxRetries, "max_delay_ms", d.MaxDelayMs,
		"backoff_ms", d.BackoffMs, "delay_ms", d.DelayMs, "action", d.Action.String(), "reason", d.Reason.String(),
		"policy_version", d.PolicyVersion)
}

func (a *api) Report(_ context.Context, in *deciderv1.ReportRequest) (*deciderv1.ReportResponse, error) {
	if err := decide.ValidateAttempt(in.Attempt, in.Status); err != nil {
		return nil, status.Error(codes.InvalidArgument, err.Error())
	}
	a.current.Load().series.Reported(in.Group, in.Status, in.Success)
	if a.decisions != nil {
		a.decisions.Write(decisionlog.NewReport(time.Now(), in), in.SizeVT())
	}
	if a.debug {
		a.log.Debug("report", "request_id", short(in.RequestId), "attempt", in.Attempt, "status", in.Status,
			"group", short(in.Group), "success", in.Success)
	}
	return &deciderv1.ReportResponse{}, nil
}

func (a *api) GetPolicy(context.Context, *deciderv1.GetPolicyRequest) (*deciderv1.GetPolicyResponse, error) {
	s := a.current.Load()
	out := &deciderv1.GetPolicyResponse{Version: s.Policy.Version(), Source: validText(s.Source), LoadTime: timestamppb.New(s.LoadTime)}
	if s.Err != nil {
		out.LastError, out.LastErrorTime = brief(s.Err), timestamppb.New(s.ErrTime)
	}
	for _, group := range s.Policy.File().Groups {
		out.Groups = append(out.Groups, group.Name)
	}
	out.Groups = slices.Compact(out.Groups) // a harness's provider is several groups of one name
	for _, warning := range s.Warnings() {
		out.Warnings = append(out.Warnings, validText(warning))
	}
	return out, nil
}

func validText(text string) string { return strings.ToValidUTF8(text, "\uFFFD") }

// short cuts a caller's text for a log line.
func short(text string) string { return fmt.Sprintf("%.200s", text) }
