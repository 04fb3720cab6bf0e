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
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/metadata"

	"github.com/retry-decider/decider/decide"
	deciderv1 "github.com/retry-decider/decider/gen/decider/v1"
	"github.com/retry-decider/decider/service/convert"
	"github.com/retry-decider/decider/service/dial"
)

const (
	defaultTimeout = 500 * time.Millisecond
	maxReports     = 256 // under way at once; more are dropped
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
	// CA, Cert and Key are PEM files: the roots to trust, and the pair for mutual
	// TLS. The defaults are DECIDER_CA, DECIDER_CERT and DECIDER_KEY.
	CA, Cert, Key string
	// Timeout is the wait for a decision, after which the stand-in rule decides.
	// The default is 500 ms.
	Timeout time.Duration

	// Policy, if set, decides in this process, and no server is used.
	// See [decide.Builtin] and [decide.Load].
	Policy *decide.Policy

	// Defaults apply to every call, under the options of [WithOptions].
	Defaults Options
	// Hooks follow the progress of every call.
	Hooks Hooks
	// Logger takes each wait at level Info and the warnings. The default is [slog.Default].
	Logger *slog.Logger
}

// Decider is a client of the decider. It is safe for concurrent use. Share one,
// since its counters tell the decider how busy each provider is.
type Decider struct {
	config     Config
	conn       *grpc.ClientConn // nil in process
	service    deciderv1.DeciderServiceClient
	replicated bool
	counters   counters
	reports    chan struct{} // holds a token for each report under way
	closing    sync.Once
	sdkRetries sync.Once
}

// New checks the configuration and returns a client. It does not connect.
func New(config Config) (*Decider, error) {
	config.Timeout = cmp.Or(config.Timeout, defaultTimeout)
	d := &Decider{config: config, counters: counters{providers: map[string]*counter{}}, reports: make(chan struct{}, maxReports)}
	if config.Policy != nil {
		return d, nil
	}
	env, err := dial.FromEnv()
	if err != nil {
		return nil, err
	}
	target := dial.Config{
		Addr:  cmp.Or(config.Addr, env.Addr),
		Token: cmp.Or(config.Token, env.Token),
		TLS:   config.TLS || env.TLS,
		CA:    cmp.Or(config.CA, env.CA),
		Cert:  cmp.Or(config.Cert, env.Cert),
		Key:   cmp.Or(config.Key, env.Key),
	}
	if d.conn, err = target.Dial(); err != nil {
		return nil, err
	}
	d.service, d.replicated = deciderv1.NewDeciderServiceClient(d.conn), target.Replicated()
	return d, nil
}

// Close waits for the reports under way, for at most the timeout, and closes the
// connection. Later failures get the stand-in rule.
func (d *Decider) Close() (err error) {
	d.closing.Do(func() {
		for range maxReports {
			d.reports <- struct{}{}
		}
		if d.conn != nil {
			err = d.conn.Close()
		}
	})
	return err
}

// Decide gives one decision, for an application that runs its own loop. It takes
// the options and the deadline from ctx. If the decider is down, the stand-in
// rule decides, so the only errors are an invalid failure and a cancelled ctx.
func (d *Decider) Decide(ctx context.Context, failure Failure) (Decision, error) {
	request := newRequest(ctx, d.options(ctx), &failure)
	if err := decide.ValidateAttempt(request.Attempt, request.Status); err != nil {
		return Decision{}, err
	}
	// The failure is not kept, since this caller's successes are never seen.
	request.Waiting, request.RecentAttempts, request.RecentFailures = d.counters.of(request.Provider).read(time.Now())
	request.RecentAttempts++
	request.RecentFailures++
	return d.decide(ctx, request, failure.Err)
}

func (d *Decider) decide(ctx context.Context, request *deciderv1.DecideRequest, cause error) (Decision, error) {
	answer, err := d.ask(ctx, request)
	switch {
	case canceled(ctx):
		return Decision{}, ctx.Err()
	case err != nil:
	case answer.Action == deciderv1.Action_ACTION_RETRY, answer.Action == deciderv1.Action_ACTION_FAIL:
		return Decision{DecideResponse: answer}, nil
	default:
		err = errUnknownAction
	}
	d.log().WarnContext(ctx, "the decider gave no decision, so the stand-in rule decides", "request_id", request.RequestId, "error", err)
	return Decision{DecideResponse: standIn(ctx, request, cause), StandIn: true}, nil
}

func (d *Decider) ask(ctx context.Context, request *deciderv1.DecideRequest) (*deciderv1.DecideResponse, error) {
	if d.config.Policy != nil {
		return convert.Decide(d.config.Policy, request, time.Now())
	}
	timeout := d.config.Timeout
	if deadline, ok := ctx.Deadline(); ok {
		// Past its deadline an SDK would give the context's error instead of the provider's.
		timeout = min(timeout, time.Until(deadline)/2)
	}
	// The caller's outgoing gRPC metadata, which may hold credentials, is not for the decider.
	ctx, cancel := context.WithTimeout(metadata.NewOutgoingContext(ctx, nil), timeout)
	defer cancel()
	if !d.replicated {
		return d.service.Decide(ctx, request)
	}
	return d.askInTurn(ctx, request, timeout/4)
}

// askInTurn asks the next replica too after each silence, so that a hung one
// costs no decision. grpc-go has no hedging of its own.
func (d *Decider) askInTurn(ctx context.Context, request *deciderv1.DecideRequest, silence time.Duration) (*deciderv1.DecideResponse, error) {
	type result struct {
		answer *deciderv1.DecideResponse
		err    error
	}
	first := make(chan result, 1)
	for {
		go func() {
			answer, err := d.service.Decide(ctx, request)
			select {
			case first <- result{answer, err}:
			default:
			}
		}()
		select {
		case r := <-first:
			return r.answer, r.err
		case <-ctx.Done():
			return nil, ctx.Err()
		case <-time.After(silence):
		}
	}
}

// report sends a retry's outcome off the caller's path. It feeds only metrics, so it may be lost.
func (d *Decider) report(outcome *deciderv1.ReportRequest) {
	if d.service == nil {
		return
	}
	select {
	case d.reports <- struct{}{}:
		go func() {
			defer func() { <-d.reports }()
			ctx, cancel := context.WithTimeout(context.Background(), d.config.Timeout)
			defer cancel()
			_, _ = d.service.Report(ctx, outcome)
		}()
	default:
	}
}

func (d *Decider) log() *slog.Logger { return cmp.Or(d.config.Logger, slog.Default()) }

func canceled(ctx context.Context) bool { return errors.Is(ctx.Err(), context.Canceled) }
