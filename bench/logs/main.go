// Command logs writes a made-up decision log, to time replay and report on. Every
// call has its own id, and a fifth go to a provider and model that hardly recur.
//
//	go run ./bench/logs -lines 10000000 > big.jsonl
package main

import (
	"bufio"
	"encoding/json"
	"flag"
	"fmt"
	"log"
	"math/rand/v2"
	"os"
	"time"

	"github.com/retry-decider/decider/decide"
	deciderv1 "github.com/retry-decider/decider/gen/decider/v1"
	"github.com/retry-decider/decider/service/decisionlog"
)

var failures = []decide.Request{
	{Status: 429, Body: `{"error":{"message":"Rate limit reached for requests per min","code":"rate_limit_exceeded"}}`},
	{Status: 429, RetryAfter: "8"},
	{Status: 429, Body: `{"error":{"message":"You exceeded your current quota","code":"insufficient_quota"}}`},
	{Status: 503},
	{Status: 500, Body: `{"error":"shard 7 is sulking"}`},
	{Error: "read tcp 10.0.0.1:443: connection reset by peer"},
}

func main() {
	lines := flag.Int("lines", 1000, "write about this many lines")
	bodies := flag.Bool("bodies", false, "write bodies too")
	flag.Parse()

	out := bufio.NewWriterSize(os.Stdout, 1<<20)
	encoder, rng := json.NewEncoder(out), rand.New(rand.NewPCG(1, 1))
	now := time.Date(2027, 1, 1, 0, 0, 0, 0, time.UTC)
	for *lines > 0 {
		now = now.Add(20 * time.Millisecond)
		for _, record := range call(rng, now, *bodies) {
			*lines--
			_ = encoder.Encode(record) // Flush reports any error
		}
	}
	if err := out.Flush(); err != nil {
		log.Fatal(err)
	}
}

// call returns the records of one call, each of whose retries may well succeed.
func call(rng *rand.Rand, now time.Time, bodies bool) (records []*decisionlog.Record) {
	req, names := failures[rng.IntN(len(failures))], 3
	if rng.IntN(5) == 0 {
		names = 100_000
	}
	req.RequestID = fmt.Sprintf("%016x%016x", rng.Uint64(), rng.Uint64())
	req.Provider, req.Model = fmt.Sprint("provider-", rng.IntN(names)), fmt.Sprint("model-", rng.IntN(names))
	for req.Attempt = 1; ; req.Attempt++ {
		d, err := decide.Builtin().Decide(&req, now)
		if err != nil {
			log.Fatal(err)
		}
		records = append(records, decisionlog.NewDecision(now, decide.Builtin(), &req, &d, bodies))
		if d.Action == decide.Fail {
			return records
		}
		now = now.Add(time.Duration(d.DelayMs) * time.Millisecond)
		report := &deciderv1.ReportRequest{
			RequestId: req.RequestID, Attempt: req.Attempt, Status: req.Status,
			Provider: req.Provider, Model: req.Model,
			Group: d.Group, DelayMs: d.DelayMs, Success: rng.IntN(2) == 0,
		}
		records = append(records, decisionlog.NewReport(now, report))
		if report.Success {
			return records
		}
	}
}
