package yamldoc

import (
	"strings"

	"github.com/agnivade/levenshtein"
)

var separators = strings.NewReplacer("_", "", "-", "", " ", "")

// Nearest returns the choice that word is a likely typo of, or "".
func Nearest(word string, choices []string) string {
	const longest = 64 // bytes; bounds the quadratic comparison
	if len(word) > longest {
		return ""
	}
	word = strings.ToLower(separators.Replace(word))
	best, bestDistance := "", 2+len(word)/5
	for _, choice := range choices {
		plain := strings.ToLower(separators.Replace(choice))
		distance := levenshtein.ComputeDistance(word, plain)
		if len(word) > 3 && strings.HasPrefix(plain, word) {
			distance = min(distance, 2)
		}
		if distance < bestDistance || (distance == bestDistance && best == "") {
			best, bestDistance = choice, distance
		}
	}
	return best
}

// Suggest tells a user what to write in place of word.
func Suggest(word string, choices []string) string {
	nearest := Nearest(word, choices)
	switch {
	case nearest == "":
		return "use one of " + strings.Join(choices, ", ")
	case strings.EqualFold(word, nearest):
		return "letter case matters: did you mean " + Quote(nearest) + "?"
	}
	return "did you mean " + Quote(nearest) + "?"
}
