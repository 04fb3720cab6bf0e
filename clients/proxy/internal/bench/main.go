// Command bench measures `decider proxy` beside a bare reverse proxy and, if they are given,
// LLM gateways. It needs Linux. Everything that it starts talks only to its mock provider, on loopback.
package main

import (
	"flag"
	"fmt"
	"log"
	"os"
	"text/tabwriter"
)

var (
	deciderPath = flag.String("decider", "bin/decider", "the decider binary")
	portkeyPath = flag.String("portkey", "", "start-server.js of Portkey's gateway")
	litellmPath = flag.String("litellm", "", "the litellm program")
	memoryOnly  = flag.Bool("memory-only", false, "measure only the memory of waiting calls")

	serveBareAt = flag.String("serve-bare", "", "be the bare proxy at this address, to the upstream in the argument")
	tuned       = flag.Bool("tuned", false, "give the bare proxy a buffer pool and a larger heap")
)

// The proxy's targets.
const (
	maxCPUOverBare    = 1.3
	maxCPUOverGateway = 0.5
	maxFirstTokenMs   = 1
	maxWaitingMiB     = 200
)

func main() {
	log.SetFlags(0)
	flag.Parse()
	if *serveBareAt != "" {
		log.Fatal(serveBare(*serveBareAt, flag.Arg(0), *tuned))
	}
	report := &report{out: tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)}
	err := measureMemory(report)
	if err == nil && !*memoryOnly {
		err = measureSpeed(report)
	}
	_ = report.out.Flush()
	if err != nil {
		log.Fatal(err)
	}
	if report.missed {
		os.Exit(1)
	}
}

// report is the table of figures.
type report struct {
	out    *tabwriter.Writer
	missed bool
}

func (r *report) figure(what string, value float64, unit string) {
	fmt.Fprintf(r.out, "%s\t%.2f %s\t\n", what, value, unit)
}

func (r *report) target(what string, value, limit float64, unit string) {
	verdict := "met"
	if value > limit {
		verdict, r.missed = "MISSED", true
	}
	fmt.Fprintf(r.out, "%s\t%.2f %s\tat most %g: %s\n", what, value, unit, limit, verdict)
}
