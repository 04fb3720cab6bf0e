package retrydecider

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/metadata"
	"google.golang.org/grpc/status"

	deciderv1 "github.com/retry-decider/decider/gen/decider/v1"
)

// stubServer answers as a decider does, once before has let a question through.
type stubServer struct {
	deciderv1.DeciderServiceClient
	fixedPolicy
	before func(context.Context) error
}

func (s stubServer) Decide(
	ctx context.Context, request *deciderv1.DecideRequest, _ ...grpc.CallOption,
) (*deciderv1.DecideResponse, error) {
	if err := s.before(ctx); err != nil {
		return nil, err
	}
	return s.fixedPolicy.Decide(ctx, request)
}

func (stubServer) Report(
	context.Context, *deciderv1.ReportRequest, ...grpc.CallOption,
) (*deciderv1.ReportResponse, error) {
	return &deciderv1.ReportResponse{}, nil
}

// withServer returns a client whose server is a stub, so that it can run on a fake clock.
func withServer(t *testing.T, before func(context.Context) error) *Decider {
	policy := loadPolicy(t, `retry: {base: {maxRetries: 20, baseDelayMs: 100, maxDelayMs: 100}}`)
	server := newRemoteOf(stubServer{fixedPolicy: fixedPolicy{policy}, before: before}, defaultTimeout)
	return newClient(t, Config{Engine: server})
}

// askAtOnce asks many questions at once, and counts those that the stand-in decided.
func askAtOnce(t *testing.T, d *Decider, questions int) int {
	var standIns atomic.Int32
	var calls sync.WaitGroup
	for range questions {
		calls.Go(func() {
			decision, err := d.Decide(t.Context(), Failure{Attempt: 1, Status: 503})
			if err != nil || decision.StandIn {
				standIns.Add(1)
			}
		})
	}
	calls.Wait()
	return int(standIns.Load())
}

func TestTimeInTheClientsOwnQueueIsNoOutage(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		d := withServer(t, func(context.Context) error {
			time.Sleep(defaultTimeout / 2)
			return nil
		})
		began := time.Now()
		if standIns := askAtOnce(t, d, 10*maxQuestions); standIns != 0 || time.Since(began) < 2*defaultTimeout {
			t.Errorf("the stand-in decided %d, in %v", standIns, time.Since(began))
		}
	})
}

func TestQueuedQuestionsDoNotEachWaitOutAHungServer(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		d := withServer(t, func(ctx context.Context) error {
			<-ctx.Done()
			return ctx.Err()
		})
		began := time.Now()
		standIns := askAtOnce(t, d, 10*maxQuestions)
		if standIns != 10*maxQuestions || time.Since(began) > 2*defaultTimeout {
			t.Errorf("the stand-in decided %d, in %v", standIns, time.Since(began))
		}
	})
}

func TestACallInMidSeriesOutlastsTenSecondsWithNoDecider(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		began := time.Now()
		const downFrom, downUntil = time.Second, 11 * time.Second
		d := withServer(t, func(context.Context) error {
			if since := time.Since(began); since > downFrom && since < downUntil {
				return status.Error(codes.Unavailable, "connection refused")
			}
			return nil
		})
		var calls sync.WaitGroup
		for i := range 100 {
			calls.Go(func() {
				ctx := WithOptions(t.Context(), Options{RequestID: fmt.Sprint(i)})
				succeeded := sendThrough(ctx, d, "m", func(r *http.Request) (*http.Response, error) {
					if time.Since(began) < downUntil {
						return refusal("0.1"), nil
					}
					return answer(r)
				})
				if !succeeded {
					t.Errorf("call %d was lost", i)
				}
			})
		}
		calls.Wait()
	})
}

func TestAnApplicationsOwnLoopEndsWithNoDecider(t *testing.T) {
	for _, passesHistory := range []bool{false, true} {
		var asked atomic.Int32
		d := withServer(t, func(context.Context) error {
			if asked.Add(1) > 3 {
				return errors.New("down")
			}
			return nil
		})
		attempt, history := 1, ""
		for ; attempt < 20; attempt++ {
			failure := FailureOf(io.ErrUnexpectedEOF, attempt)
			failure.History = history
			decision, _ := d.Decide(t.Context(), failure)
			if !decision.Retry() {
				break
			}
			if passesHistory {
				history = decision.History
			}
		}
		// With history the stand-in adds its four retries to the decider's three.
		if want := map[bool]int{false: 4, true: 8}[passesHistory]; attempt != want {
			t.Errorf("with history %t it ended at attempt %d, not %d", passesHistory, attempt, want)
		}
	}
}

func TestTheCallersGRPCMetadataIsNotForTheDecider(t *testing.T) {
	d := withServer(t, func(ctx context.Context) error {
		if sent, _ := metadata.FromOutgoingContext(ctx); len(sent) > 0 {
			t.Errorf("the decider got %v", sent)
		}
		return nil
	})
	ctx := metadata.AppendToOutgoingContext(t.Context(), "authorization", "hunter2")
	if decision, err := d.Decide(ctx, Failure{Attempt: 1, Status: 503}); err != nil || !decision.Retry() {
		t.Errorf("got %v, %v", decision, err)
	}
}

func TestPlaintextWinsOverTheEnvironment(t *testing.T) {
	t.Setenv("DECIDER_TLS", "true")
	t.Setenv("DECIDER_CA", "ca.pem")
	if target, err := dialConfig(Config{Plaintext: true}); err != nil || target.TLS || target.CA != "" {
		t.Errorf("got %+v, %v", target, err)
	}
	if _, err := New(Config{Plaintext: true, TLS: true}); err == nil || !strings.Contains(err.Error(), "Plaintext") {
		t.Errorf("got %v", err)
	}
}
