package regexindex

import (
	"regexp"
	"slices"
)

const (
	// maxStates bounds the automaton. A state takes 256 bytes, and as much again while it is built.
	maxStates = 64 << 10
	// maxLiterals bounds the memory of the queries.
	maxLiterals = 100_000
)

// precision is how much of a regex's literal text the index keeps.
type precision struct {
	literalLength int // in symbols
	maxParts      int // of the literals that must all be there
}

// maxLiteralLength is that of the first of the precisions.
const maxLiteralLength = 8

// precisions are tried in order, until all the regexes fit in maxStates.
var precisions = []precision{{maxLiteralLength, 4}, {6, 2}, {4, 1}}

// Status tells whether a regex is in the index, or why not.
type Status uint8

// A regex that is not Indexed has to be tried on every text.
const (
	Indexed   Status = iota
	NoLiteral        // it can match with no literal text of two characters
	NoRoom           // the regexes before it have filled the index
)

// Statuses returns the status that [New] would give each regex. That of a nil regex is NoLiteral.
func Statuses(regexes []*regexp.Regexp) []Status {
	_, statuses := plan(regexes)
	return statuses
}

// plan returns each regex's query, which is nil unless its status is Indexed.
func plan(regexes []*regexp.Regexp) ([]*query, []Status) {
	required, statuses := make([]*query, len(regexes)), make([]Status, len(regexes))
	literals := 0
	for i, regex := range regexes {
		var q *query
		if regex != nil {
			q = requiredBy(regex)
		}
		literals += len(q.literals(nil))
		switch {
		case q == nil:
			statuses[i] = NoLiteral
		case literals > maxLiterals:
			statuses[i] = NoRoom
		default:
			required[i] = q
		}
	}

	var queries []*query
	var fitting int
	for _, p := range precisions {
		queries = p.apply(required)
		fitting = countFitting(queries)
		if fitting == len(queries) {
			break
		}
	}
	for i := fitting; i < len(queries); i++ {
		if queries[i] != nil {
			queries[i], statuses[i] = nil, NoRoom
		}
	}
	return queries, statuses
}

// apply returns copies of the queries that ask for no more than p allows.
func (p precision) apply(required []*query) []*query {
	queries := slices.Clone(required)
	uses := map[string]int{}
	for i := range queries {
		queries[i] = queries[i].split(p.literalLength)
		for _, q := range queries[i].literals(nil) {
			uses[q.literal]++
		}
	}
	for _, q := range queries {
		if q != nil {
			q.prune(p.maxParts, uses)
		}
	}
	return queries
}

// countFitting returns how many of the first queries fit in the automaton, which has
// a state for each distinct prefix of a literal.
func countFitting(queries []*query) int {
	prefixes := map[string]bool{}
	for i := range queries {
		for _, q := range queries[i].literals(nil) {
			for end := range len(q.literal) {
				prefixes[q.literal[:end+1]] = true
			}
		}
		if len(prefixes) > maxStates {
			return i
		}
	}
	return len(queries)
}
