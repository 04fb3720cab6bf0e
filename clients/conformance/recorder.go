package conformance

import (
	"context"
	"encoding/json"
	"net"
	"sync"
	"sync/atomic"

	"google.golang.org/grpc"
	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"

	deciderv1 "github.com/retry-decider/decider/gen/decider/v1"
)

// recorder stands between one client and the real decider. It records what passes, and can be stopped or hung
// without disturbing other scenarios.
type recorder struct {
	deciderv1.UnimplementedDeciderServiceServer
	upstream deciderv1.DeciderServiceClient
	addr     string
	server   *grpc.Server
	hung     atomic.Bool
	pending  atomic.Int32 // Decide calls that the client still waits on

	mu        sync.Mutex
	exchanges []*exchange
	reports   []*deciderv1.ReportRequest
}

// exchange is one Decide call. Its answer is nil until there is one.
type exchange struct {
	question *deciderv1.DecideRequest
	answer   *deciderv1.DecideResponse
}

// start makes a stopped or hung recorder answer again, at the same address.
func (r *recorder) start() error {
	wasHung := r.hung.Swap(false)
	if wasHung {
		return nil
	}
	listener, err := net.Listen("tcp", r.addr)
	if err != nil {
		return err
	}
	server := grpc.NewServer()
	r.addr, r.server = listener.Addr().String(), server
	deciderv1.RegisterDeciderServiceServer(server, r)
	go func() { _ = server.Serve(listener) }()
	return nil
}

func (r *recorder) stop() { r.server.Stop() }

func (r *recorder) Decide(ctx context.Context, question *deciderv1.DecideRequest) (*deciderv1.DecideResponse, error) {
	r.pending.Add(1)
	defer r.pending.Add(-1)
	recorded := &exchange{question: question}
	r.mu.Lock()
	r.exchanges = append(r.exchanges, recorded)
	r.mu.Unlock()

	r.waitIfHung(ctx)
	answer, err := r.upstream.Decide(ctx, question)
	r.mu.Lock()
	recorded.answer = answer
	r.mu.Unlock()
	return answer, err
}

func (r *recorder) Report(ctx context.Context, report *deciderv1.ReportRequest) (*deciderv1.ReportResponse, error) {
	r.waitIfHung(ctx)
	if r.hung.Load() {
		return nil, ctx.Err()
	}
	// A report that has come this far counts, even if the client tires of waiting for its receipt.
	answer, err := r.upstream.Report(context.WithoutCancel(ctx), report)
	if err == nil {
		r.mu.Lock()
		r.reports = append(r.reports, report)
		r.mu.Unlock()
	}
	return answer, err
}

func (r *recorder) waitIfHung(ctx context.Context) {
	if r.hung.Load() {
		<-ctx.Done()
	}
}

// recorded returns what passed for one request id, or for all if it is "".
func (r *recorder) recorded(requestID string) (exchanges []exchange, reports []*deciderv1.ReportRequest) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, e := range r.exchanges {
		if requestID == "" || requestID == e.question.RequestId {
			exchanges = append(exchanges, *e)
		}
	}
	for _, report := range r.reports {
		if requestID == "" || requestID == report.RequestId {
			reports = append(reports, report)
		}
	}
	return exchanges, reports
}

// asObject gives a message the form in which patterns name its fields: protobuf JSON.
func asObject(message proto.Message) object {
	var fields object
	text, _ := protojson.Marshal(message) // gRPC has already checked the message.
	_ = json.Unmarshal(text, &fields)
	return fields
}
