package simulate

import (
	"cmp"
	"math/rand/v2"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/retry-decider/decider/decide"
	"github.com/retry-decider/decider/internal/yamldoc"
)

// Limits on a scenario, which bound the time and memory of a run.
const (
	MaxAgents = 100_000
	maxCalls  = 10_000
	maxAmount = 1_000_000_000 // of requests or tokens
	dayMs     = 24 * 60 * 60 * 1000
)

// firstRouteName names the route that has a scenario's own provider, model and limits.
const firstRouteName = "main"

// ReadScenarios reads a scenario file. name is what messages call it.
func ReadScenarios(name string, data []byte) ([]Scenario, error) {
	d := yamldoc.Parse(name, data)
	var scenarios []Scenario
	for _, n := range d.Items(d.Fields(d.Root, "the file", "scenarios")["scenarios"], "scenarios") {
		scenarios = append(scenarios, readScenario(d, n))
	}
	if len(scenarios) == 0 && d.Err() == nil {
		d.Errorf(yamldoc.Start,
			`the file has no scenarios; start from the output of "decider simulate --print-scenarios"`)
	}
	return scenarios, d.Err()
}

func readScenario(d *yamldoc.Doc, n *yamldoc.Node) Scenario {
	f := readFields(d, n, "a scenario", "name", "agents", "calls", "callMs", "callTokens", "refusalMs", "startMs",
		"limits", "provider", "model", "context", "spareRoutes")
	s := Scenario{
		Name:       f.name(),
		Agents:     f.whole("agents", required, 1, MaxAgents),
		Calls:      f.whole("calls", 10, 1, maxCalls),
		Call:       f.duration("callMs", 2000, 1),
		Refusal:    f.duration("refusalMs", 100, 1),
		Start:      f.duration("startMs", 2000, 0),
		CallTokens: readCallTokens(f),
		Context:    map[string]string{},
	}
	for _, entry := range d.Entries(f.keys["context"], "context") {
		s.Context[entry.Key], _ = d.Text(entry.Value, "a context value")
	}
	f.require("limits")
	first := Route{Name: firstRouteName, Provider: f.text("provider"), Model: f.text("model"), Limits: readLimits(f)}
	s.Routes = []Route{first}
	for _, item := range d.Items(f.keys["spareRoutes"], "spareRoutes") {
		s.Routes = append(s.Routes, readSpareRoute(d, item, s.Routes))
	}
	return s
}

func readCallTokens(f fields) []int {
	var sizes []int
	for _, item := range f.Items(f.keys["callTokens"], "callTokens") {
		size, _ := f.Int(item, "a call's tokens", 1, maxAmount)
		sizes = append(sizes, int(size))
	}
	if len(sizes) == 0 {
		return []int{1000}
	}
	return sizes
}

// readSpareRoute reads a route, which takes from the first one what it does not set.
func readSpareRoute(d *yamldoc.Doc, n *yamldoc.Node, earlier []Route) Route {
	f := readFields(d, n, "a route", "name", "provider", "model", "account", "limits")
	route := Route{
		Name:     f.name(),
		Provider: cmp.Or(f.text("provider"), earlier[0].Provider),
		Model:    cmp.Or(f.text("model"), earlier[0].Model),
		Account:  f.text("account"),
		Limits:   readLimits(f),
	}
	if slices.ContainsFunc(earlier, func(other Route) bool { return other.Name == route.Name }) {
		d.Errorf(yamldoc.At(n), "an earlier route is called %q too; rename this one", route.Name)
	}
	if len(earlier) == decide.MaxRoutes {
		d.Errorf(yamldoc.At(n), "a scenario has at most %d spare routes", decide.MaxRoutes-1)
	}
	return route
}

func readLimits(f fields) []Limit {
	var limits []Limit
	for _, item := range f.Items(f.keys["limits"], "limits") {
		limits = append(limits, readLimit(f.Doc, item))
	}
	return limits
}

var limitKinds = []string{"window", "bucket", "concurrency", "outage", "random"}

func readLimit(d *yamldoc.Doc, n *yamldoc.Node) Limit {
	keys := append([]string{"status", "body", "retryAfter", "countsRefusals"}, limitKinds...)
	f := readFields(d, n, "a limit", keys...)
	limit := Limit{
		Status:         uint32(f.whole("status", 429, 100, 999)),
		Body:           f.text("body"),
		RetryAfter:     f.flag("retryAfter"),
		CountsRefusals: f.flag("countsRefusals"),
	}
	if kind := f.oneOf("a limit", limitKinds...); kind != "" {
		limit.start = readLimiter(f, kind)
	}
	return limit
}

func readLimiter(limit fields, kind string) func(*rand.Rand) limiter {
	d, n := limit.Doc, limit.keys[kind]
	switch kind {
	case "window":
		f := readFields(d, n, kind, "requests", "tokens", "perMs", "sliding")
		unit := f.oneOf("a window", "requests", "tokens")
		return window{
			capacity:     f.whole(unit, 1, 1, maxAmount),
			countsTokens: unit == "tokens",
			length:       f.duration("perMs", 60_000, 1),
			sliding:      f.flag("sliding"),
		}.start
	case "bucket":
		f := readFields(d, n, kind, "perSecond", "tokensPerSecond", "burst")
		unit := f.oneOf("a bucket", "perSecond", "tokensPerSecond")
		b := bucket{burst: float64(f.whole("burst", required, 1, maxAmount)), countsTokens: unit == "tokensPerSecond"}
		b.perSecond, _ = d.Float(f.keys[unit], unit, 0.0001, maxAmount)
		return b.start
	case "concurrency":
		return concurrency{slots: limit.whole(kind, required, 1, maxAmount)}.start
	case "outage":
		f := readFields(d, n, kind, "fromMs", "forMs")
		return outage{from: f.duration("fromMs", 0, 0), length: f.duration("forMs", required, 1)}.start
	default:
		ratio, _ := d.Float(n, kind, 0, 1)
		return random{ratio: ratio}.start
	}
}

// fields reads the values of one mapping.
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

func (f fields) require(key string) {
	if f.keys[key] == nil && yamldoc.IsMap(f.node) {
		f.Errorf(yamldoc.At(f.node), "%s is missing here; add it", key)
	}
}

// oneOf returns the one of the keys that the mapping has, or "" after an error.
func (f fields) oneOf(what string, keys ...string) string {
	given := slices.DeleteFunc(slices.Clone(keys), func(key string) bool { return f.keys[key] == nil })
	if len(given) == 1 {
		return given[0]
	}
	if yamldoc.IsMap(f.node) {
		f.Errorf(yamldoc.At(f.node), "%s needs exactly one of %s", what, strings.Join(keys, ", "))
	}
	return ""
}

func (f fields) name() string {
	f.require("name")
	name := f.text("name")
	if strings.ContainsFunc(name, func(c rune) bool { return !unicode.IsGraphic(c) }) {
		f.Errorf(yamldoc.At(f.keys["name"]), "a name must be printable text on one line; rename it")
	}
	return name
}

func (f fields) text(key string) string {
	text, _ := f.Text(f.keys[key], key)
	return text
}

func (f fields) flag(key string) bool {
	flag, _ := f.Bool(f.keys[key], key)
	return flag
}

func (f fields) whole(key string, fallback, low, high int64) int {
	if fallback == required {
		f.require(key)
	}
	value, ok := f.Int(f.keys[key], key, low, high)
	if !ok {
		return int(fallback)
	}
	return int(value)
}

func (f fields) duration(key string, fallbackMs, minMs int64) time.Duration {
	return time.Duration(f.whole(key, fallbackMs, minMs, dayMs)) * time.Millisecond
}
