package regexindex

import (
	"regexp"
	"regexp/syntax"
	"slices"
)

const (
	// minLiteral is the length, in symbols, of the shortest literal that is worth looking for.
	minLiteral = 2
	// A literal shorter than rareLiteral is found too often, and is joined to its neighbors if it can be.
	rareLiteral = 4
	// maxVariants bounds the list of all the strings that a part of a regex matches.
	maxVariants = 16
	// maxJoined bounds the length of joined literals, so that joining takes linear time.
	maxJoined = 64
)

// requiredBy returns what a text must hold for regex to match it, or nil if that may be nothing.
func requiredBy(regex *regexp.Regexp) *query {
	tree, _ := syntax.Parse(regex.String(), syntax.Perl) // It has compiled.
	return analyze(tree).required()
}

// summary is what is known of the strings that a part of a regex matches. The zero summary knows nothing.
type summary struct {
	variants []string // all of the strings, folded; nil if there are too many
	query    *query   // if variants is nil, what each of the strings holds
}

var emptyString = summary{variants: []string{""}}

func (s summary) required() *query {
	if s.variants == nil {
		return s.query
	}
	if shortest(s.variants) < minLiteral {
		return nil
	}
	var literals []*query
	for _, variant := range s.variants {
		literals = append(literals, &query{literal: variant})
	}
	return anyOf(literals)
}

func analyze(tree *syntax.Regexp) summary {
	var parts []summary
	for _, sub := range tree.Sub {
		parts = append(parts, analyze(sub))
	}
	switch tree.Op {
	case syntax.OpLiteral:
		return summary{variants: []string{fold(tree.Rune...)}}
	case syntax.OpCharClass:
		return analyzeClass(tree.Rune)
	case syntax.OpEmptyMatch, syntax.OpBeginLine, syntax.OpEndLine, syntax.OpBeginText, syntax.OpEndText,
		syntax.OpWordBoundary, syntax.OpNoWordBoundary:
		return emptyString
	case syntax.OpCapture, syntax.OpConcat:
		return concatenate(parts)
	case syntax.OpAlternate:
		return alternate(parts)
	case syntax.OpQuest:
		return alternate([]summary{parts[0], emptyString})
	case syntax.OpPlus:
		return repeat(parts[0], 1)
	case syntax.OpRepeat:
		return repeat(parts[0], tree.Min)
	}
	return summary{}
}

// analyzeClass takes the first and the last character of each range of a class.
func analyzeClass(ranges []rune) summary {
	var variants []string
	for pair := range slices.Chunk(ranges, 2) {
		for r := pair[0]; r <= pair[1]; r++ {
			if len(variants) == maxVariants {
				return summary{}
			}
			variants = append(variants, fold(r))
		}
	}
	return summary{variants: distinct(variants)}
}

func repeat(part summary, atLeast int) summary {
	if atLeast == 0 {
		return summary{}
	}
	if part.variants != nil {
		part = concatenate(slices.Repeat([]summary{part}, min(atLeast, rareLiteral)))
	}
	return summary{query: part.required()}
}

func alternate(parts []summary) summary {
	var variants []string
	var queries []*query
	listsAll := true
	for _, part := range parts {
		variants = append(variants, part.variants...)
		queries = append(queries, part.required())
		listsAll = listsAll && part.variants != nil
	}
	if listsAll && len(variants) <= maxVariants {
		return summary{variants: distinct(variants)}
	}
	return summary{query: anyOf(queries)}
}

// concatenate joins neighbors where it can. The parser turns 429|401|403 into 4(?:29|0[13]),
// whose parts are too short by themselves.
func concatenate(parts []summary) summary {
	var queries []*query
	run := parts[0]
	for _, part := range parts[1:] {
		if shouldJoin(run.variants, part.variants) {
			run = summary{variants: join(run.variants, part.variants)}
		} else {
			queries = append(queries, run.required())
			run = part
		}
	}
	if queries == nil {
		return run
	}
	return summary{query: allOf(append(queries, run.required()))}
}

func shouldJoin(heads, tails []string) bool {
	if heads == nil || tails == nil || len(heads)*len(tails) > maxVariants {
		return false
	}
	head, tail := shortest(heads), shortest(tails)
	return min(head, tail) < rareLiteral && head+tail <= maxJoined
}

func join(heads, tails []string) []string {
	var joined []string
	for _, head := range heads {
		for _, tail := range tails {
			joined = append(joined, head+tail)
		}
	}
	return distinct(joined)
}

func shortest(variants []string) int {
	length := len(variants[0])
	for _, variant := range variants {
		length = min(length, len(variant))
	}
	return length
}

func distinct(texts []string) []string {
	slices.Sort(texts)
	return slices.Compact(texts)
}
