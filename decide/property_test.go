package decide_test

import (
	"encoding/json"
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/retry-decider/decider/decide"
)

var now = time.Date(2030, 1, 1, 0, 0, 0, 0, time.UTC)

func mustLoad(t testing.TB, text string) *decide.Policy {
	t.Helper()
	p, err := decide.Load("test.yaml", []byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func mustDecide(t testing.TB, p *decide.Policy, req decide.Request) decide.Decision {
	t.Helper()
	d, err := p.Decide(&req, now)
	if err != nil {
		t.Fatal(err)
	}
	return d
}

func pick[T any](rng *rand.Rand, choices ...T) T { return choices[rng.IntN(len(choices))] }

// option is a key of a policy, and some of the values that it may have.
type option struct {
	key    string
	values []any
}

var (
	conditions = []option{
		{"statusCodes", []any{429, "5xx", "502-504", "none"}},
		{"providers", []any{"a", "ab*", "*bc", "*b*", "A*c", "anthropic"}},
		{"models", []any{"m1", "m*", "*2"}},
		{"classes", []any{"auth", "server"}},
		{"errorRegex", []any{"busy"}},
		{"responsePath", []any{"$.error"}},
	}
	settings = []option{
		{"maxRetries", []any{0, 2, "unlimited"}},
		{"delayStrategy", []any{"immediate", "fixed", "linear", "exponential"}},
		{"baseDelayMs", []any{0, 1, 700, math.MaxInt32}},
		{"delayMultiplier", []any{1, 1.5, 1e9}},
		{"delaysMs", []any{[]int{0, 5000}}},
		{"jitterRatio", []any{0, 0.3, 1}},
		{"maxDelayMs", []any{1, 5000, math.MaxInt32}},
		{"retryAfter", []any{"floor", "exact"}},
		{"maxElapsedMs", []any{0, 20_000}},
		{"spreadPerWaiterMs", []any{100, math.MaxInt32}},
	}
)

// someOf returns a random subset of the options, each with one of its values.
func someOf(rng *rand.Rand, options []option) map[string]any {
	chosen := map[string]any{}
	for _, o := range options {
		if rng.IntN(4) == 0 {
			chosen[o.key] = pick(rng, o.values...)
		}
	}
	return chosen
}

// randomPolicy returns a policy with its own base, and that base's two ceilings.
// It accepts any hint up to the ceiling, unless a group lowers that.
func randomPolicy(t *testing.T, rng *rand.Rand) (p *decide.Policy, maxRetries, maxDelayMs uint32) {
	maxRetries = pick[uint32](rng, 1, 5, math.MaxUint32)
	maxDelayMs = pick[uint32](rng, 0, 900, 60_000, math.MaxInt32)
	var groups []any
	for i := range 1 + rng.IntN(150) {
		match := someOf(rng, conditions)
		match[pick(rng, "providers", "models")] = pick(rng, "abc", "x*", "*y", "m1", "*")
		group := map[string]any{"name": fmt.Sprint("g", i), "match": match, "policy": someOf(rng, settings)}
		groups = append(groups, group)
	}
	text, _ := json.Marshal(map[string]any{"retry": map[string]any{
		"base":            map[string]any{"maxRetries": maxRetries, "baseDelayMs": 100, "maxDelayMs": maxDelayMs},
		"errorPolicies":   groups,
		"contextPolicies": map[string]any{"a": "g0", "b": "g1", "c": map[string]any{"true": "g2"}},
	}})
	return mustLoad(t, string(text)), maxRetries, maxDelayMs
}

var contexts = []map[string]string{nil, {"c": "true", "b": "true"}, {"a": "g0", "x": "", "y": ""}}

func randomRequest(rng *rand.Rand) decide.Request {
	count := func() uint32 { return pick[uint32](rng, 0, 3, 50, 9000, math.MaxUint32) }
	return decide.Request{
		Status:     pick[uint32](rng, 0, 200, 401, 429, 429, 500, 503, 999),
		Body:       pick(rng, "", "<html>busy", `{"error":{"message":"busy`),
		RetryAfter: pick(rng, "", "", "1ms", "0.8", "45", "9999999999999", "soon"),
		Attempt:    pick[uint32](rng, 1, 1, 2, 3, 6, 64, 2000, math.MaxUint32),
		Context:    pick(rng, contexts...),
		RequestID:  fmt.Sprint(rng.Int()),
		Provider:   pick(rng, "", "a", "abc", "ABC", "xy", "bb", "api.anthropic.com"),
		Model:      pick(rng, "", "m1", "m2", "y"),
		ElapsedMs:  count(), RemainingMs: pick(rng, nil, nil, new(count())),
		Waiting: count(), RecentAttempts: count(), RecentFailures: count(),
	}
}

func TestProperties(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	retries := 0
	for range 200 {
		p, maxRetries, maxDelayMs := randomPolicy(t, rng)
		for range 100 {
			req := randomRequest(rng)
			d := mustDecide(t, p, req)
			holds := func(property string, ok bool) {
				if !ok {
					t.Fatalf("broken: %s\n%+v\n%+v", property, req, d)
				}
			}
			holds("the same request gives the same answer", reflect.DeepEqual(d, mustDecide(t, p, req)))
			holds("the message is one line", d.Message != "" && !strings.Contains(d.Message, "\n"))

			// A trace tries every group, and so checks the index that otherwise skips most.
			req.Explain = true
			explained := mustDecide(t, p, req)
			explained.Trace = nil
			holds("explaining changes nothing", reflect.DeepEqual(d, explained))

			if d.Action == decide.Fail {
				holds("a fail has no delay", d.DelayMs == 0 && d.Reason >= decide.NotRetryable)
				continue
			}
			retries++
			holds("no delay above the cap", d.DelayMs <= d.MaxDelayMs && d.MaxDelayMs <= maxDelayMs)
			holds("no retry above the ceiling", req.Attempt <= maxRetries)
			holds("no retry before the hint", d.DelayMs >= d.Classification.HintMs)
			holds("the delay is in its stated range", d.LeastDelayMs <= d.DelayMs && d.DelayMs <= d.MostDelayMs)
			holds("a retry leaves 1 s", req.RemainingMs == nil || uint64(d.DelayMs)+1000 <= uint64(*req.RemainingMs))
		}
	}
	if retries < 2000 {
		t.Errorf("only %d retries were checked", retries)
	}
}

func TestJitterIsEven(t *testing.T) {
	p := mustLoad(t, "retry: {base: {maxRetries: 9, baseDelayMs: 1000, maxDelayMs: 1000, jitterRatio: 1}}")
	for name, id := range map[string]func(int) string{
		"ids in sequence": func(i int) string { return fmt.Sprint("call-", i) },
		"no id":           func(int) string { return "" },
	} {
		var tenths [10]int
		for i := range 10_000 {
			tenths[mustDecide(t, p, decide.Request{Status: 503, Attempt: 5, RequestID: id(i)}).DelayMs*10/1001]++
		}
		for _, count := range tenths {
			if count < 800 || count > 1200 {
				t.Fatalf("%s: delays at the cap pile up: %v", name, tenths)
			}
		}
	}
}

// Replicas of different releases serve one client side by side.
func TestJitterIsStable(t *testing.T) {
	p := mustLoad(t, "retry: {base: {maxRetries: 9, baseDelayMs: 100000, maxDelayMs: 1000000, delayMultiplier: 1}}")
	var got []uint32
	for attempt := range uint32(3) {
		d := mustDecide(t, p, decide.Request{Status: 503, Attempt: attempt + 1, RequestID: "call"})
		got = append(got, d.DelayMs)
	}
	if want := []uint32{142609, 122534, 121856}; !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestConcurrentUse(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 4))
	p, _, _ := randomPolicy(t, rng)
	requests, want := make([]decide.Request, 300), make([]decide.Decision, 300)
	for i := range requests {
		requests[i] = randomRequest(rng)
		want[i] = mustDecide(t, p, requests[i])
	}
	var wg sync.WaitGroup
	for range 8 {
		wg.Go(func() {
			for i := range requests {
				if got, _ := p.Decide(&requests[i], now); !reflect.DeepEqual(got, want[i]) {
					t.Errorf("got %+v, want %+v", got, want[i])
				}
			}
		})
	}
	wg.Wait()
}
