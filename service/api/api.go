// Package api answers the calls of DeciderService with a live policy, and counts and
// logs them. It knows no transport.
package api

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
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
	"github.com/retry-decider/decider/service/livepolicy"
	"github.com/retry-decider/decider/service/logwriter"
	"github.com/retry-decider/decider/service/metrics"
	"github.com/retry-decider/decider/service/reload"
)

// Config holds the flags of the same names.
type Config struct {
	Policy            livepolicy.Config
	DecisionLog       string // a path, or "" for no log
	DecisionLogBodies bool
}

// Service implements DeciderService. It is safe for concurrent use.
type Service struct {
	deciderv1.UnimplementedDeciderServiceServer
	current atomic.Pointer[inForce]

	scheduler scheduler
	metrics   *metrics.Metrics
	log       *slog.Logger
	debug     bool              // log each call
	decisions *logwriter.Writer // nil if off
	logBodies bool
}

// inForce is all that depends on the policy. A call loads it once, and so sees one whole policy.
type inForce struct {
	livepolicy.Status
	series *metrics.Policy
}

// Start loads the policy, follows its changes until ctx ends, and opens the decision log.
func Start(
	ctx context.Context, config Config, poller *reload.Poller, m *metrics.Metrics, log *slog.Logger,
) (*Service, error) {
	a := &Service{
		scheduler: newScheduler(),
		metrics:   m,
		log:       log,
		debug:     log.Enabled(ctx, slog.LevelDebug),
		logBodies: config.DecisionLogBodies,
	}
	if err := livepolicy.Watch(ctx, config.Policy, poller, log, a.publish); err != nil {
		return nil, err
	}
	if config.DecisionLog != "" {
		writer, err := logwriter.Open(config.DecisionLog, m.LogDropped.Add, log)
		if err != nil {
			return nil, fmt.Errorf("--decision-log: %w", err)
		}
		a.decisions = writer
	}
	return a, nil
}

// Close writes what is left of the decision log.
func (a *Service) Close() {
	if a.decisions != nil {
		a.decisions.Close()
	}
}

// MetricsHandler returns the handler of the metrics if the policy in force serves
// them at path, and otherwise nil.
func (a *Service) MetricsHandler(path string) http.Handler {
	current := a.current.Load()
	settings := &current.Policy.File().Metrics
	if !settings.Enabled || path != settings.Endpoint {
		return nil
	}
	return current.series
}

func (a *Service) publish(s livepolicy.Status) {
	var previous *metrics.Policy
	if old := a.current.Load(); old != nil {
		previous = old.series
	}
	a.current.Store(&inForce{s, a.metrics.ForPolicy(s.Policy, s.LoadTime, previous)})
}

// Decide answers one question. Any error is a gRPC status.
func (a *Service) Decide(ctx context.Context, in *deciderv1.DecideRequest) (*deciderv1.DecideResponse, error) {
	current, req, now := a.current.Load(), convert.Request(in), time.Now()
	d, err := a.scheduler.decide(ctx, current.Policy, &req, now)
	if errors.Is(err, context.Canceled) || errors.Is(err, context.DeadlineExceeded) {
		return nil, status.FromContextError(err).Err()
	}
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

func (a *Service) logDecision(req *decide.Request, d *decide.Decision) {
	var maxRetries any = d.MaxRetries
	if d.MaxRetries == decide.Unlimited {
		maxRetries = "unlimited"
	}
	a.log.Debug("decision", "request_id", short(req.RequestID), "attempt", req.Attempt, "status", req.Status,
		"class", d.Classification.Class.String(), "rule", d.Classification.Rule, "hint_ms", d.Classification.HintMs,
		"group", d.Group, "group_index", d.GroupIndex, "max_retries", maxRetries, "max_delay_ms", d.MaxDelayMs,
		"backoff_ms", d.BackoffMs, "delay_ms", d.DelayMs, "action", d.Action.String(), "reason", d.Reason.String(),
		"uncertain", d.Classification.Uncertain, "scope", d.Classification.Scope.String(),
		"close_line", d.CloseLine != nil, "route", short(d.Route), "policy_version", d.PolicyVersion)
}

// Report counts and logs the outcome of a retry.
func (a *Service) Report(_ context.Context, in *deciderv1.ReportRequest) (*deciderv1.ReportResponse, error) {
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

// GetPolicy describes the policy in force.
func (a *Service) GetPolicy(context.Context, *deciderv1.GetPolicyRequest) (*deciderv1.GetPolicyResponse, error) {
	s := a.current.Load()
	out := &deciderv1.GetPolicyResponse{
		Version:  s.Policy.Version(),
		Source:   validText(s.Source),
		LoadTime: timestamppb.New(s.LoadTime),
	}
	if s.Err != nil {
		out.LastError, out.LastErrorTime = reload.Brief(s.Err), timestamppb.New(s.ErrTime)
	}
	for _, group := range s.Policy.File().Groups {
		if !group.Continues {
			out.Groups = append(out.Groups, group.Name)
		}
	}
	for _, warning := range s.Warnings() {
		out.Warnings = append(out.Warnings, validText(warning))
	}
	return out, nil
}

func validText(text string) string { return strings.ToValidUTF8(text, "\uFFFD") }

// short cuts a caller's text for a log line.
func short(text string) string { return fmt.Sprintf("%.200s", text) }
