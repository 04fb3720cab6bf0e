// Command bench measures the decider beside its yardsticks, in one run, and prints the tables
// of docs/performance.md. `make bench` runs it. It needs Linux, two cores and h2load, and
// talks to nothing but its own servers on loopback.
//
//	bench [flags] [CASES] [POLICY.rego]
//
// CASES is a case file whose requests are sent. POLICY.rego defines data.retry.decision
// for Open Policy Agent.
package main

import (
	"flag"
	"fmt"
	"log"
	"os"
	"slices"
	"strings"

	deciderv1 "github.com/retry-decider/decider/gen/decider/v1"
	"github.com/retry-decider/decider/service/casefile"
)

var (
	deciderPath = flag.String("decider", "bin/decider", "the decider's binary")
	opaPath     = flag.String("opa", "opa", "Open Policy Agent's binary")
	ghzPath     = flag.String("ghz", "ghz", "ghz's binary")
	regoPath    = flag.String("rego", "bench/retry.rego", "the policy for Open Policy Agent")
	mixPath     = flag.String("requests", "bench/requests.yaml", "a case file whose requests are sent")
	only        = flag.String("only", "servers,latency,engine,commands", "the parts to run; there is also profile")
	emptyAt     = flag.String("serve-empty", "", "be the empty gRPC server, at this address")
	profiledAt  = flag.String("serve-profiled", "", "be the server that is profiled, at this address")
)

// mix is the requests that a benchmark sends.
type mix []*deciderv1.DecideRequest

var parts = []struct {
	name string
	run  func(requests mix, scratch string)
}{
	{"servers", benchServers},
	{"latency", benchLatency},
	{"engine", benchEngine},
	{"commands", benchCommands},
	{"profile", writeProfile},
}

func main() {
	log.SetFlags(0)
	flag.Parse()
	if *emptyAt != "" {
		log.Fatal(serveEmpty(*emptyAt))
	}
	if *profiledAt != "" {
		serveProfiled(*profiledAt)
		return
	}
	for _, path := range flag.Args() {
		switch {
		case strings.HasPrefix(path, "-"):
			log.Fatalf("give %s before the files", path)
		case strings.HasSuffix(path, ".rego"):
			*regoPath = path
		default:
			*mixPath = path
		}
	}
	cases, err := casefile.ReadFile(*mixPath)
	if err != nil {
		log.Fatal(err)
	}
	var requests mix
	for _, c := range cases {
		requests = append(requests, c.Request)
	}
	scratch := must(os.MkdirTemp("", "decider-bench"))
	defer os.RemoveAll(scratch)
	for _, part := range parts {
		if slices.Contains(strings.Split(*only, ","), part.name) {
			fmt.Printf("\n## %s\n", part.name)
			part.run(requests, scratch)
		}
	}
}

// must and check panic, so that deferred calls stop the servers.
func must[T any](value T, err error) T {
	check(err)
	return value
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}
