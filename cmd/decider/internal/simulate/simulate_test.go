package simulate

import (
	"bytes"
	"encoding/xml"
	"fmt"
	"os"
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

func scenario(text string) *Scenario {
	return &must(ReadScenarios("s.yaml", []byte("scenarios: [{name: s, "+text+"}]")))[0]
}

func fixedWait(retries string, ms int) *decide.Policy {
	const text = "retry: {base: {maxRetries: %s, baseDelayMs: %d, maxDelayMs: 2147483647, delayStrategy: fixed}}"
	return must(decide.Load("p.yaml", fmt.Appendf(nil, text, retries, ms)))
}

func TestLimits(t *testing.T) {
	const crowd = "agents: 10, calls: 1, startMs: 0, "
	for limit, want := range map[string]struct{ finished, refused int }{
		"window: {requests: 4, perMs: 86400000, sliding: true}":  {4, 6 * 3},
		"window: {requests: 4, sliding: true}, retryAfter: true": {10, 6 + 2},
		"bucket: {perSecond: 1, burst: 3}":                       {5, 7 + 6 + 5},
		"concurrency: 9":                                         {10, 1},
		"outage: {forMs: 2000}":                                  {10, 10 * 2},
		"outage: {forMs: 2000}, status: 401":                     {0, 10},
		"random: 1":                                              {0, 10 * 3},
	} {
		got := must(Run(scenario(crowd+"callMs: 500, limits: [{"+limit+"}]"), fixedWait("2", 1000), Options{Runs: 1}))
		if got.Finished != want.finished || got.Refused != want.refused {
			t.Errorf("%s: %d finished and %d refused, want %+v", limit, got.Finished, got.Refused, want)
		}
	}
}

type recorder struct {
	Decider
	last decide.Request
}

func (r *recorder) Decide(req *decide.Request, now time.Time) (decide.Decision, error) {
	r.last = *req
	return r.Decider.Decide(req, now)
}

func TestCounters(t *testing.T) {
	r := &recorder{Decider: fixedWait("9", 6000)}
	must(Run(scenario("agents: 3, calls: 1, startMs: 0, limits: [{outage: {forMs: 13000}}]"), r, Options{Runs: 1, SharedClient: true}))
	// At the third round of refusals the first has left the 10 s window.
	if got := r.last; got.Attempt != 3 || got.Waiting != 2 || got.RecentAttempts != 6 || got.RecentFailures != 6 {
		t.Errorf("got %+v", got)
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
	run := func(seed uint64) Outcome { return must(Run(s, decide.Builtin(), Options{Seed: seed, Runs: 2})) }
	if first := run(1); !reflect.DeepEqual(first, run(1)) || reflect.DeepEqual(first, run(2)) {
		t.Error("the outcome does not follow the seed")
	}
}

// The built-in policy finishes every task from 1 to 1,000 agents, with limits in
// proportion, and wastes less than a tuned exponential backoff.
func TestBuiltinAtEverySize(t *testing.T) {
	peer := must(decide.Load("peer", must(os.ReadFile("../../../../examples/peers/dsh-tuned.yaml"))))
	for _, agents := range []int{1, 10, 100, 1000} {
		for _, limits := range []string{
			fmt.Sprintf("{window: {requests: %d}}", 3*agents),
			fmt.Sprintf("{window: {requests: %d, sliding: true}}", 3*agents),
			fmt.Sprintf("{outage: {forMs: 20000}, status: 503}, {bucket: {perSecond: %f, burst: %d}, status: 503}", float64(agents)/5, 1+agents/5),
		} {
			s := scenario(fmt.Sprintf("agents: %d, calls: 8, limits: [%s]", agents, limits))
			for _, shared := range []bool{false, true} {
				options := Options{Runs: max(1, 100/agents), SharedClient: shared}
				ours, theirs := must(Run(s, decide.Builtin(), options)), must(Run(s, peer, options))
				if ours.Abandoned() > 0 || ours.Wasted() >= theirs.Wasted() {
					t.Errorf("%d agents, %s, shared %t: abandons %.3f, wastes %.2f against %.2f", agents, limits, shared, ours.Abandoned(), ours.Wasted(), theirs.Wasted())
				}
			}
		}
	}
}

func TestBadScenario(t *testing.T) {
	_, err := ReadScenarios("s.yaml", []byte("scenarios:\n- {name: a, agent: 3, limits: [{random: 2, concurrency: 1}, {bucket: {burst: 1}}]}"))
	for _, want := range []string{`s.yaml:2:13: unknown key "agent"`, "agents is missing", "exactly one of", "random must be from 0 to 1", "perSecond is missing"} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("no %q in %v", want, err)
		}
	}
}

func TestSVGKeepsNamesAsText(t *testing.T) {
	scenarios := must(ReadScenarios("builtin", []byte(BuiltinYAML)))
	var out bytes.Buffer
	if err := must(Compare(scenarios, []Entrant{{"<script>&", decide.Builtin()}, {"b", fixedWait("0", 0)}}, Options{Runs: 1})).WriteSVG(&out); err != nil {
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
