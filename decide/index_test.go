package decide_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/retry-decider/decider/decide"
	"github.com/retry-decider/decider/decide/classify"
	"github.com/retry-decider/decider/decide/internal/searchtext"
)

// regexGroups returns a policy with a group for each regex, which takes every failure that it matches.
func regexGroups(patterns []string) (*decide.Policy, error) {
	var groups []any
	for i, pattern := range patterns {
		groups = append(groups, map[string]any{
			"name":   fmt.Sprint("g", i),
			"match":  map[string]any{"errorRegex": pattern},
			"policy": map[string]any{"action": "retry"},
		})
	}
	text, _ := json.Marshal(map[string]any{"retry": map[string]any{
		"base":          map[string]any{"maxRetries": 3, "baseDelayMs": 100, "maxDelayMs": 1000},
		"errorPolicies": groups,
	}})
	return decide.Load("regexes.json", text)
}

// wantFirstMatch compares a decision's group with the one that trying each regex in turn finds, and returns that.
func wantFirstMatch(t *testing.T, p *decide.Policy, body string) int {
	t.Helper()
	texts := searchtext.Append(nil, body)
	want := slices.IndexFunc(p.File().Regexes(), func(regex *regexp.Regexp) bool {
		return regex != nil && slices.ContainsFunc(texts, regex.MatchString)
	})
	for _, explain := range []bool{false, true} {
		req := &decide.Request{Status: 503, Attempt: 1, Body: body, Explain: explain}
		d, err := p.DecideContext(t.Context(), req, now)
		if err != nil {
			t.Fatal(err)
		}
		if d.GroupIndex != want && d.Classification.Class != classify.Canceled {
			t.Fatalf("%q gets group %d, want %d, of %q", body, d.GroupIndex, want, p.File().Regexes())
		}
	}
	return want
}

// randomRegex returns a regex, and a text that is likely to match it.
func randomRegex(rng *rand.Rand, depth int) (pattern, text string) {
	if depth == 0 {
		leaf := pick(rng, [][2]string{
			{"k", "k"}, {"s", "s"}, {"4", "4"}, {"29", "29"}, {"ask", "ask"}, {"risk", "risk"}, {"σς", "σς"},
			{"ǆ", "ǆ"}, {"İ", "İ"}, {"ß", "ß"}, {"余额", "余额"}, {"🔥", `\ud83d\udd25`}, {`\x{FFFD}`, "\xff"},
			{"upstream is at capacity", "upstream is at capacity"}, {`\d`, "7"}, {`[ks_]`, "s"}, {`[^a]`, "é"},
			{`\s`, `\n`}, {`.`, "x"}, {`\b`, ""}, {`^`, ""}, {`$`, ""}, {`(?:)`, ""}, {`[余限]`, `\u9650`},
		}...)
		return leaf[0], leaf[1]
	}
	a, aText := randomRegex(rng, depth-1)
	b, bText := randomRegex(rng, rng.IntN(depth))
	switch rng.IntN(10) {
	case 0, 1:
		return "(?:" + a + "|" + b + ")", pick(rng, aText, bText)
	case 2:
		return "(" + a + ")" + pick(rng, "?", "*", "{0,2}") + b, pick(rng, "", aText) + bText
	case 3:
		return "(" + a + ")" + pick(rng, "+", "{2}", "{1,3}", "{2,}?") + b, aText + aText + bText
	case 4:
		otherCases := strings.NewReplacer("k", "\u212a", "s", "\u017f", "ς", "Σ", "ǆ", "ǅ", "ß", "ẞ", "p", "P")
		return "(?i:" + a + ")" + b, otherCases.Replace(aText) + bText
	case 5:
		return a + ".*" + b, aText + " and " + bText
	}
	return a + b, aText + bText
}

func TestRegexIndexNeverChangesTheGroup(t *testing.T) {
	rng := rand.New(rand.NewPCG(5, 6))
	matches := 0
	for range 1500 {
		var patterns, bodies []string
		for range pick(rng, 1, 1, 3, 12) {
			pattern, body := randomRegex(rng, 1+rng.IntN(5))
			patterns = append(patterns, pattern)
			bodies = append(bodies, body, body[rng.IntN(len(body)+1):], strings.ToUpper(body))
		}
		p, err := regexGroups(patterns)
		if err != nil {
			t.Fatal(err)
		}
		for _, body := range bodies {
			if wantFirstMatch(t, p, body) >= 0 {
				matches++
			}
		}
	}
	if matches < 5000 {
		t.Errorf("only %d bodies matched", matches)
	}
}

func FuzzRegexIndex(f *testing.F) {
	rng := rand.New(rand.NewPCG(7, 8))
	for range 20 {
		first, _ := randomRegex(rng, 3)
		second, body := randomRegex(rng, 4)
		f.Add(first, second, body)
	}
	f.Fuzz(func(t *testing.T, first, second, body string) {
		p, err := regexGroups([]string{first, second})
		if err != nil || len(body) > decide.MaxRequestBytes {
			t.Skip()
		}
		wantFirstMatch(t, p, body)
	})
}

func TestOnlyLongSearchesAreSlow(t *testing.T) {
	var patterns []string
	for i := range 200 {
		patterns = append(patterns, fmt.Sprintf(`(?i)tenant %d .*quota`, i))
	}
	p, err := regexGroups(patterns)
	if err != nil {
		t.Fatal(err)
	}
	padding := strings.Repeat("tenant quota ", 80_000)
	for body, want := range map[string]error{
		padding:                        nil,
		"Tenant 7 is over its quota":   nil,
		padding + "tenant 7 has quota": decide.ErrSlow,
	} {
		_, err := p.DecideQuickly(&decide.Request{Status: 503, Attempt: 1, Body: body}, now)
		if !errors.Is(err, want) {
			t.Errorf("a body of %d bytes got %v, want %v", len(body), err, want)
		}
	}
}

func TestSearchStopsWhenTheCallerHasGone(t *testing.T) {
	p, err := regexGroups([]string{`busy`})
	if err != nil {
		t.Fatal(err)
	}
	ctx, leave := context.WithCancel(t.Context())
	leave()
	_, err = p.DecideContext(ctx, &decide.Request{Status: 503, Attempt: 1, Body: "busy"}, now)
	if !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}
