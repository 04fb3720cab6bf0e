package sdktest

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"net/http"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/retry-decider/decider/clients/conformance/provider"
	"github.com/retry-decider/decider/clients/go/retrydecider"
	"github.com/retry-decider/decider/decide"
	deciderv1 "github.com/retry-decider/decider/gen/decider/v1"
	"github.com/retry-decider/decider/internal/testbin"
	"github.com/retry-decider/decider/service/convert"
)

var (
	seed        = flag.Uint64("seed", 1, "the seed of the differential test's series")
	seriesCount = flag.Int("series", 600, "how many series the differential test runs")
)

const (
	defaultSDKRetries = 2
	attemptTimeout    = 1500 * time.Millisecond
	// A series mostly sleeps, so many more run at once than there are cores.
	concurrentSeries = 100
)

// The ways in which an application joins the client to its SDK, and limits an attempt.
const (
	viaMiddleware = "middleware"                      // with a timeout in the transport
	viaTransport  = "transport"                       // the same
	viaSDKTimeout = "middleware, with an SDK timeout" // option.WithRequestTimeout
)

// series is one call: what the provider does to each attempt, and then its answer.
type series struct {
	op      operation
	via     string
	faults  []fault
	success provider.Reply
}

// outcome is what came of a series.
type outcome struct {
	answered bool
	text     string
	err      error
	requests int
}

func (o outcome) String() string {
	return fmt.Sprintf("%q and the error %v, after %d requests", o.text, o.err, o.requests)
}

// TestNoCallIsWorseOff runs each series through the bare SDK, and through the client under the built-in policy.
func TestNoCallIsWorseOff(t *testing.T) {
	mock := provider.StartTLS()
	defer mock.Close()
	slots := make(chan struct{}, concurrentSeries)
	var both, onlyOurs, onlyBare atomic.Int32 // count the series by who got the answer
	var running sync.WaitGroup
	for i := range *seriesCount {
		slots <- struct{}{}
		running.Go(func() {
			defer func() { <-slots }()
			s := newSeries(rand.New(rand.NewPCG(*seed, uint64(i))))
			bare, ours := s.runBoth(t, mock, attemptTimeout)
			if s.judge(bare, ours) != nil {
				// On a loaded machine a healthy attempt can time out. A fault of the client's shows again.
				bare, ours = s.runBoth(t, mock, 8*attemptTimeout)
			}
			if err := s.judge(bare, ours); err != nil {
				t.Errorf("series %d, %s: %v\nbare: %s\nours: %s", i, s, err, bare, ours)
			}
			switch {
			case bare.answered && ours.answered:
				both.Add(1)
			case ours.answered:
				onlyOurs.Add(1)
			case bare.answered:
				onlyBare.Add(1)
			}
		})
	}
	running.Wait()

	t.Logf("answered by both: %d; by the client alone: %d; by the bare SDK alone: %d",
		both.Load(), onlyOurs.Load(), onlyBare.Load())
	if both.Load() == 0 || onlyOurs.Load() == 0 {
		t.Error("the series compare nothing")
	}
}

func pick[T any](random *rand.Rand, items []T) T { return items[random.IntN(len(items))] }

func newSeries(random *rand.Rand) series {
	op := pick(random, operations)
	s := series{
		op:      op,
		via:     pick(random, []string{viaMiddleware, viaTransport, viaSDKTimeout}),
		success: pick(random, op.successes),
	}
	possible := slices.DeleteFunc(slices.Clone(faults), func(f fault) bool { return f.kinds&op.kind == 0 })
	// Most series are short enough for a bare SDK to outlast.
	for range pick(random, []int{0, 1, 1, 2, 2, 2, 3, 5}) {
		s.faults = append(s.faults, pick(random, possible))
	}
	return s
}

func (s series) String() string {
	var names []string
	for _, f := range s.faults {
		names = append(names, f.name)
	}
	return fmt.Sprintf("%s through the %s, after %q", s.op.name, s.via, names)
}

func (s series) runBoth(t *testing.T, mock *provider.Server, timeout time.Duration) (bare, ours outcome) {
	// On a connection that it has used before, net/http may send a request again by itself.
	transport := mock.Transport().(*http.Transport).Clone()
	transport.DisableKeepAlives = true
	l := layer{transport: transport, sdkRetries: defaultSDKRetries}
	if s.via == viaSDKTimeout {
		l.sdkTimeout = timeout
	} else {
		transport.ResponseHeaderTimeout = timeout
	}
	var running sync.WaitGroup
	running.Go(func() { bare = s.run(t.Context(), mock, l) })

	d := newDecider(t, retrydecider.Config{Engine: hurriedEngine{}})
	adopted := l
	if s.via == viaTransport {
		adopted.transport, adopted.sdkRetries = d.Transport(transport), 0
	} else {
		adopted.middleware = d.Middleware
	}
	ours = s.run(t.Context(), mock, adopted)
	running.Wait()
	return bare, ours
}

func (s series) run(ctx context.Context, mock *provider.Server, l layer) outcome {
	var script replies
	for _, f := range s.faults {
		script = append(script, f.reply)
	}
	served := mock.Script(append(script, s.success)...)
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	// A cancel, unlike a deadline, changes no decision.
	defer time.AfterFunc(3*testbin.Patience, cancel).Stop()
	text, err := s.op.run(ctx, served.URL, l)
	return outcome{answered: err == nil && text == s.op.want, text: text, err: err, requests: len(served.Requests())}
}

// judge says how the client's outcome is worse than the bare SDK's, or wrong in itself.
func (s series) judge(bare, ours outcome) error {
	if ours.requests == 0 {
		return errors.New("the call was never sent")
	}
	if ours.requests > len(s.faults)+1 {
		return errors.New("a success was sent again")
	}
	if s.op.kind == creating && s.repeatsWork(ours) {
		return errors.New("a creating call was sent again after the work may have begun")
	}
	switch {
	case ours.answered:
		return nil
	case ours.err == nil:
		return errors.New("a failure was taken for an answer")
	case ours.requests > len(s.faults):
		return errors.New("an answer was taken for a failure")
	case bare.answered && deliberateDifference(s.op, s.faults[ours.requests-1]) == "":
		return errors.New("the call was lost")
	default:
		return nil
	}
}

// repeatsWork reports whether the client sent the call again after an attempt that may have worked. It may send a
// refused call more often than a bare SDK does, since a refusal makes nothing.
func (s series) repeatsWork(ours outcome) bool {
	return slices.ContainsFunc(s.faults[:ours.requests-1], func(f fault) bool {
		// After its own timeout Anthropic's SDK starts over, as it does when bare, whatever a middleware tells it.
		bySDK := f.effect == hung && s.via == viaSDKTimeout && s.op.name == "message batch"
		return f.mayHaveWorked() && !bySDK
	})
}

// hurriedEngine decides by the built-in policy, but waits only as long as the provider asks.
type hurriedEngine struct{}

func (hurriedEngine) Decide(_ context.Context, question *deciderv1.DecideRequest) (*deciderv1.DecideResponse, error) {
	decision, err := convert.Decide(decide.Builtin(), question, time.Now())
	if err != nil {
		return nil, err
	}
	decision.DelayMs, decision.CloseLine = min(decision.DelayMs, decision.HintMs), nil
	return decision, nil
}

func (hurriedEngine) Report(context.Context, *deciderv1.ReportRequest) (*deciderv1.ReportResponse, error) {
	return &deciderv1.ReportResponse{}, nil
}
