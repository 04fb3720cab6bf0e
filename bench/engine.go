package main

import (
	"encoding/json"
	"fmt"
	"strings"
	"time"

	"github.com/retry-decider/decider/decide"
	"github.com/retry-decider/decider/service/convert"
)

// benchEngine times the engine as a library.
func benchEngine(requests mix, _ string) {
	var list []decide.Request
	var bodies [][]byte
	for _, request := range requests {
		list, bodies = append(list, convert.Request(request)), append(bodies, []byte(request.Body))
	}
	unmarshal := func() {
		for _, body := range bodies {
			var value any
			_ = json.Unmarshal(body, &value) // a body that is not JSON fails early, in the yardstick's favour
		}
	}
	var decisions, unmarshals []float64
	for range rounds {
		decisions = append(decisions, timeDecisions(decide.Builtin(), list...))
		unmarshals = append(unmarshals, timeCalls(unmarshal)/float64(len(bodies)))
	}
	ours, theirs := median(decisions), median(unmarshals)
	fmt.Printf("a decision %.2f µs, json.Unmarshal of its body %.2f µs: ratio %.2f\n\n", ours, theirs, ours/theirs)
	benchBodies()
	benchGroups()
}

func benchBodies() {
	reading := policyOf(100, func(i int) string { return fmt.Sprintf("{responsePath: '$.error.f%d', valueIn: [x]}", i) },
		"{errorRegex: 'CUDA.*out.*memory'}")
	policies := []*decide.Policy{decide.Builtin(), must(decide.Load("reading", reading))}
	fmt.Printf("%-44s %8s %8s %8s\n", "ns per byte of body", "1 KiB", "32 KiB", "1 MiB")
	for _, shape := range []struct{ name, open, unit, end string }{
		{"long message", `{"error":{"message":"`, `the upstream worker failed; \"please\" wait `, `"}}`},
		{"echoed prompt", `{"error":{"message":"bad","input":[`, `{"role":"user","content":"hello"},`, `0]}}`},
		{"many keys", `{"error":{`, `"field":"value",`, `"z":0}}`},
		{"HTML page", `<html><body>`, `<p class="a">The site is having trouble.</p>`, `</body></html>`},
	} {
		for i, policyName := range []string{"built-in", "100 paths and a regex"} {
			fmt.Printf("%-44s", shape.name+", "+policyName)
			for _, size := range []int{1 << 10, 32 << 10, 1<<20 - 100} {
				body := shape.open + strings.Repeat(shape.unit, size/len(shape.unit)) + shape.end
				fmt.Printf(" %8.2f", 1000*timeDecisions(policies[i], decide.Request{Status: 500, Attempt: 1, Body: body})/float64(len(body)))
			}
			fmt.Println()
		}
	}
}

func benchGroups() {
	request := decide.Request{Status: 503, Attempt: 1, Provider: "tenant-x.example.com", RequestID: "a"}
	fmt.Printf("\n%-26s %10s %12s %6s %14s\n", "no group but the last holds", "10: µs", "1,000: µs", "ratio", "load 1,000: ms")
	for _, kind := range []struct {
		name  string
		match func(int) string
	}{
		{"status groups", func(i int) string { return fmt.Sprintf("{statusCodes: [%d]}", 600+i%400) }},
		{"provider groups", func(i int) string { return fmt.Sprintf("{providers: [tenant-%d.example.com]}", i) }},
		{"provider globs", func(i int) string { return fmt.Sprintf("{providers: ['tenant-%d.*']}", i) }},
	} {
		small, large := policyOf(9, kind.match, "{any: true}"), policyOf(999, kind.match, "{any: true}")
		few, many := timeDecisions(must(decide.Load("10", small)), request), timeDecisions(must(decide.Load("1000", large)), request)
		load := timeCalls(func() { must(decide.Load("1000", large)) })
		fmt.Printf("%-27s %10.2f %12.2f %6.2f %14.1f\n", kind.name, few, many, many/few, load/1000)
	}
}

// policyOf writes a policy of n groups with the given matches, and a last one.
func policyOf(n int, match func(int) string, last string) []byte {
	text := []byte("retry:\n  errorPolicies:\n")
	for i := range n {
		text = fmt.Appendf(text, "    - {name: g%d, match: %s, policy: {maxRetries: 3}}\n", i, match(i))
	}
	return fmt.Appendf(text, "    - {name: last, match: %s}\n", last)
}

// timeDecisions returns the mean microseconds of a decision.
func timeDecisions(p *decide.Policy, requests ...decide.Request) float64 {
	now := time.Now()
	return timeCalls(func() {
		for i := range requests {
			must(p.Decide(&requests[i], now))
		}
	}) / float64(len(requests))
}

// timeCalls returns the microseconds of a call, as the median of batches of 20 ms or more.
func timeCalls(call func()) float64 {
	var batches []float64
	for n := 1; len(batches) < 9; {
		began := time.Now()
		for range n {
			call()
		}
		if took := time.Since(began); took < 20*time.Millisecond {
			n *= 2
		} else {
			batches = append(batches, float64(took.Microseconds())/float64(n))
		}
	}
	return median(batches)
}
