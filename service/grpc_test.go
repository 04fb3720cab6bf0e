package service_test

import (
	"context"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/encoding"
	"google.golang.org/grpc/health/grpc_health_v1"
	"google.golang.org/grpc/mem"
	"google.golang.org/grpc/reflection/grpc_reflection_v1"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/proto"

	deciderv1 "github.com/retry-decider/decider/gen/decider/v1"
)

func entries(n int) map[string]string {
	m := map[string]string{}
	for i := range n {
		m[fmt.Sprint(i)] = "x"
	}
	return m
}

func TestBadRequestsNameTheField(t *testing.T) {
	t.Parallel()
	d := serve(t)
	for field, in := range map[string]*deciderv1.DecideRequest{
		"attempt": {Status: 429},
		"status":  {Status: 42, Attempt: 1},
		"context": {Attempt: 1, Context: entries(65)},
		"headers": {Attempt: 1, Headers: entries(129)},
	} {
		_, err := d.Decide(t.Context(), in)
		wantCode(t, err, codes.InvalidArgument, field)
	}
	for field, in := range map[string]*deciderv1.ReportRequest{"attempt": {}, "status": {Status: 1000, Attempt: 1}} {
		_, err := d.Report(t.Context(), in)
		wantCode(t, err, codes.InvalidArgument, field)
	}
}

func TestMessageLimitIsOneMiB(t *testing.T) {
	t.Parallel()
	d := serve(t)
	in := failure()
	in.Body = strings.Repeat("x", 1<<20-9)
	if _, err := d.Decide(t.Context(), in); err != nil || in.SizeVT() != 1<<20 {
		t.Errorf("%d bytes: %v", in.SizeVT(), err)
	}
	in.Body += "x"
	_, err := d.Decide(t.Context(), in)
	wantCode(t, err, codes.ResourceExhausted, "1048576")
}

// rawCodec sends bytes as they are, and reads replies as strictly as any client.
type rawCodec struct{ encoding.CodecV2 }

func (rawCodec) Marshal(v any) (mem.BufferSlice, error) {
	return mem.BufferSlice{mem.SliceBuffer(v.([]byte))}, nil
}

func (d *decider) invokeRaw(ctx context.Context, method string, message []byte, reply proto.Message) error {
	return d.conn.Invoke(ctx, method, message, reply, grpc.ForceCodecV2(rawCodec{encoding.GetCodecV2("proto")}))
}

func TestTextThatIsNotUTF8IsOrdinary(t *testing.T) {
	t.Parallel()
	log := newFile(t, "")
	policy := newFile(t, fixedPolicy(7)+"  contextPolicies: {priority: g7}\n")
	d := serve(t, "--policy", policy, "--log-level", "debug", "--decision-log", log, "--decision-log-bodies")
	const cut = "\xe9\x99\nforged=1"
	in := &deciderv1.DecideRequest{
		Status:     503,
		Attempt:    1,
		Explain:    true,
		Body:       `{"error":{"code":"` + cut,
		Error:      cut,
		RetryAfter: cut,
		RequestId:  cut,
		Provider:   cut,
		Model:      cut,
		Context:    map[string]string{cut: cut, "priority": cut},
		Headers:    map[string]string{cut: cut, "retry-after": cut},
	}
	var out deciderv1.DecideResponse
	check(d.invokeRaw(t.Context(), deciderv1.DeciderService_Decide_FullMethodName, must(in.MarshalVT()), &out))
	if out.DelayMs != 7 || len(out.Trace) == 0 {
		t.Errorf("got %v", &out)
	}
	report := &deciderv1.ReportRequest{Attempt: 1, Group: cut, RequestId: cut}
	method := deciderv1.DeciderService_Report_FullMethodName
	check(d.invokeRaw(t.Context(), method, must(report.MarshalVT()), &deciderv1.ReportResponse{}))

	if records := awaitRecords(t, log, 2); records[0].Texts.Error != "\uFFFD\uFFFD\nforged=1" {
		t.Errorf("logged %+v", records[0].Texts)
	}
	if strings.Contains(d.Log(), "\nforged") {
		t.Errorf("a caller wrote a log line:\n%s", d.Log())
	}
}

func TestDamagedMessagesGetAnAnswerOrARefusal(t *testing.T) {
	t.Parallel()
	d := serve(t)
	in := &deciderv1.DecideRequest{
		Status: 429, Attempt: 1, Explain: true, Body: `{"error":{"message":"try again in 2s","code":"rate_limit"}}`,
		Context: entries(2), Headers: map[string]string{"retry-after": "3"},
	}
	random := rand.New(rand.NewPCG(1, 2))
	for range 1000 {
		message := must(in.MarshalVT())
		message[random.IntN(len(message))] = byte(random.Uint32())
		message = message[:len(message)-random.IntN(2)]
		method := deciderv1.DeciderService_Decide_FullMethodName
		err := d.invokeRaw(t.Context(), method, message, &deciderv1.DecideResponse{})
		if err == nil || status.Code(err) == codes.InvalidArgument {
			continue
		}
		if !strings.Contains(err.Error(), "unmarshal") || strings.Contains(err.Error(), "UTF-8") {
			t.Fatalf("%q: %v", message, err)
		}
	}
}

// The two versions of reflection have the same messages.
func listServices(ctx context.Context, conn *grpc.ClientConn, version string) (string, error) {
	method := "/grpc.reflection." + version + ".ServerReflection/ServerReflectionInfo"
	stream, err := conn.NewStream(ctx, &grpc.StreamDesc{ClientStreams: true, ServerStreams: true}, method)
	if err != nil {
		return "", err
	}
	question := &grpc_reflection_v1.ServerReflectionRequest_ListServices{}
	_ = stream.SendMsg(&grpc_reflection_v1.ServerReflectionRequest{MessageRequest: question})
	var reply grpc_reflection_v1.ServerReflectionResponse
	err = stream.RecvMsg(&reply)
	return reply.String(), err
}

func TestReflectionAndHealth(t *testing.T) {
	t.Parallel()
	d := serve(t)
	for _, version := range []string{"v1", "v1alpha"} {
		services := must(listServices(t.Context(), d.conn, version))
		wantText(t, services, "decider.v1.DeciderService", "grpc.health.v1.Health")
	}
	health := grpc_health_v1.NewHealthClient(d.conn)
	for _, service := range []string{"", "decider.v1.DeciderService"} {
		reply := must(health.Check(t.Context(), &grpc_health_v1.HealthCheckRequest{Service: service}))
		if reply.Status != grpc_health_v1.HealthCheckResponse_SERVING {
			t.Errorf("%q is %s", service, reply.Status)
		}
	}
}

func TestReflectionHasComments(t *testing.T) {
	t.Parallel()
	stream := must(grpc_reflection_v1.NewServerReflectionClient(serve(t).conn).ServerReflectionInfo(t.Context()))
	question := &grpc_reflection_v1.ServerReflectionRequest_FileContainingSymbol{
		FileContainingSymbol: "decider.v1.DecideRequest",
	}
	if err := stream.Send(&grpc_reflection_v1.ServerReflectionRequest{MessageRequest: question}); err != nil {
		t.Fatal(err)
	}
	wantText(t, string(must(stream.Recv()).GetFileDescriptorResponse().GetFileDescriptorProto()[0]), "Attempts so far")
}

func TestDebugLogShowsACallsChain(t *testing.T) {
	t.Parallel()
	quiet, verbose := serve(t), serve(t, "--policy", newFile(t, fixedPolicy(7)), "--log-level", "debug")
	for _, d := range []*decider{quiet, verbose} {
		must(d.Decide(t.Context(), &deciderv1.DecideRequest{Status: 503, Attempt: 1, RequestId: "call-1"}))
		report := &deciderv1.ReportRequest{Status: 503, Attempt: 1, RequestId: "call-1", Group: "g7", Success: true}
		must(d.Report(t.Context(), report))
	}
	wantText(t, verbose.Log(), "msg=decision request_id=call-1 attempt=1 status=503",
		"group=g7 group_index=0 max_retries=7 max_delay_ms=60000 backoff_ms=7 delay_ms=7 action=retry reason=backoff",
		"msg=report request_id=call-1 attempt=1 status=503 group=g7 success=true", "grpc.code=OK")
	if strings.Contains(quiet.Log(), "call") {
		t.Errorf("a call was logged unasked:\n%s", quiet.Log())
	}
}
