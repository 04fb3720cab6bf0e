package main

import (
	"bytes"
	"context"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"

	"google.golang.org/protobuf/encoding/protojson"

	deciderv1 "github.com/retry-decider/decider/gen/decider/v1"
	"github.com/retry-decider/decider/service/dial"
)

// protocol is how h2load calls a server.
type protocol struct {
	flags  []string
	encode func(*deciderv1.DecideRequest) []byte
	calls  int // in a round, over the whole mix
}

var (
	grpcFlags = []string{"-c", "4", "-m", "16", "-H", "content-type: application/grpc", "-H", "te: trailers"}
	httpFlags = []string{"--h1", "-c", "64", "-H", "content-type: application/json"}

	overGRPC = protocol{grpcFlags, frame, 160_000}
	overHTTP = protocol{httpFlags, asJSON, 40_000}
	toOPA    = protocol{httpFlags, asOPAInput, 24_000}
)

// target is one way to call one server.
type target struct {
	name     string
	server   *process
	url      string
	protocol protocol
	requests mix
}

// benchServers measures each server's CPU per call at full load.
func benchServers(requests mix, scratch string) {
	decider, empty, opa := startDecider(), startEmpty(), startOPA()
	defer decider.stop()
	defer empty.stop()
	defer opa.stop()
	routes, line := mix{withHistoryAndRoutes()}, mix{closingALine()}
	checkAnswers(decider.addr, slices.Concat(requests, routes, line))

	const method = deciderv1.DeciderService_Decide_FullMethodName
	targets := []target{
		{"**Decider, gRPC**, default flags, metrics on", decider, decider.addr + method, overGRPC, requests},
		{"The same, with history and ten routes", decider, decider.addr + method, overGRPC, routes},
		{"The same, closing a line", decider, decider.addr + method, overGRPC, line},
		{"Decider, JSON over HTTP/1.1", decider, decider.http + "/v1/decide", overHTTP, requests},
		{"grpc-go with its defaults and an empty handler", empty, empty.addr + method, overGRPC, requests},
		{"The same, sent an empty message", empty, empty.addr + method, overGRPC, mix{{}}},
		{"Open Policy Agent, HTTP/1.1", opa, opa.addr + "/v1/data/retry/decision", toOPA, requests},
	}
	var measures []func() float64
	for _, t := range targets {
		measures = append(measures, func() float64 { return t.cpuPerCall(filepath.Join(scratch, "body")) })
	}
	micros := inTurns(measures...)
	printHeader("Server", "CPU per call", "× the decider", "Peak memory")
	for i, t := range targets {
		fmt.Printf("| %s | %.1f µs | %.2f | %.0f MiB |\n", t.name, micros[i], micros[i]/micros[0], t.server.peakMiB())
	}
}

// cpuPerCall returns microseconds. It sends each request in turn, since h2load repeats one body.
func (t target) cpuPerCall(bodyPath string) float64 {
	each := max(640, t.protocol.calls/len(t.requests))
	command := []string{"h2load", "-n", strconv.Itoa(each), "-d", bodyPath, "http://" + t.url}
	before := t.server.cpu()
	for _, request := range t.requests {
		check(os.WriteFile(bodyPath, t.protocol.encode(request), 0o600))
		out := generate(slices.Concat(command, t.protocol.flags)...)
		if !bytes.Contains(out, fmt.Appendf(nil, "status codes: %d 2xx", each)) {
			panic(fmt.Sprintf("%s failed calls:\n%s", t.name, out))
		}
	}
	return float64((t.server.cpu() - before).Microseconds()) / float64(each*len(t.requests))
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
