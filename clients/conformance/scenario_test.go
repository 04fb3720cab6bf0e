package conformance

import (
	"strings"
	"testing"
)

func TestTheScenariosAreValid(t *testing.T) {
	scenarios, err := loadScenarios()
	if err != nil || len(scenarios) == 0 {
		t.Fatalf("%d scenarios: %v", len(scenarios), err)
	}
}

func TestAFaultyScenarioIsRefused(t *testing.T) {
	const sound = "expect: {attempts: 1}"
	for fields, want := range map[string]string{
		"steps: [{expct: {}}]":                                   "expct",
		"steps: [{}]":                                            "expects nothing",
		"steps: [{expect: {askd: []}}]":                          "askd",
		"steps: [{expect: {asked: [{modelName: null}]}}]":        "modelName",
		"steps: [{expect: {attempts: one}}]":                     "one is not",
		"steps: [{expect: {error: '~('}}]":                       "regexp",
		"steps: [{expect: {decision: {reason: REASON_NONE}}}]":   "REASON_NONE",
		"steps: [{decider: halt, " + sound + "}]":                "halt",
		"steps: [{call: {via: rety}, " + sound + "}]":            "rety",
		"steps: [{replies: [{error: quota}], " + sound + "}]":    "quota",
		"steps: [{replies: [{stream: [txet]}], " + sound + "}]":  "txet",
		"steps: [{when: {attempts: 1}, " + sound + "}]":          "needs `then`",
		"steps: [{then: continue, " + sound + "}]":               "checks nothing",
		"steps: [{resume: first, " + sound + "}]":                "no earlier call",
		"serve: [[]], steps: [{expect: {asked: []}}]":            "no recorder",
		"needs: [hoks], steps: [{" + sound + "}]":                "hoks",
		"lacks: [hoks], steps: [{" + sound + "}]":                "hoks",
		"config: {routes: [{nam: a}]}, steps: [{" + sound + "}]": "nam",
	} {
		_, err := parseScenarios("test.yaml", []byte("- {name: test, "+fields+"}"))
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want an error about %s", fields, err, want)
		}
	}
}
