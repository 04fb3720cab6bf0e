package lint_test

import (
	"fmt"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/retry-decider/decider/decide/lint"
)

func TestRegexThatCannotBeIndexed(t *testing.T) {
	const warning = `p:4:12: the errorRegex of group "a" cannot be indexed`
	for regex, want := range map[string]string{
		`[a-z]+\d{3}`: warning,
		`busy|\w+`:    warning,
		`(?i)busy`:    "",
		`429|401|403`: "",
		`限`:           "",
	} {
		expect(t, load(t, soundBase, "", "match: {errorRegex: '"+regex+"'}"), want, regex)
	}
}

func TestFullRegexIndexIsReportedOnce(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	var groups []string
	for i := range 150 {
		var words []string
		for range 500 {
			words = append(words, strconv.FormatInt(100_000+rng.Int64N(1_500_000), 36))
		}
		groups = append(groups, fmt.Sprintf("match: {models: [m%d], errorRegex: '%s'}", i, strings.Join(words, "|")))
	}
	warnings := lint.Check(load(t, soundBase, "", groups...).File(), time.Now()).Error()
	if strings.Count(warnings, "the index is full") != 1 {
		t.Errorf("got %s", warnings)
	}
}
