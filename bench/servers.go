package main

import (
	"bytes"
	"context"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strconv"

	"google.golang.org/protobuf/encoding/protojson"

	deciderv1 "github.com/retry-decider/decider/gen/decider/v1"
	"github.com/retry-decider/decider/service/dial"
)

const rounds = 5

// target is one way to call one server.
type target struct {
	name    string
	server  *process
	url     string
	flags   []string // for h2load
	encode  func(*deciderv1.DecideRequest) []byte
	calls   int // in a round, over the whole mix
	perCall []float64
}

// benchServers measures each server's CPU per call at full load. The targets take
// turns, so that a change in the machine's speed falls on all of them.
func benchServers(requests mix, scratch string) {
	decider, empty, opa := startDecider(), startEmpty(), startOPA()
	defer decider.stop()
	defer empty.stop()
	defer opa.stop()
	checkAnswers(decider.addr, requests)

	const method = deciderv1.DeciderService_Decide_FullMethodName
	grpc := []string{"-c", "4", "-m", "16", "-H", "content-type: application/grpc", "-H", "te: trailers"}
	http := []string{"--h1", "-c", "64", "-H", "content-type: application/json"}
	nothing := func(*deciderv1.DecideRequest) []byte { return frame(&deciderv1.DecideRequest{}) }
	targets := []*target{
		{name: "decider, gRPC", server: decider, url: decider.addr + method, flags: grpc, encode: frame, calls: 160_000},
		{name: "empty grpc-go server", server: empty, url: empty.addr + method, flags: grpc, encode: frame, calls: 160_000},
		{name: "the same, empty request", server: empty, url: empty.addr + method, flags: grpc, encode: nothing, calls: 160_000},
		{name: "decider, HTTP/1.1", server: decider, url: decider.http + "/v1/decide", flags: http, encode: asJSON, calls: 40_000},
		{name: "OPA, HTTP/1.1", server: opa, url: opa.addr + "/v1/data/retry/decision", flags: http, encode: asOPAInput, calls: 24_000},
	}
	for range rounds {
		for _, t := range targets {
			t.round(requests, filepath.Join(scratch, "body"))
		}
	}
	fmt.Printf("%-26s %12s %10s %10s\n", "", "CPU µs/call", "peak MiB", "× decider")
	for _, t := range targets {
		fmt.Printf("%-26s %12.2f %10.0f %10.2f\n", t.name, median(t.perCall), t.server.peakMiB(), median(t.perCall)/median(targets[0].perCall))
	}
}

// round sends each request of the mix in turn, since h2load repeats one body.
func (t *target) round(requests mix, bodyPath string) {
	each := max(640, t.calls/len(requests))
	before := t.server.cpu()
	for _, request := range requests {
		check(os.WriteFile(bodyPath, t.encode(request), 0o600))
		out := generate(append([]string{"h2load", "-n", strconv.Itoa(each), "-d", bodyPath, "http://" + t.url}, t.flags...)...)
		if !bytes.Contains(out, fmt.Appendf(nil, "status codes: %d 2xx", each)) {
			panic(fmt.Sprintf("%s failed calls:\n%s", t.name, out))
		}
	}
	t.perCall = append(t.perCall, float64((t.server.cpu()-before).Microseconds())/float64(each*len(requests)))
}

// checkAnswers makes sure that the mix gets decisions: h2load cannot see a gRPC error.
func checkAnswers(addr string, requests mix) {
	conn := must(dial.Config{Addr: addr}.Dial())
	defer conn.Close()
	for _, request := range requests {
		must(deciderv1.NewDeciderServiceClient(conn).Decide(context.Background(), request))
	}
}

// frame returns a gRPC message: not compressed, its length, its bytes.
func frame(request *deciderv1.DecideRequest) []byte {
	message := must(request.MarshalVT())
	return append(binary.BigEndian.AppendUint32([]byte{0}, uint32(len(message))), message...)
}

func asJSON(request *deciderv1.DecideRequest) []byte { return must(protojson.Marshal(request)) }

func asOPAInput(request *deciderv1.DecideRequest) []byte {
	input := must(protojson.MarshalOptions{UseProtoNames: true}.Marshal(request))
	return must(json.Marshal(map[string]json.RawMessage{"input": input}))
}
