package simulate

import (
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/retry-decider/decider/decide/policy"
)

// These tests hold the built-in policy and the line to their promises. All times are virtual.

var oneClient = Options{Runs: 10, Clients: 1}

func peerPolicy(name string) Strategy {
	return obeying(string(must(os.ReadFile("../../../../examples/peers/" + name + ".yaml"))))
}

func withoutLine() Strategy {
	return obeying(strings.ReplaceAll(policy.BuiltinYAML, "line: true", "line: false"))
}

// limitsFor returns limits in proportion to a fleet.
func limitsFor(agents int) []string {
	bucket := fmt.Sprintf("bucket: {perSecond: %f, burst: %d}", float64(agents)/10, 1+agents/5)
	return []string{
		fmt.Sprintf("{window: {requests: %d}}", 3*agents),
		fmt.Sprintf("{window: {requests: %d, sliding: true}}", 3*agents),
		fmt.Sprintf("{window: {requests: %d, sliding: true}, retryAfter: true}", 3*agents),
		"{" + bucket + ", retryAfter: true}",
		"{outage: {forMs: 20000}, status: 503}, {" + bucket + ", status: 503}",
	}
}

func TestNoTaskIsLostAtAnySize(t *testing.T) {
	for _, agents := range []int{1, 3, 10, 100, 1000} {
		for _, limits := range limitsFor(agents) {
			s := scenario("agents: %d, calls: 8, limits: [%s]", agents, limits)
			for _, clients := range []int{1, 4} {
				got := must(Run(s, builtin, Options{Runs: max(1, 100/agents), Clients: clients}))
				if got.Abandoned() > 0 {
					t.Errorf("%d agents, %d clients, %s: abandons %.3f", agents, clients, limits, got.Abandoned())
				}
			}
		}
	}
}

func TestACrowdWastesFarLessInNoMoreTime(t *testing.T) {
	for _, agents := range []int{50, 300} {
		for _, limits := range limitsFor(agents) {
			s := scenario("agents: %d, calls: 5, limits: [%s]", agents, limits)
			ours := must(Run(s, builtin, oneClient))
			theirs := must(Run(s, peerPolicy("gemini-cli"), oneClient))
			if ours.Wasted() > theirs.Wasted()/6 || ours.P95Time > theirs.P95Time*11/10 {
				t.Errorf("%d agents, %s: wastes %.2f in %s, against %.2f in %s",
					agents, limits, ours.Wasted(), ours.P95Time, theirs.Wasted(), theirs.P95Time)
			}
		}
	}
}

func TestStraysDoNotSlowACrowd(t *testing.T) {
	for _, agents := range []int{10, 100, 500} {
		for _, limit := range []string{"random: 0.01", "random: 0.05, status: 503", "random: 0.1, status: 503"} {
			s := scenario("agents: %d, limits: [{%s}]", agents, limit)
			with := must(Run(s, builtin, oneClient))
			without := must(Run(s, withoutLine(), oneClient))
			if with.MeanTime > without.MeanTime*115/100 || with.P95Time > without.P95Time*11/10 {
				t.Errorf("%d agents, %s: %s and %s, but %s and %s without the line",
					agents, limit, with.MeanTime, with.P95Time, without.MeanTime, without.P95Time)
			}
		}
	}
}

// A line that took each stray for a limit would measure an ever lower rate, and all but stop.
func TestFrequentStraysCannotStallALine(t *testing.T) {
	for _, limit := range []string{"random: 0.2", "random: 0.3, status: 503", "random: 0.05, retryAfter: true"} {
		s := scenario("agents: 50, calls: 100, limits: [{%s}]", limit)
		with := must(Run(s, builtin, oneClient))
		without := must(Run(s, withoutLine(), oneClient))
		if with.P95Time > without.P95Time*5/4 {
			t.Errorf("%s: %s, but %s without the line", limit, with.P95Time, without.P95Time)
		}
	}
}

func TestNeitherLargeNorSmallCallsStarve(t *testing.T) {
	// One agent's calls need 13 s of the limit each, and the others alone would keep it used up for minutes.
	const fleet = `agents: 20, calls: 40, callTokens: [%s40000],
  limits: [{bucket: {tokensPerSecond: 3000, burst: 60000}, retryAfter: %t}]`
	for _, named := range []bool{false, true} {
		got := must(Run(scenario(fleet, strings.Repeat("1000, ", 19), named), builtin, oneClient))
		if got.Abandoned() > 0 || got.LongestCall > 150*time.Second {
			t.Errorf("named wait %t: abandons %.3f, and a call took %s", named, got.Abandoned(), got.LongestCall)
		}
	}
}

func TestACrowdOutlastsWhatOneCallDoes(t *testing.T) {
	for _, agents := range []int{1, 2, 3, 5, 20, 500} {
		for status, patienceMs := range map[int]int{429: 175_000, 503: 54_000} {
			const fleet = "agents: %d, calls: 2, limits: [{outage: {forMs: %d}, status: %d}]"
			got := must(Run(scenario(fleet, agents, patienceMs, status), builtin, oneClient))
			if got.Abandoned() > 0 {
				t.Errorf("%d agents, status %d: abandons %.3f", agents, status, got.Abandoned())
			}
		}
	}
}

func TestACrowdGivesUpOnAnEndlessOutage(t *testing.T) {
	for _, agents := range []int{1, 2, 20, 500} {
		s := scenario("agents: %d, limits: [{random: 1, status: 503}]", agents)
		got := must(Run(s, builtin, Options{Runs: 1, Clients: 1}))
		// Each call is sent at least once, so that it fails with the provider's own error.
		if got.Finished > 0 || got.Refused < agents || len(got.Load) > 600 {
			t.Errorf("%d agents: %d refusals over %d s", agents, got.Refused, len(got.Load))
		}
	}
}

func TestTrafficLeavesADeadRouteAndReturns(t *testing.T) {
	const fleet = `agents: 200, calls: 60, limits: [{outage: {fromMs: 5000, forMs: 20000}, status: 503}],
  spareRoutes: [{name: spare, provider: other, limits: [{outage: {fromMs: 70000, forMs: 1000000}, status: 401}]}]`
	got := must(Run(scenario(fleet), builtin, oneClient))
	// A call that still went to the spare after 70 s would be refused, so the waste also counts those.
	if got.Abandoned() > 0 || got.Wasted() > 0.15 || got.LongestCall > 10*time.Second {
		t.Errorf("abandons %.3f, wastes %.2f, and a call took %s", got.Abandoned(), got.Wasted(), got.LongestCall)
	}
}
