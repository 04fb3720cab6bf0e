package policy

import (
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"
)

func TestGlobAgreesWithRegexp(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	word := func(alphabet string) string {
		letters := make([]byte, rng.IntN(6))
		for i := range letters {
			letters[i] = alphabet[rng.IntN(len(alphabet))]
		}
		return string(letters)
	}
	for range 5000 {
		glob, name := word("ab/**"), word("ab/")
		want := regexp.MustCompile("^" + strings.ReplaceAll(glob, "*", ".*") + "$").MatchString(name)
		if Glob(glob).Matches(name) != want {
			t.Fatalf("%q on %q: want %t", glob, name, want)
		}
	}
}
