package simulate

import (
	"bytes"
	"encoding/xml"
	"fmt"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/retry-decider/decider/decide"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func scenario(format string, args ...any) *Scenario {
	text := "scenarios: [{name: s, " + fmt.Sprintf(format, args...) + "}]"
	return &must(ReadScenarios("s.yaml", []byte(text)))[0]
}

func obeying(text string) Strategy {
	return PolicyStrategy{Policy: must(decide.Load("p.yaml", []byte(text)))}
}

func fixedWait(retries string, ms int) Strategy {
	const text = "retry: {base: {maxRetries: %s, baseDelayMs: %d, maxDelayMs: 2147483647, delayStrategy: fixed}}"
	return obeying(fmt.Sprintf(text, retries, ms))
}

var builtin = PolicyStrategy{Policy: decide.Builtin()}

func TestLimits(t *testing.T) {
	for limit, want := range map[string]struct{ finished, refused int }{
		"window: {requests: 4, perMs: 86400000, sliding: true}":  {4, 6 * 3},
		"window: {requests: 4, sliding: true}, retryAfter: true": {10, 6 + 2},
		"window: {tokens: 4500, sliding: true}":                  {4, 6 * 3},
		"window: {tokens: 999, sliding: true}, retryAfter: true": {0, 10 * 3},
		"bucket: {perSecond: 1, burst: 3}":                       {5, 7 + 6 + 5},
		"bucket: {tokensPerSecond: 1000, burst: 3000}":           {5, 7 + 6 + 5},
		"bucket: {perSecond: 1, burst: 3}, countsRefusals: true": {3, 7 * 3},
		"concurrency: 9":                     {10, 1},
		"outage: {forMs: 2000}":              {10, 10 * 2},
		"outage: {forMs: 2000}, status: 401": {0, 10},
		"random: 1":                          {0, 10 * 3},
	} {
		s := scenario("agents: 10, calls: 1, startMs: 0, callMs: 500, limits: [{%s}]", limit)
		got := must(Run(s, fixedWait("2", 1000), Options{Runs: 1}))
		if got.Finished != want.finished || got.Refused != want.refused {
			t.Errorf("%s: %d finished and %d refused, want %+v", limit, got.Finished, got.Refused, want)
		}
	}
}

func TestAgentsShareTheCountersOfTheirClient(t *testing.T) {
	budget := obeying(`retry:
  base: {maxRetries: 9, baseDelayMs: 1000, maxDelayMs: 1000, budgetRatio: 0.5, budgetMinAttempts: 10}`)
	s := scenario("agents: 12, calls: 1, startMs: 0, limits: [{outage: {forMs: 50}}]")
	// Only a client that has seen ten failures sheds the calls after them.
	for clients, finished := range map[int]int{0: 12, 1: 9, 2: 12} {
		if got := must(Run(s, budget, Options{Runs: 1, Clients: clients})); got.Finished != finished {
			t.Errorf("%d clients: %d finished, want %d", clients, got.Finished, finished)
		}
	}
}

func TestMeanAndP95(t *testing.T) {
	var times []time.Duration
	for i := 100; i > 0; i-- {
		times = append(times, time.Duration(i)*time.Second)
	}
	if mean, p95 := meanAndP95(times); mean != 50500*time.Millisecond || p95 != 96*time.Second {
		t.Errorf("got %s and %s", mean, p95)
	}
}

func TestEndlessRetriesStop(t *testing.T) {
	got := must(Run(scenario("agents: 1, limits: [{random: 1}]"), fixedWait("unlimited", 60_000), Options{Runs: 1}))
	if got.Abandoned() != 1 {
		t.Errorf("got %+v", got)
	}
}

func TestSeed(t *testing.T) {
	s := scenario("agents: 20, limits: [{window: {requests: 50}}]")
	run := func(seed uint64) Outcome { return must(Run(s, builtin, Options{Seed: seed, Runs: 2, Clients: 2})) }
	first := run(1)
	if !reflect.DeepEqual(first, run(1)) || reflect.DeepEqual(first, run(2)) {
		t.Error("the outcome does not follow the seed")
	}
}

func TestAdaptivePeersAdapt(t *testing.T) {
	s := scenario("agents: 100, calls: 5, limits: [{bucket: {perSecond: 5, burst: 20}}]")
	options := Options{Runs: 2, Clients: 1}
	blind := must(Run(s, fixedWait("unlimited", 3000), options))
	for name, peer := range peers {
		got := must(Run(s, peer, options))
		if got.Abandoned() > 0 || got.Wasted() > blind.Wasted()/10 || got.P95Time > 110*time.Second {
			t.Errorf("%s: abandons %.2f, wastes %.2f, takes %s", name, got.Abandoned(), got.Wasted(), got.P95Time)
		}
	}
}

func TestBadScenario(t *testing.T) {
	_, err := ReadScenarios("s.yaml", []byte(`scenarios:
- {name: a, agent: 3, limits: [{random: 2}, {random: 1, concurrency: 1}, {bucket: {burst: 1}}]}
- {name: b, agents: 1, limits: [{window: {requests: 1, tokens: 1}}], spareRoutes: [{name: main}]}`))
	for _, want := range []string{
		`s.yaml:2:13: unknown key "agent"`,
		"agents is missing",
		"random must be from 0 to 1",
		"a limit needs exactly one of",
		"a bucket needs exactly one of perSecond, tokensPerSecond",
		"a window needs exactly one of requests, tokens",
		`an earlier route is called "main" too`,
	} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("no %q in %v", want, err)
		}
	}
}

func TestSVGKeepsNamesAsText(t *testing.T) {
	scenarios := must(ReadScenarios("builtin", []byte(BuiltinYAML)))
	candidates := []Candidate{{"<script>&", builtin}, {"b", fixedWait("0", 0)}}
	var out bytes.Buffer
	if err := must(Compare(scenarios, candidates, Options{Runs: 1})).WriteSVG(&out); err != nil {
		t.Fatal(err)
	}
	var svg struct {
		Panels []struct {
			Texts []string `xml:"text"`
		} `xml:"g"`
	}
	if err := xml.Unmarshal(out.Bytes(), &svg); err != nil {
		t.Fatal(err)
	}
	if len(svg.Panels) != 2*len(scenarios) || svg.Panels[0].Texts[0] != "fixed-minute: <script>&" {
		t.Errorf("got %+v", svg)
	}
}
