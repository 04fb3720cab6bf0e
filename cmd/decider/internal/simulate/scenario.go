// Package simulate runs a policy on a fleet of agents that share one provider, in
// virtual time. Each agent makes its calls one after another, and abandons its task
// when a call finally fails.
package simulate

import (
	_ "embed"
	"strings"
	"time"
	"unicode"

	"github.com/retry-decider/decider/internal/yamldoc"
)

// BuiltinYAML holds the scenarios that ship with the decider, in the format that users write.
//
//go:embed scenarios.yaml
var BuiltinYAML string

// Limits on a scenario, which bound the time and memory of a run.
const (
	MaxAgents = 100_000
	maxCalls  = 10_000
	dayMs     = 24 * 60 * 60 * 1000
)

// Scenario is a fleet and the provider that it calls.
type Scenario struct {
	Name    string
	Agents  int
	Calls   int           // per agent
	Call    time.Duration // mean length of a successful call; each is 0.5 to 1.5 times this
	Refusal time.Duration // length of a refused call
	Start   time.Duration // agents start at random within this time
	Limits  []Limit       // the first that refuses a request answers it

	// Sent with each request, for the policy to match on.
	Provider, Model string
	Context         map[string]string
}

// Limit is one way in which a provider refuses requests.
type Limit struct {
	newGate func(*run) gate

	Status     uint32
	Body       string
	RetryAfter bool // name the wait until the limit lets a request through, in whole seconds
}

// ReadScenarios reads a scenario file. name is what messages call it.
func ReadScenarios(name string, data []byte) ([]Scenario, error) {
	d := yamldoc.Parse(name, data)
	var scenarios []Scenario
	for _, n := range d.Items(d.Fields(d.Root, "the file", "scenarios")["scenarios"], "scenarios") {
		scenarios = append(scenarios, readScenario(d, n))
	}
	if len(scenarios) == 0 && d.Err() == nil {
		d.Errorf(yamldoc.Start, `the file has no scenarios; start from the output of "decider simulate --print-scenarios"`)
	}
	return scenarios, d.Err()
}

// fields reads the numbers of one mapping.
type fields struct {
	*yamldoc.Doc
	node *yamldoc.Node
	keys map[string]*yamldoc.Node
}

// required stands in place of a default for a key that must be given.
const required = -1

func readFields(d *yamldoc.Doc, n *yamldoc.Node, what string, known ...string) fields {
	return fields{d, n, d.Fields(n, what, known...)}
}

func (f fields) require(key string) *yamldoc.Node {
	if f.keys[key] == nil && yamldoc.IsMap(f.node) {
		f.Errorf(yamldoc.At(f.node), "%s is missing here; add it", key)
	}
	return f.keys[key]
}

func (f fields) whole(key string, fallback, least, most int64) int {
	if fallback == required {
		f.require(key)
	}
	if value, ok := f.Int(f.keys[key], key, least, most); ok {
		return int(value)
	}
	return int(fallback)
}

func (f fields) duration(key string, fallbackMs, leastMs int64) time.Duration {
	return time.Duration(f.whole(key, fallbackMs, leastMs, dayMs)) * time.Millisecond
}

func readScenario(d *yamldoc.Doc, n *yamldoc.Node) Scenario {
	f := readFields(d, n, "a scenario", "name", "agents", "calls", "callMs", "refusalMs", "startMs", "limits", "provider", "model", "context")
	s := Scenario{
		Agents:  f.whole("agents", required, 1, MaxAgents),
		Calls:   f.whole("calls", 10, 1, maxCalls),
		Call:    f.duration("callMs", 2000, 1),
		Refusal: f.duration("refusalMs", 100, 1),
		Start:   f.duration("startMs", 2000, 0),
		Context: map[string]string{},
	}
	s.Name, _ = d.Text(f.require("name"), "name")
	if strings.ContainsFunc(s.Name, func(c rune) bool { return !unicode.IsGraphic(c) }) {
		d.Errorf(yamldoc.At(f.keys["name"]), "a name must be printable text on one line; rename it")
	}
	s.Provider, _ = d.Text(f.keys["provider"], "provider")
	s.Model, _ = d.Text(f.keys["model"], "model")
	for _, entry := range d.Entries(f.keys["context"], "context") {
		s.Context[entry.Key], _ = d.Text(entry.Value, "a context value")
	}
	for _, item := range d.Items(f.require("limits"), "limits") {
		s.Limits = append(s.Limits, readLimit(d, item))
	}
	return s
}

var gateKinds = []string{"window", "bucket", "concurrency", "outage", "random"}

func readLimit(d *yamldoc.Doc, n *yamldoc.Node) Limit {
	f := readFields(d, n, "a limit", append([]string{"status", "body", "retryAfter"}, gateKinds...)...)
	limit := Limit{Status: uint32(f.whole("status", 429, 100, 999))}
	limit.Body, _ = d.Text(f.keys["body"], "body")
	limit.RetryAfter, _ = d.Bool(f.keys["retryAfter"], "retryAfter")
	kinds := 0
	for _, kind := range gateKinds {
		if f.keys[kind] != nil {
			kinds++
			limit.newGate = readGate(f, kind)
		}
	}
	if kinds != 1 && yamldoc.IsMap(n) {
		d.Errorf(yamldoc.At(n), "a limit needs exactly one of %s", strings.Join(gateKinds, ", "))
	}
	return limit
}

func readGate(limit fields, kind string) func(*run) gate {
	const most = 1_000_000_000
	d, n := limit.Doc, limit.keys[kind]
	switch kind {
	case "window":
		f := readFields(d, n, kind, "requests", "perMs", "sliding")
		w := window{requests: f.whole("requests", required, 1, most), length: f.duration("perMs", 60_000, 1)}
		w.sliding, _ = d.Bool(f.keys["sliding"], "sliding")
		return w.start
	case "bucket":
		f := readFields(d, n, kind, "perSecond", "burst")
		b := bucket{burst: float64(f.whole("burst", required, 1, most))}
		b.perSecond, _ = d.Float(f.require("perSecond"), "perSecond", 0.0001, most)
		return b.start
	case "concurrency":
		return concurrency{slots: limit.whole(kind, required, 1, most)}.start
	case "outage":
		f := readFields(d, n, kind, "fromMs", "forMs")
		return outage{from: f.duration("fromMs", 0, 0), length: f.duration("forMs", required, 1)}.start
	default:
		ratio, _ := d.Float(n, kind, 0, 1)
		return random{ratio: ratio}.start
	}
}
