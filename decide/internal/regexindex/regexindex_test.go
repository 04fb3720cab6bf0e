package regexindex

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode"
)

func compile(patterns ...string) (regexes []*regexp.Regexp) {
	for _, pattern := range patterns {
		regexes = append(regexes, regexp.MustCompile(pattern))
	}
	return regexes
}

func candidates(x *Index, texts ...string) (found []int) {
	x.Find(texts, func(i int) { found = append(found, i) })
	return found
}

func TestTextWithoutTheLiteralsIsRuledOut(t *testing.T) {
	for _, c := range []struct{ regex, matching, ruledOut string }{
		{`CUDA.*out.*memory`, "CUDA is out of memory", "CUDA is out of luck"},
		{`(?i)timed? ?out`, "TimeOut", "time is up"},
		{`(?i)(worker|replica)-7 (crashed|gone)`, "REPLICA-7 gone", "replica-8 gone"},
		{`429|401|403`, "got 401", "got 404"},
		{`\b5\d\d\b`, "got 503", "got 404"},
		{`(?i)disks`, "DI\u017f\u212a\u017f", "discs"},
		{`(?i)σφάλμας`, "ΣΦΆΛΜΑΣ", "σφάλμα"},
		{`(?i)ошибка`, "ОШИБКА", "ошибок"},
		{`余额不足|限`, "账户余额不足", "账户余额充足"},
		{`a\x{FFFD}b`, "a\xffb", "ab"},
		{`(ab){2,}c*`, "abab", "ab ab"},
		{`the upstream provider refused tenant 12\b`, "the upstream provider refused tenant 12", "the upstream"},
	} {
		regexes := compile(c.regex)
		x := New(regexes)
		if !regexes[0].MatchString(c.matching) || candidates(x, "", c.matching) == nil {
			t.Errorf("%s is not tried on %q, or does not match it", c.regex, c.matching)
		}
		if candidates(x, c.ruledOut) != nil {
			t.Errorf("%s is tried on %q", c.regex, c.ruledOut)
		}
	}
}

func TestRegexThatNeedsNoLiteralIsNotIndexed(t *testing.T) {
	regexes := compile(`\d{3}`, `[a-z]+`, `x`, `busy|.`, `(busy)?`, `(busy){0,3}`, `^$`, `[^\x00-\x{10FFFF}]`)
	x := New(regexes)
	for i, status := range Statuses(regexes) {
		if status != NoLiteral || x.Has(i) {
			t.Errorf("%s has the status %d", regexes[i], status)
		}
	}
}

func TestEveryCharacterFoldsAsItsOtherCases(t *testing.T) {
	for r := range unicode.MaxRune + 1 {
		other := unicode.SimpleFold(r)
		if other != r && fold(other) != fold(r) {
			t.Fatalf("%U and %U fold differently", r, other)
		}
	}
}

func TestLiteralIsFoundAcrossChunks(t *testing.T) {
	x := New(compile(`overloaded`))
	for padding := chunkSymbols - 12; padding <= chunkSymbols; padding++ {
		if candidates(x, strings.Repeat(".", padding)+"overloaded") == nil {
			t.Errorf("it is missed after %d characters", padding)
		}
	}
}

func TestRegexesAreToldApartByWhatTheyDoNotShare(t *testing.T) {
	var patterns []string
	for i := range 1000 {
		patterns = append(patterns, fmt.Sprintf(`(?i)rate limit reached for the model.*in organization.*t%03d`, i))
	}
	got := candidates(New(compile(patterns...)), "Rate limit reached for the model m in organization t042")
	if !slices.Equal(got, []int{42}) {
		t.Errorf("got %v", got)
	}
}

func TestLargePoliciesLosePrecisionAndThenRegexes(t *testing.T) {
	for _, c := range []struct {
		regexes, words int
		last           Status
	}{{1000, 5, Indexed}, {1000, 12, Indexed}, {400, 300, NoRoom}} {
		rng := rand.New(rand.NewPCG(1, 2))
		var patterns, lastWords []string
		for range c.regexes {
			var words []string
			for range c.words {
				words = append(words, randomWord(rng))
			}
			patterns = append(patterns, strings.Join(words, "|"))
			lastWords = append(lastWords, words[c.words-1])
		}
		regexes := compile(patterns...)
		x, statuses := New(regexes), Statuses(regexes)
		if statuses[0] != Indexed || statuses[c.regexes-1] != c.last || x.automaton.StateCount() > maxStates+1 {
			t.Errorf("%+v: %d states, and the last status is %d", c, x.automaton.StateCount(), statuses[c.regexes-1])
		}
		for i, word := range lastWords {
			if x.Has(i) != (statuses[i] == Indexed) || x.Has(i) != slices.Contains(candidates(x, word), i) {
				t.Fatalf("%+v: regex %d is lost", c, i)
			}
		}
	}
}

func randomWord(rng *rand.Rand) string {
	const letters = "abcdefghijklmnopqrstuvwxyz0123456789"
	word := make([]byte, 10)
	for i := range word {
		word[i] = letters[rng.IntN(len(letters))]
	}
	return string(word)
}
