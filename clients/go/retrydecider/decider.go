// Package retrydecider retries failed model calls as a decider says.
//
//	d, err := retrydecider.New(retrydecider.Config{})
//	client := openai.NewClient(option.WithMiddleware(d.Middleware))
//
// [Decider.Middleware] and [Decider.Transport] retry HTTP requests, [Retry]
// retries any function, and [Decider.Decide] gives one decision. None of them
// talks to the decider until a call fails.
package retrydecider

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"sync"
	"sync/atomic"
	"time"

	"github.com/retry-decider/decider/clients/go/counters"
	"github.com/retry-decider/decider/decide"
	deciderv1 "github.com/retry-decider/decider/gen/decider/v1"
	"github.com/retry-decider/decider/service/convert"
)

// Config sets up a [Decider]. Every field is optional.
type Config struct {
	// Addr is host:port, unix:///path, a comma-separated list of those, or
	// dns:///name:port. The default is DECIDER_ADDR, or else 127.0.0.1:7429.
	Addr string
	// Token is the decider's bearer token. The default is DECIDER_TOKEN.
	Token string
	// TLS turns TLS on, as do CA, Cert and DECIDER_TLS.
	TLS bool
	// Plaintext turns TLS off, whatever the environment says.
	Plaintext bool
	// CA, Cert and Key are PEM files: the roots to trust, and the pair for mutual
	// TLS. The defaults are DECIDER_CA, DECIDER_CERT and DECIDER_KEY.
	CA, Cert, Key string
	// Timeout is the wait for a decision, after which the stand-in rule decides.
	// Time that this process loses to its own load does not count. The default is 500 ms.
	Timeout time.Duration

	// Policy, if set, decides in this process, and no server is used.
	// See [decide.Builtin] and [decide.Load].
	Policy *decide.Policy
	// Engine is like Policy, for a program that reloads its policy or records its
	// decisions. It wins over Policy.
	Engine Engine

	// Defaults apply to every call. The options of [WithOptions] override them.
	Defaults Options
	// Hooks follow the progress of every call.
	Hooks Hooks
	// Logger takes each wait at level Info and the warnings. The default is [slog.Default].
	Logger *slog.Logger
}

// Engine makes decisions and takes reports, as the decider's API does. It must be
// safe for concurrent use, and Report must not block.
type Engine interface {
	Decide(context.Context, *deciderv1.DecideRequest) (*deciderv1.DecideResponse, error)
	Report(context.Context, *deciderv1.ReportRequest) (*deciderv1.ReportResponse, error)
}

// fixedPolicy is the Engine of [Config.Policy].
type fixedPolicy struct{ policy *decide.Policy }

func (f fixedPolicy) Decide(_ context.Context, request *deciderv1.DecideRequest) (*deciderv1.DecideResponse, error) {
	return convert.Decide(f.policy, request, time.Now())
}

func (fixedPolicy) Report(context.Context, *deciderv1.ReportRequest) (*deciderv1.ReportResponse, error) {
	return &deciderv1.ReportResponse{}, nil
}

// Decider is a client of the decider. It is safe for concurrent use. Share one,
// since its calls learn from each other's failures.
type Decider struct {
	config   Config
	engine   Engine
	counters counters.Set
	lines    lines
	answers  answers

	outage     atomic.Bool // the latest question got no decision
	sdkRetries sync.Once   // warns that an SDK retries too
}

// New checks the configuration and returns a client. It does not connect.
func New(config Config) (*Decider, error) {
	if err := CheckRoutes(config.Defaults.Routes); err != nil {
		return nil, err
	}
	d := &Decider{config: config, lines: lines{byKey: map[lineKey]*timedLine{}}}
	switch {
	case config.Engine != nil:
		d.engine = config.Engine
	case config.Policy != nil:
		d.engine = fixedPolicy{config.Policy}
	default:
		server, err := newRemote(config)
		if err != nil {
			return nil, err
		}
		d.engine = server
	}
	return d, nil
}

// Close waits for the reports under way, for at most the timeout, and closes the
// connection. Later failures get the stand-in rule.
func (d *Decider) Close() error {
	if server, ok := d.engine.(*remote); ok {
		return server.close()
	}
	return nil
}

// Decide gives one decision, for an application that runs its own loop. It takes
// the options and the deadline from ctx. If the decider is down, the stand-in
// rule decides, so the only errors are an invalid failure and a cancelled ctx.
//
// Pass the decision's History with the call's next failure.
func (d *Decider) Decide(ctx context.Context, failure Failure) (Decision, error) {
	deadline, _ := ctx.Deadline()
	request := newRequest(d.options(ctx), &failure, deadline)
	if err := decide.ValidateAttempt(request.Attempt, request.Status); err != nil {
		return Decision{}, err
	}
	// The failure is not kept, since this caller's successes are never seen.
	request.Waiting, request.RecentAttempts, request.RecentFailures = d.counters.Of(request.Provider).Read(time.Now())
	request.RecentAttempts++
	request.RecentFailures++
	return d.decide(ctx, request, &failure)
}

var errUnknownAction = errors.New("the answer has an unknown action")

// decide asks the engine, and the stand-in if that gives no decision.
func (d *Decider) decide(ctx context.Context, request *deciderv1.DecideRequest, failure *Failure) (Decision, error) {
	answer, err := d.engine.Decide(ctx, request)
	if canceled(ctx) {
		return Decision{}, ctx.Err()
	}
	if err == nil && answer.Action != deciderv1.Action_ACTION_RETRY && answer.Action != deciderv1.Action_ACTION_FAIL {
		err = errUnknownAction
	}
	d.logOutage(ctx, err)
	if err != nil {
		return Decision{DecideResponse: standIn(request, failure), StandIn: true}, nil
	}
	return Decision{DecideResponse: answer}, nil
}

// logOutage logs the start and the end of an outage, and not each question in it.
func (d *Decider) logOutage(ctx context.Context, err error) {
	wasDown := d.outage.Swap(err != nil)
	switch {
	case err != nil && !wasDown:
		d.log().WarnContext(ctx, "the decider gave no decision, so the stand-in rule decides", "error", err)
	case err == nil && wasDown:
		d.log().InfoContext(ctx, "the decider answers again")
	}
}

func (d *Decider) log() *slog.Logger { return cmp.Or(d.config.Logger, slog.Default()) }

func canceled(ctx context.Context) bool { return errors.Is(ctx.Err(), context.Canceled) }
