package regexindex

import (
	"cmp"
	"slices"
)

// query is a condition on the literals in a text. Exactly one of literal, all and any is set.
// A nil query holds for every text.
type query struct {
	literal  string // folded
	id       int    // of literal, once it is in an index
	all, any []*query
}

func allOf(queries []*query) *query {
	var all []*query
	for _, q := range queries {
		switch {
		case q == nil:
		case q.all != nil:
			all = append(all, q.all...)
		default:
			all = append(all, q)
		}
	}
	switch len(all) {
	case 0:
		return nil
	case 1:
		return all[0]
	}
	return &query{all: all}
}

func anyOf(queries []*query) *query {
	if slices.Contains(queries, nil) {
		return nil
	}
	if len(queries) == 1 {
		return queries[0]
	}
	return &query{any: queries}
}

// holds evaluates the query. found is indexed by a literal's id.
func (q *query) holds(found []bool) bool {
	switch {
	case q.all != nil:
		return !slices.ContainsFunc(q.all, func(part *query) bool { return !part.holds(found) })
	case q.any != nil:
		return slices.ContainsFunc(q.any, func(part *query) bool { return part.holds(found) })
	}
	return found[q.id]
}

// literals appends each query within q that is a literal. q may be nil.
func (q *query) literals(list []*query) []*query {
	if q == nil {
		return list
	}
	if q.literal != "" {
		return append(list, q)
	}
	for _, part := range slices.Concat(q.all, q.any) {
		list = part.literals(list)
	}
	return list
}

// triggers appends the ids of some literals, of which a text has at least one if q holds.
func (q *query) triggers(ids []int) []int {
	switch {
	case q.all != nil:
		return q.all[0].triggers(ids)
	case q.any != nil:
		for _, part := range q.any {
			ids = part.triggers(ids)
		}
		return ids
	}
	return append(ids, q.id)
}

// split returns a copy of q that asks for the pieces of each literal longer than length.
// Regexes that differ in a word or a number then share most of their literals.
func (q *query) split(length int) *query {
	if q == nil {
		return nil
	}
	var parts []*query
	for start := 0; start < len(q.literal); start += length {
		end := min(start+length, len(q.literal))
		parts = append(parts, &query{literal: q.literal[max(0, end-length):end]})
	}
	for _, part := range slices.Concat(q.all, q.any) {
		parts = append(parts, part.split(length))
	}
	if q.any != nil {
		return anyOf(parts)
	}
	return allOf(parts)
}

// prune keeps at most maxParts of each "all", the most selective first. It returns an estimate
// of the work that q causes, which grows with the uses of its literals and with their shortness.
func (q *query) prune(maxParts int, uses map[string]int) (cost float64) {
	switch {
	case q.all != nil:
		costs := map[*query]float64{}
		for _, part := range q.all {
			costs[part] = part.prune(maxParts, uses)
		}
		slices.SortStableFunc(q.all, func(a, b *query) int { return cmp.Compare(costs[a], costs[b]) })
		q.all = slices.Clone(q.all[:min(len(q.all), maxParts)])
		return costs[q.all[0]]
	case q.any != nil:
		for _, part := range q.any {
			cost += part.prune(maxParts, uses)
		}
		return cost
	}
	return float64(uses[q.literal]) / float64(len(q.literal)*len(q.literal))
}
