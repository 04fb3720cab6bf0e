package phrase

import (
	"fmt"
	"strings"
	"testing"
)

func newTestIndex(t testing.TB) *Index {
	x := NewIndex()
	x.AddFillers("is the")
	if err := x.AddSpelling("額", "额"); err != nil {
		t.Fatal(err)
	}
	if err := x.AddSynonym("spent", "spent|used up"); err != nil {
		t.Fatal(err)
	}
	return x
}

func matches(x *Index, text string) (found []Match) {
	NewScanner(x).Scan("", text, func(m Match) bool {
		found = append(found, m)
		return true
	})
	return found
}

func TestScan(t *testing.T) {
	const no, yes, loose = "no", "yes", "loose"
	for _, c := range []struct{ pattern, text, want string }{
		{"rate limit", "RateLimitError", yes},
		{"rate limit", "RATE_LIMITS", yes},
		{"rate limit", "accurate limit", no},
		{"rate limit", "at this rate. Limit it", no},
		{"rate limit", "see https://a.test/rate-limit now", no},
		{"rate limit", "see https://a.test/errors#rate-limit", yes},
		{"organization", "ORGANIZATIONS", yes},
		{"authentication", "Authentications", yes},
		{"authentication", "authenticating", no},
		{"tpm", "EndpointTPMExceeded", yes},
		{"tpm", "req_01TpmX", no},
		{"quota <spent>", "quota is used up", yes},
		{"(key|token) not [yet] valid", "key isn't valid", yes},
		{"(key|token) not [yet] valid", "the “token” isn’t yet valid", yes},
		{"model ... gone", "model vendor/big-4.1-mini-2030-01-01 is gone", yes},
		{"model ... gone", "model one two three four five gone", yes},
		{"model ... gone", "model one two three four five six gone", loose},
		{"model ... gone", "model one two three four five six model x gone", yes},
		{"model ... gone", "model ok. Key gone", no},
		{"limit [of] <number>", "limit: 30", yes},
		{"limit [of] <number>", "limit of 30s", no},
		{"余额 (不足|用尽)", "账户余额用尽。", yes},
		{"余额 (不足|用尽)", "余額不足", yes},
	} {
		x := newTestIndex(t)
		if err := x.Add(c.pattern, 1); err != nil {
			t.Fatal(err)
		}
		got := no
		for _, m := range matches(x, c.text) {
			got = map[bool]string{false: yes, true: loose}[m.Loose]
		}
		if got != c.want {
			t.Errorf("%q in %q: got %s, want %s", c.pattern, c.text, got, c.want)
		}
	}
}

func TestBadPatternsAreRefused(t *testing.T) {
	for pattern, want := range map[string]string{
		"(a|b":      "not closed",
		"[a|b)":     "not closed",
		"a)":        "closes no bracket",
		"<typo> x":  "no synonym <typo>",
		"the [key]": "must end in a word",
		"key ...":   "must end in a word",
		"... key":   "cannot start",
	} {
		if err := newTestIndex(t).Add(pattern, 1); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", pattern, err, want)
		}
	}
}

func TestThousandsOfGapsMayBeOpenAtOnce(t *testing.T) {
	const count = 12_000
	x := newTestIndex(t)
	var text strings.Builder
	for i := range count {
		if err := x.Add(fmt.Sprintf("first%d ... last", i), i); err != nil {
			t.Fatal(err)
		}
		fmt.Fprintf(&text, "first%d ", i)
	}
	if got := len(matches(x, text.String()+"last")); got != count {
		t.Errorf("%d patterns matched, want %d", got, count)
	}
}

func TestSpell(t *testing.T) {
	x := newTestIndex(t)
	if err := x.Add("(access|key) ... 余额 <number>", 1); err != nil {
		t.Fatal(err)
	}
	if got, want := x.Spell(matches(x, "ACCESS secret 余額 7")[0]), "access ... 余额 <number>"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func FuzzPattern(f *testing.F) {
	f.Add("(a|b c) [d] ... <number> <spent>", "b c isn’t 4 used up")
	f.Fuzz(func(t *testing.T, pattern, text string) {
		x := newTestIndex(t)
		if len(pattern) > 60 || x.Add(pattern, 1) != nil { // a pattern's size is the product of its choices
			return
		}
		for _, m := range matches(x, text) {
			if m.End > len(text) || m.NumberAt >= m.End || x.Spell(m) == "" {
				t.Errorf("got %+v", m)
			}
		}
	})
}
