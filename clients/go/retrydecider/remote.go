package retrydecider

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime"
	"sync"
	"sync/atomic"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/metadata"
	"google.golang.org/grpc/status"

	"github.com/retry-decider/decider/clients/go/internal/dialect"
	deciderv1 "github.com/retry-decider/decider/gen/decider/v1"
	"github.com/retry-decider/decider/service/dial"
)

const (
	defaultTimeout = dialect.DecideTimeoutMs * time.Millisecond
	// maxQuestions are under way at once. The rest queue here, where their timeout does not run.
	maxQuestions = 64
	// maxReports are under way at once. More are dropped.
	maxReports = 256

	// The timeout is counted in ticks, so that time lost to a starved scheduler can be left out.
	ticksPerTimeout = 20
	// hedgeTicks of silence bring in the next replica: 150 ms of the default timeout.
	hedgeTicks = ticksPerTimeout * dialect.HedgeMs / dialect.DecideTimeoutMs
	// maxLateTicks are left out at most, so that a process that is always starved still notices an outage.
	maxLateTicks = 200
)

var errSilent = errors.New("the decider did not answer in time")

// remote is the Engine that asks a server.
type remote struct {
	service    deciderv1.DeciderServiceClient
	replicated bool
	timeout    time.Duration
	close      func() error

	questions chan struct{} // holds a token for each question under way
	reports   chan struct{} // and for each report
	answers   atomic.Uint64 // counts the answers so far
	// nextOutage tells the queued questions that the server is down, so that they need not each find out.
	nextOutage atomic.Pointer[outage]
}

type outage struct {
	found chan struct{} // is closed once err is set
	err   error
}

func newRemote(config Config) (*remote, error) {
	target, err := dialConfig(config)
	if err != nil {
		return nil, err
	}
	conn, err := target.Dial()
	if err != nil {
		return nil, err
	}
	r := newRemoteOf(deciderv1.NewDeciderServiceClient(conn), cmp.Or(config.Timeout, defaultTimeout))
	r.replicated = target.Replicated()
	r.close = sync.OnceValue(func() error { return r.closeAfterReports(conn) })
	return r, nil
}

func newRemoteOf(service deciderv1.DeciderServiceClient, timeout time.Duration) *remote {
	r := &remote{
		service:   service,
		timeout:   timeout,
		close:     func() error { return nil },
		questions: make(chan struct{}, maxQuestions),
		reports:   make(chan struct{}, maxReports),
	}
	r.nextOutage.Store(&outage{found: make(chan struct{})})
	return r
}

// dialConfig takes from the environment what config leaves out.
func dialConfig(config Config) (dial.Config, error) {
	env, err := dial.FromEnv()
	if err != nil {
		return dial.Config{}, err
	}
	target := dial.Config{Addr: cmp.Or(config.Addr, env.Addr), Token: cmp.Or(config.Token, env.Token)}
	if config.Plaintext {
		if config.TLS || config.CA != "" || config.Cert != "" {
			return dial.Config{}, errors.New("Config.Plaintext cannot be set together with TLS, CA or Cert")
		}
		return target, nil
	}
	target.TLS = config.TLS || env.TLS
	target.CA = cmp.Or(config.CA, env.CA)
	target.Cert = cmp.Or(config.Cert, env.Cert)
	target.Key = cmp.Or(config.Key, env.Key)
	return target, nil
}

func (r *remote) closeAfterReports(conn *grpc.ClientConn) error {
	for range maxReports {
		r.reports <- struct{}{}
	}
	return conn.Close()
}

// Decide waits for a turn, and then asks.
func (r *remote) Decide(ctx context.Context, request *deciderv1.DecideRequest) (*deciderv1.DecideResponse, error) {
	if deadline, ok := ctx.Deadline(); ok {
		// Past its deadline an SDK would give the context's error instead of the provider's.
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, time.Until(deadline)/2)
		defer cancel()
	}
	next := r.nextOutage.Load()
	select {
	case r.questions <- struct{}{}:
		defer func() { <-r.questions }()
	case <-next.found:
		return nil, next.err
	case <-ctx.Done():
		return nil, ctx.Err()
	}

	answersBefore := r.answers.Load()
	answer, err := r.ask(ctx, request)
	unreachable := errors.Is(err, errSilent) || status.Code(err) == codes.Unavailable
	switch {
	case err == nil:
		r.answers.Add(1)
	case unreachable && r.answers.Load() == answersBefore:
		found := r.nextOutage.Swap(&outage{found: make(chan struct{})})
		found.err = err
		close(found.found)
	}
	return answer, err
}

type reply struct {
	answer *deciderv1.DecideResponse
	err    error
}

// ask sends the question, and after each silence sends it to the next replica too,
// so that a hung one costs no decision. grpc-go has no hedging of its own.
func (r *remote) ask(ctx context.Context, request *deciderv1.DecideRequest) (*deciderv1.DecideResponse, error) {
	// The caller's outgoing gRPC metadata, which may hold credentials, is not for the decider.
	ctx, cancel := context.WithCancel(metadata.NewOutgoingContext(ctx, nil))
	defer cancel()
	replies := make(chan reply, 1+ticksPerTimeout/hedgeTicks)
	send := func() {
		answer, err := r.service.Decide(ctx, request)
		replies <- reply{answer, err}
	}
	go send()

	tick := r.timeout / ticksPerTimeout
	for ticks, lateTicks := 0, 0; ticks < ticksPerTimeout; {
		began := time.Now()
		select {
		case first := <-replies:
			return first.answer, first.err
		case <-time.After(tick):
		}
		// A timer jumps the scheduler's queue, in which the goroutine that reads the answer may be stuck.
		runtime.Gosched()
		if time.Since(began) > 2*tick && lateTicks < maxLateTicks {
			lateTicks++
			continue
		}
		ticks++
		if r.replicated && ticks%hedgeTicks == 0 {
			go send()
		}
	}
	return nil, fmt.Errorf("%w (%s)", errSilent, r.timeout)
}

// Report sends a retry's outcome off the caller's path. It feeds only metrics, so it may be lost.
func (r *remote) Report(_ context.Context, outcome *deciderv1.ReportRequest) (*deciderv1.ReportResponse, error) {
	select {
	case r.reports <- struct{}{}:
		go func() {
			defer func() { <-r.reports }()
			ctx, cancel := context.WithTimeout(context.Background(), r.timeout)
			defer cancel()
			_, _ = r.service.Report(ctx, outcome)
		}()
	default:
	}
	return &deciderv1.ReportResponse{}, nil
}
