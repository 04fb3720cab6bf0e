package lint_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/retry-decider/decider/decide"
	"github.com/retry-decider/decider/decide/classify"
	"github.com/retry-decider/decider/decide/lint"
)

const soundBase = "maxRetries: 9, baseDelayMs: 1000, maxDelayMs: 60000"

// load makes a policy whose groups are named a, b and so on, each on a line of its own from line 4.
func load(t testing.TB, base, context string, groups ...string) *decide.Policy {
	t.Helper()
	text := "retry:\n  contextPolicies: {" + context + "}\n  errorPolicies:\n"
	for i, group := range groups {
		text += fmt.Sprintf("  - {name: %s, %s}\n", name(i), group)
	}
	if base != "" {
		text += "  base: {" + base + "}"
	}
	p, err := decide.Load("p", []byte(text))
	if err != nil {
		t.Fatal(err, "\n", text)
	}
	return p
}

func name(i int) string { return string(rune('a'+i%26)) + strings.Repeat("x", i/26) }

// expect checks that there is one warning, which holds want, or none if want is empty.
func expect(t *testing.T, p *decide.Policy, want string, about any) {
	t.Helper()
	got := lint.Check(p.File(), time.Now())
	if len(got) != min(len(want), 1) || !strings.Contains(got.Error(), want) {
		t.Errorf("%q\n got: %v\nwant: %s", about, got, want)
	}
}

func TestBuiltinIsSound(t *testing.T) {
	expect(t, decide.Builtin(), "", "builtin")
	expect(t, load(t, "", ""), "", "no groups")
}

func TestRegexBetweenSlashes(t *testing.T) {
	const slashes = "looks for the slashes"
	for regex, want := range map[string]string{
		"/out of memory/i": slashes, "/CUDA.*memory/": slashes, "/v1/": "", "/v1/.*/items": "",
	} {
		expect(t, load(t, soundBase, "", "match: {errorRegex: '"+regex+"'}"), want, regex)
	}
}

func TestUntil(t *testing.T) {
	const outage = "match: {statusCodes: [503]}"
	expect(t, load(t, soundBase, "", "until: 2001-01-01, "+outage), "expired at 2001-01-02T00:00:00Z", "past")
	expect(t, load(t, soundBase, "", "until: 9000-01-01, "+outage, outage), "", "before a lasting group")
	expect(t, load(t, soundBase, "", outage, "until: 9000-01-01, "+outage), "is hidden", "after a lasting group")
}

func TestHugePolicyIsCheckedInPartAndSaysSo(t *testing.T) {
	var models []string
	for i := range 30_000 {
		models = append(models, fmt.Sprint("m", i))
	}
	group := "match: {models: [" + strings.Join(models, ",") + "]}"
	expect(t, load(t, soundBase, "", group, group), "too large to compare", "two long lists")
}

func TestHiddenGroups(t *testing.T) {
	const all, transient = "takes all its failures first", "takes its transient failures first"
	for _, c := range [][]string{ // the warning, then each group's conditions
		{`p:5:12: group "b" is hidden: group "a" at line 4 ` + all, "statusCodes: [5xx]", "statusCodes: [504]"},
		{"and 1 more take all", "statusCodes: [500]", "statusCodes: [502]", "statusCodes: [500, 502]"},
		{all, "statusCodes: [4xx]", "statusCodes: [400], errorRegex: glitch"},
		{all, "classes: [server, timeout]", "classes: [timeout], providers: [x]"},
		{all, "models: ['qwen*']", "models: ['qwen-*-chat', qwen2]"},
		{all, "errorRegex: '(?i)memory'", "errorRegex: 'CUDA.*out of Memory|host memory'"},
		{all, "responsePath: $.code", "responsePath: $.code, valueIn: [7]"},
		{all, "any: true", "transient: true"},
		{all, "uncertain: true", "uncertain: true, statusCodes: [none]"},
		{transient, "statusCodes: [5xx]", "statusCodes: [500], errorRegex: sulking"},
		{transient, "any: true", "errorRegex: sulking"},
		{transient, "transient: true", "classes: [timeout]"},
		{"a cancellation is never retried", "classes: [canceled]"},

		{"", "uncertain: true", "statusCodes: [5xx]"},
		{"", "statusCodes: [4xx, 5xx]", "statusCodes: [none]"},
		{"", "statusCodes: [504]", "statusCodes: [5xx]"},
		{"", "statusCodes: [503]", "statusCodes: [502, 503]"},
		{"", "statusCodes: [5xx]", "errorRegex: sulking"},
		{"", "statusCodes: [5xx]", "classes: [server]"},
		{"", "statusCodes: [429]", "statusCodes: [429], classes: [quota]"},
		{"", "statusCodes: [429]", "statusCodes: [429], transient: false"},
		{"", "statusCodes: [429]", "statusCodes: [429], errorRegex: insufficient_quota"},
		{"", "any: true", "responsePath: $.error.code, valueIn: [context_length_exceeded]"},
		{"", "statusCodes: [5xx], providers: [x]", "statusCodes: [504]"},
		{"", "classes: [overloaded]", "statusCodes: [503]"},
		{"", "any: true", "statusCodes: [404]"},
		{"", "any: true", "classes: [auth]"},
		{"", "models: ['qwen-*']", "models: ['qwen*']"},
		{"", "errorRegex: memory", "errorRegex: '(?i)memory'"},
		{"", "errorRegex: memory", "errorRegex: 'memory?'"},
		{"", "errorRegex: memory", "errorRegex: 'out of memory|OOM'"},
		{"", "errorRegex: '^memory'", "errorRegex: memory"},
		{"", "responsePath: $.code, valueIn: [7]", "responsePath: $.code, valueIn: [7, 8]"},
	} {
		var groups []string
		for _, match := range c[1:] {
			groups = append(groups, "match: {"+match+"}")
		}
		expect(t, load(t, soundBase, "", groups...), c[0], c[1:])
	}
}

func TestSettings(t *testing.T) {
	const (
		server    = "match: {classes: [server], transient: true}, policy: "
		limited   = "match: {statusCodes: [429]}, policy: "
		unlimited = "}, policy: {maxRetries: unlimited}"
	)
	for _, c := range [][]string{ // the warning, base, contextPolicies, then each group
		{"maxRetries of group \"a\" is clamped to 9", soundBase, "", server + "{maxRetries: 10}"},
		{
			"maxDelayMs of group \"a\" is clamped to 60000", soundBase, "",
			server + "{maxDelayMs: 90000, delaysMs: [90000]}",
		},
		{"asks for a wait of 1m30s, but maxDelayMs cuts it to 1m", soundBase, "", server + "{delaysMs: [1000, 90000]}"},
		{"", "", "", server + "{maxRetries: 1000, maxDelayMs: 9000000}"},

		{`no group is named "urgent"`, soundBase, "priority: urgent"},
		{`did you mean "a"?`, soundBase, "priority: {high: A}", server + "{}"},

		{
			"delayMultiplier has no effect, since delayStrategy is fixed", soundBase, "",
			server + "{delayStrategy: fixed, delayMultiplier: 3}",
		},
		{"a step in milliseconds", soundBase, "", server + "{delayStrategy: linear, delayMultiplier: 3}"},
		{"baseDelayMs has no effect, since delaysMs", soundBase, "", server + "{delaysMs: [500], baseDelayMs: 300}"},
		{"maxRetries has no effect, since action is fail", soundBase, "", server + "{action: fail, maxRetries: 20}"},
		{"budgetRatio is unset", soundBase + ", budgetMinAttempts: 5", ""},
		{"", soundBase + ", budgetMinAttempts: 5", "", server + "{budgetRatio: 0.5}"},
		{"", soundBase, "", server + "{action: fail, maxRetries: 0}"},
		{"", soundBase, "k: b", server + "{budgetRatio: 0.5}", "policy: {budgetMinAttempts: 5}"},
		{
			"", soundBase, "", server + "&shared {delayMultiplier: 3}",
			"match: {statusCodes: [418]}, policy: {<<: *shared, delayStrategy: fixed}",
		},
		{"lineHoldMs has no effect, since line is false", soundBase, "", server + "{lineHoldMs: 500}"},
		{"", soundBase + ", lineHoldMs: 500", "", server + "{line: true}"},
		{"coolDownMs has no effect, since failover is never", "", "", server + "{failover: never, coolDownMs: 9}"},
		{"", soundBase, "", server + "{action: fail, failover: auto, coolDownMs: 9}"},
		{"altDelaysMs has no effect, since the group sets no maxRetries", "", "", server + "{altDelaysMs: [900]}"},
		{"", "", "", server + "{maxRetries: 3, altDelaysMs: [900]}"},
		{"", "maxRetries: 0, baseDelayMs: 1, maxDelayMs: 1", "", server + "{jitterRatio: 1}"},

		{`group "a" gives up on a rate limit after about 7s`, soundBase, "", limited + "{maxRetries: 3}"},
		{"base gives up on a rate limit", "maxRetries: 3, baseDelayMs: 1000, maxDelayMs: 60000", ""},
		{"maxDelayMs is 20000", soundBase, "", limited + "{maxDelayMs: 20000}"},
		{"gives up", soundBase, "", "match: {errorRegex: tpm}, policy: {maxRetries: 1}"},
		{"", soundBase, "", "match: {errorRegex: sulking}, policy: {maxRetries: 1}"},
		{"", soundBase, "", limited + "{maxDelayMs: 20000, longRetryAfter: backoff}"},
		{"", soundBase, "", limited + "{maxRetries: 1, maxDelayMs: 5000, maxElapsedMs: 10000}"},
		{"", soundBase, "", limited + "{action: fail}"},
		{"", soundBase, "", limited + "{}", "match: {any: true}, policy: {maxRetries: 1, maxDelayMs: 5000}"},
		{"", soundBase, "k: a", "policy: {maxRetries: 1}"},

		{"waits 50ms with no jitter", soundBase, "", server + "{delayStrategy: fixed, baseDelayMs: 50}"},
		{"waits 0s with no jitter", soundBase, "", server + "{delayStrategy: immediate}"},
		{"", soundBase, "", server + "{delayStrategy: immediate, maxRetries: 1}"},
		{"", soundBase, "", server + "{delaysMs: [0, 2000]}"},
		{"", soundBase, "", server + "{baseDelayMs: 50}"},

		{"permanent failures without limit", "", "", "match: {statusCodes: [4xx]" + unlimited},
		{"permanent failures without limit", "", "", "match: {classes: [transport]" + unlimited},
		{
			"permanent failures without limit", "", "",
			"match: {statusCodes: [429]}, policy: {action: retry, maxRetries: unlimited}",
		},
		{
			`group "b", when it overrides group "a"`, "", "k: b",
			"match: {classes: [auth]}", "policy: {maxRetries: unlimited}",
		},
		{"", "", "", "match: {statusCodes: [429, 5xx]" + unlimited},
		{"", "", "", "match: {classes: [rate_limit]" + unlimited},
		{"", "", "", "match: {errorRegex: sulking" + unlimited},
		{"", "", "", "match: {any: true" + unlimited},
		{"", "", "", "match: {classes: [auth]}, policy: {maxRetries: unlimited, maxElapsedMs: 600000}"},
		{"", "", "", "match: {transient: false}, policy: {action: fail}", "match: {statusCodes: [4xx]" + unlimited},
		{"", "", "", "match: {providers: [x]}", "match: {providers: [x]}, policy: {action: fail}"},
	} {
		expect(t, load(t, c[1], c[2], c[3:]...), c[0], c[1:])
	}
}

func TestHarnessSettings(t *testing.T) {
	const patient = "maxRetries: 9, backoff: {maxDelayMs: 60000}"
	const catchAll = "\nretry: {errorPolicies: [{name: a, match: {any: true}}]}"
	for _, c := range []struct{ retryPolicy, rest, want string }{
		{patient, "", ""},
		{patient + ", retryableCodes: [SERVER, HTTP_503, AUTH, ODD]", "", ""},
		{"retryableCodes: [SERVER]", "", ""},
		{"mode: always", "", "use mode: normal"},
		{"backoff: {maxDelayMs: 60000}", "", "after about 15.5s"},
		{patient, catchAll, "is hidden"},
	} {
		text := "llm-deepseek: {retryPolicy: {" + c.retryPolicy + "}}" + c.rest
		p, err := decide.Load("p", []byte(text))
		if err != nil {
			t.Fatal(err)
		}
		expect(t, p, c.want, text)
	}
}

func pick[T any](rng *rand.Rand, choices ...T) T { return choices[rng.IntN(len(choices))] }

func TestEngineNeverTakesAHiddenGroup(t *testing.T) {
	rng, hidden := rand.New(rand.NewPCG(7, 7)), 0
	for range 200 {
		groups := make([]string, 6)
		for i := range groups {
			groups[i] = "match: {any: true" +
				pick(rng, "", ", statusCodes: [5xx]", ", statusCodes: [429, 504]", ", statusCodes: [400-504]") +
				pick(rng, "", "", ", classes: [server, quota]", ", classes: [quota]",
					", transient: true", ", transient: false", ", uncertain: true", ", uncertain: false") +
				pick(rng, "", "", ", models: ['a*']", ", models: ['a*b', b]",
					", errorRegex: a", ", errorRegex: '(?i)ab'", ", errorRegex: 'ab|c'") +
				"}, policy: {" + pick(rng, "", "action: retry") + "}"
		}
		p := load(t, soundBase, "", groups...)
		warnings := map[string]string{}
		for _, w := range lint.Check(p.File(), time.Now()) {
			if strings.Contains(w.Message, "is hidden") {
				warnings[name(w.Line-4)] = w.Message
				hidden++
			}
		}
		for range 500 {
			req := decide.Request{
				Attempt: 1,
				Status:  pick[uint32](rng, 0, 400, 429, 500, 504, 599),
				Model:   pick(rng, "a", "ab", "b"),
				Body:    pick(rng, "", "a", "ab", "AB", "c"),
			}
			failure := classify.Classification{
				Class:      pick(rng, classify.Server, classify.Quota, classify.Timeout),
				Transient:  rng.IntN(2) == 0,
				Uncertain:  rng.IntN(2) == 0,
				Recognized: true,
			}
			d, _, _ := p.Redecide(&req, failure, time.Now())
			usual := failure.Transient && failure.Class.NormallyTransient()
			if w := warnings[d.Group]; strings.Contains(w, "all its") || (w != "" && usual) {
				t.Fatalf("%s\nyet it takes %+v %+v\n%s", w, req, failure, strings.Join(groups, "\n"))
			}
		}
	}
	if hidden < 100 {
		t.Errorf("only %d groups were hidden", hidden)
	}
}

func BenchmarkCheck1000Groups(b *testing.B) {
	for kind, group := range map[string]string{
		"statuses": "match: {statusCodes: [%[2]d]}",
		"regexes":  "match: {errorRegex: '(?i)fault %[1]d;|code.*%[1]d!'}",
		"models":   "match: {models: ['m%[1]d-*'], statusCodes: [5xx]}",
		"mixed":    "match: {errorRegex: 'fault %[1]d;'}, policy: {budgetMinAttempts: 5}",
	} {
		groups := make([]string, 1000)
		for i := range groups {
			groups[i] = fmt.Sprintf(group, i, 100+i%900)
			if kind == "mixed" && i < 500 {
				groups[i] = fmt.Sprintf("match: {statusCodes: [%d]}", 100+i)
			}
		}
		p := load(b, soundBase, "", groups...)
		b.Run(kind, func(b *testing.B) {
			for b.Loop() {
				lint.Check(p.File(), time.Now())
			}
		})
	}
}
