// Command bench measures the decider beside its yardsticks, in one run, and prints
// ratios. `make bench` runs it; docs/performance.md has the method. It needs Linux,
// two cores and h2load, and talks to nothing but its own servers on loopback.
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
	only        = flag.String("only", "engine,servers,latency,commands", "the parts to run")
	emptyAt     = flag.String("serve-empty", "", "be the empty gRPC server, at this address")
)

type mix []*deciderv1.DecideRequest

func main() {
	log.SetFlags(0)
	flag.Parse()
	if *emptyAt != "" {
		log.Fatal(serveEmpty(*emptyAt))
	}
	var requests mix
	for _, c := range must(casefile.ReadFile(*mixPath)) {
		requests = append(requests, c.Request)
	}
	scratch := must(os.MkdirTemp("", "decider-bench"))
	defer os.RemoveAll(scratch)
	for _, part := range []struct {
		name string
		run  func(requests mix, scratch string)
	}{{"engine", benchEngine}, {"servers", benchServers}, {"latency", benchLatency}, {"commands", benchCommands}} {
		if slices.Contains(strings.Split(*only, ","), part.name) {
			fmt.Printf("\n== %s\n", part.name)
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

func median(values []float64) float64 { return slices.Sorted(slices.Values(values))[len(values)/2] }
