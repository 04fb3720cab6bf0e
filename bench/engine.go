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
	benchPaths(requests)
	benchBodies()
	benchGroups()
	benchRegexes()
}

func benchPaths(requests mix) {
	var list []decide.Request
	var bodies [][]byte
	for _, request := range requests {
		list = append(list, convert.Request(request))
		bodies = append(bodies, []byte(request.Body))
	}
	unmarshal := func() {
		for _, body := range bodies {
			var value any
			_ = json.Unmarshal(body, &value) // a body that is not JSON fails early, in the yardstick's favour
		}
	}
	micros := inTurns(
		timeDecisions(decide.Builtin(), list...),
		timeDecisions(regexPolicy(), list...),
		timeDecisions(decide.Builtin(), convert.Request(withHistoryAndRoutes())),
		timeDecisions(decide.Builtin(), convert.Request(closingALine())),
		func() float64 { return timeCalls(unmarshal) / float64(len(bodies)) },
	)
	printHeader("In process", "Time", "× the first")
	for i, name := range []string{
		"A decision, built-in policy",
		"The same behind 1,000 regex groups",
		"A decision with history and ten routes",
		"A decision that closes a line",
		"`encoding/json`, only to unmarshal the same bodies",
	} {
		fmt.Printf("| %s | %.2f µs | %.2f |\n", name, micros[i], micros[i]/micros[0])
	}
}

func benchBodies() {
	path := func(i int) string { return fmt.Sprintf("{responsePath: '$.error.f%d', valueIn: [x]}", i) }
	reading := must(decide.Load("reading", policyOf(100, path, "{errorRegex: 'CUDA.*out.*memory'}")))
	printHeader("Nanoseconds per byte, built-in policy", "1 KiB", "32 KiB", "1 MiB", "1 MiB, 100 paths and a regex")
	for _, shape := range []struct{ name, open, unit, end string }{
		{"A long message", `{"error":{"message":"`, `the upstream worker failed; \"please\" wait `, `"}}`},
		{"An echoed prompt", `{"error":{"message":"bad","input":[`, `{"role":"user","content":"hello"},`, `0]}}`},
		{"Many keys", `{"error":{`, `"field":"value",`, `"z":0}}`},
		{"An HTML page", `<html><body>`, `<p class="a">The site is having trouble.</p>`, `</body></html>`},
	} {
		perByte := func(p *decide.Policy, size int) func() float64 {
			body := shape.open + strings.Repeat(shape.unit, size/len(shape.unit)) + shape.end
			micros := timeDecisions(p, decide.Request{Status: 500, Attempt: 1, Body: body})
			return func() float64 { return 1000 * micros() / float64(len(body)) }
		}
		const largest = decide.MaxRequestBytes - 100
		builtin := decide.Builtin()
		ns := inTurns(
			perByte(builtin, 1<<10), perByte(builtin, 32<<10), perByte(builtin, largest), perByte(reading, largest))
		fmt.Printf("| %s | %.1f | %.1f | %.1f | %.1f |\n", shape.name, ns[0], ns[1], ns[2], ns[3])
	}
}

func benchGroups() {
	request := convert.Request(overloaded())
	printHeader("Groups, of which only the last matches", "10", "1,000", "Loading 1,000")
	for _, kind := range []struct {
		name  string
		match func(int) string
	}{
		{"By status", func(i int) string { return fmt.Sprintf("{statusCodes: [%d]}", 600+i%400) }},
		{"By provider", func(i int) string { return fmt.Sprintf("{providers: [tenant-%d.example.com]}", i) }},
		{"By provider glob", func(i int) string { return fmt.Sprintf("{providers: ['tenant-%d.*']}", i) }},
		{"By regex", func(i int) string { return fmt.Sprintf("{errorRegex: '(?i)tenant %d .*quota'}", i) }},
	} {
		few, many := policyOf(9, kind.match, "{any: true}"), policyOf(999, kind.match, "{any: true}")
		micros := inTurns(
			timeDecisions(must(decide.Load("few", few)), request),
			timeDecisions(must(decide.Load("many", many)), request),
			func() float64 { return timeCalls(func() { must(decide.Load("many", many)) }) },
		)
		fmt.Printf("| %s | %.2f µs | %.2f µs | %.0f ms |\n", kind.name, micros[0], micros[1], micros[2]/1000)
	}
}

// benchRegexes times large bodies behind many regexes, none of which matches.
func benchRegexes() {
	const unindexed = "retry: {extends: builtin, errorPolicies: [{name: a, match: {errorRegex: '[a-z]+\\d{3}'}}]}"
	const sentence = `the upstream worker failed, and the tenant may be over its quota; \"please\" wait `
	policies := []*decide.Policy{decide.Builtin(), regexPolicy(), must(decide.Load("unindexed", []byte(unindexed)))}
	printHeader("A decision on a long message", "Built-in", "1,000 regex groups", "One regex that is not indexed")
	for _, kib := range []int{1, 64, 1000} {
		body := `{"error":{"message":"` + strings.Repeat(sentence, kib<<10/len(sentence)) + `"}}`
		var measures []func() float64
		for _, p := range policies {
			measures = append(measures, timeDecisions(p, decide.Request{Status: 500, Attempt: 1, Body: body}))
		}
		micros := inTurns(measures...)
		fmt.Printf("| %d KiB | %.0f µs | %.0f µs | %.0f µs |\n", kib, micros[0], micros[1], micros[2])
	}
}

// timeDecisions returns a measure of the mean microseconds of a decision.
func timeDecisions(p *decide.Policy, requests ...decide.Request) func() float64 {
	now := time.Now()
	decideAll := func() {
		for i := range requests {
			must(p.Decide(&requests[i], now))
		}
	}
	return func() float64 { return timeCalls(decideAll) / float64(len(requests)) }
}

// timeCalls returns the mean microseconds of a call, in a batch that takes 40 ms or more.
func timeCalls(call func()) float64 {
	for n := 1; ; n *= 2 {
		began := time.Now()
		for range n {
			call()
		}
		took := time.Since(began)
		if took >= 40*time.Millisecond {
			return float64(took.Microseconds()) / float64(n)
		}
	}
}
