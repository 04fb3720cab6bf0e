package lint

import (
	"regexp/syntax"
	"slices"
	"strings"

	"github.com/retry-decider/decider/decide/policy"
)

// filter is a match's conditions that reach.go does not follow exactly: those on the body,
// the provider, the model and the certainty.
type filter struct {
	providers, models []policy.Glob
	uncertain         *bool
	path              string
	values            []string
	regex             string
	branches          []branch // of regex
}

// A branch is one alternative of a regex, reduced to the literal text in it.
type branch struct {
	literals []literal // every match holds all of these
	whole    bool      // the branch is one literal and nothing else
}

type literal struct {
	text, lower string
	anyCase     bool
}

func newFilter(m *policy.Match) filter {
	f := filter{providers: m.Providers, models: m.Models, values: m.Values, uncertain: m.Uncertain}
	if m.Path != nil {
		f.path = m.Path.String()
	}
	if m.Regex != nil {
		f.regex = m.Regex.String()
		tree, _ := syntax.Parse(f.regex, syntax.Perl) // it has compiled
		for _, alternative := range parts(tree, syntax.OpAlternate) {
			f.branches = append(f.branches, newBranch(alternative))
		}
	}
	return f
}

func newBranch(tree *syntax.Regexp) branch {
	b := branch{whole: tree.Op == syntax.OpLiteral}
	for _, part := range parts(tree, syntax.OpConcat) {
		if text := string(part.Rune); part.Op == syntax.OpLiteral {
			b.literals = append(b.literals, literal{text, strings.ToLower(text), part.Flags&syntax.FoldCase != 0})
		}
	}
	return b
}

// parts returns the operands of op, or else the tree itself.
func parts(tree *syntax.Regexp, op syntax.Op) []*syntax.Regexp {
	if tree.Op == op {
		return tree.Sub
	}
	return []*syntax.Regexp{tree}
}

// size is how many entries a comparison with f may have to try.
func (f *filter) size() int64 {
	return int64(1 + len(f.providers) + len(f.models) + len(f.values) + len(f.branches))
}

// covers reports whether f is sure to pass all that other does. In doubt it says no.
func (f *filter) covers(other *filter) bool {
	if f.uncertain != nil && (other.uncertain == nil || *f.uncertain != *other.uncertain) {
		return false
	}
	same := func(a, b string) bool { return a == b }
	if f.path != "" && (f.path != other.path || !coversList(f.values, other.values, same)) {
		return false
	}
	// A glob fits the text of a narrower one, since only a * can match a *.
	fits := func(a, b policy.Glob) bool { return a.Matches(string(b)) }
	return coversList(f.providers, other.providers, fits) && coversList(f.models, other.models, fits) &&
		(f.regex == other.regex || coversList(f.branches, other.branches, branch.covers))
}

// coversList compares two lists of alternatives, of which nil allows anything.
func coversList[T any](broad, narrow []T, covers func(a, b T) bool) bool {
	if broad == nil || narrow == nil {
		return broad == nil
	}
	for _, b := range narrow {
		if !slices.ContainsFunc(broad, func(a T) bool { return covers(a, b) }) {
			return false
		}
	}
	return true
}

func (b branch) covers(other branch) bool {
	return b.whole && slices.ContainsFunc(other.literals, func(held literal) bool {
		if b.literals[0].anyCase {
			return strings.Contains(held.lower, b.literals[0].lower)
		}
		return !held.anyCase && strings.Contains(held.text, b.literals[0].text)
	})
}

func readsBody(m *policy.Match) bool { return m.Regex != nil || m.Path != nil }

var gaps = strings.NewReplacer(
	"(?i)", "", ".*", " ", ".+", " ", ".?", " ", `\s*`, " ", `\s+`, " ", `\b`, "", "|", " ",
)

// searchedText is roughly what a match looks for in a body, as a provider would write it.
func searchedText(m *policy.Match) string {
	text := strings.Join(m.Values, " ")
	if m.Regex != nil {
		text += " " + gaps.Replace(m.Regex.String())
	}
	return strings.TrimSpace(text)
}
