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

// proxy stands between one client and the real decider. It records what passes,
// and can be stopped or hung without disturbing other scenarios.
type proxy struct {
	deciderv1.UnimplementedDeciderServiceServer
	upstream deciderv1.DeciderServiceClient
	addr     string
	server   *grpc.Server
	hung     atomic.Bool
	pending  atomic.Int32 // Decide calls that the client still waits on

	mu      sync.Mutex
	records []record
}

// record is a message that passed, as protobuf JSON.
type record struct {
	kind      string // asked, answers or reports
	requestID string
	message   object
}

// Start makes a stopped or hung proxy answer again, at the same address.
func (p *proxy) Start() error {
	if p.hung.Swap(false) {
		return nil
	}
	listener, err := net.Listen("tcp", p.addr)
	if err != nil {
		return err
	}
	server := grpc.NewServer()
	p.addr, p.server = listener.Addr().String(), server
	deciderv1.RegisterDeciderServiceServer(server, p)
	go func() { _ = server.Serve(listener) }()
	return nil
}

func (p *proxy) Stop() { p.server.Stop() }

func (p *proxy) Decide(ctx context.Context, request *deciderv1.DecideRequest) (*deciderv1.DecideResponse, error) {
	p.pending.Add(1)
	defer p.pending.Add(-1)
	p.record("asked", request.RequestId, request)
	p.hang(ctx)
	answer, err := p.upstream.Decide(ctx, request)
	if err == nil {
		p.record("answers", request.RequestId, answer)
	}
	return answer, err
}

func (p *proxy) Report(ctx context.Context, report *deciderv1.ReportRequest) (*deciderv1.ReportResponse, error) {
	p.hang(ctx)
	answer, err := p.upstream.Report(ctx, report)
	if err == nil {
		p.record("reports", report.RequestId, report)
	}
	return answer, err
}

func (p *proxy) hang(ctx context.Context) {
	if p.hung.Load() {
		<-ctx.Done()
	}
}

func (p *proxy) record(kind, requestID string, message proto.Message) {
	r := record{kind: kind, requestID: requestID}
	text, _ := protojson.Marshal(message)
	_ = json.Unmarshal(text, &r.message)
	if request, ok := message.(*deciderv1.DecideRequest); ok {
		r.message["bodyBytes"] = len(request.Body)
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.records = append(p.records, r)
}

// recorded returns the messages of one kind for a request id, or for any if it is nil.
func (p *proxy) recorded(kind string, requestID any) (messages []any) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, r := range p.records {
		if r.kind == kind && (requestID == nil || requestID == r.requestID) {
			messages = append(messages, r.message)
		}
	}
	return messages
}
