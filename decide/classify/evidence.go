package classify

import "math"

// level is how strongly a failure shows a clue. From outermostText on it counts the
// layers of wrapping, so that a higher level is nearer to the cause.
type level int32

const (
	absent level = iota
	// weakLevel is a lone word, a loose match, a wrapper's class name or stock advice.
	weakLevel
	// classLevel is an SDK's class name that stands for a status, such as RateLimitError.
	classLevel
	// outermostText is where the headers and the caller's error text start.
	outermostText
	// outermostBody is where the body starts. It is the provider's own word, and so
	// lies inside any error that the caller made of it.
	outermostBody level = 1 << 30
	// factLevel is for what holds of the whole failure, such as its status.
	factLevel level = math.MaxInt32
)

// rank orders the evidence below a provider's code. A lower rank decides.
type rank uint8

const (
	specificRank rank = iota
	generalRank
	statusRank
	weakRank
	fallbackRank
)

// finding is a rule that holds.
type finding struct {
	rule  *rule
	rank  rank
	layer level // of the rule's first clue, if its rank is specific
}

func (f finding) beats(other finding) bool {
	switch {
	case f.rank != other.rank:
		return f.rank < other.rank
	case f.layer != other.layer:
		return f.layer > other.layer
	}
	return f.rule.order < other.rule.order
}

// bestRule returns the rule with the best evidence, and the best that has only weak evidence, if any.
func (r *reader) bestRule() (best finding, weak *rule) {
	best = finding{rule: r.book.rules[len(r.book.rules)-1], rank: fallbackRank}
	for _, c := range r.shown {
		for _, rule := range c.subject {
			if best.rank == specificRank && rule.rank > specificRank {
				break // nothing weaker can matter, and c.subject is in order of rank
			}
			f, holds := r.try(rule)
			if !holds {
				continue
			}
			if f.beats(best) {
				best = f
			}
			if f.rank == weakRank && (weak == nil || rule.order < weak.order) {
				weak = rule
			}
		}
	}
	return best, weak
}

// try reports whether a rule holds, and on what evidence.
func (r *reader) try(rule *rule) (f finding, holds bool) {
	subject, weakest := r.levelsOf(&rule.condition)
	f = finding{rule: rule, rank: rule.rank}
	// An exception counts from this level on: weak evidence never overturns better.
	exceptFrom := classLevel
	switch {
	case weakest == absent:
		return f, false
	case weakest == weakLevel:
		f.rank, exceptFrom = max(f.rank, weakRank), weakLevel
	case f.rank == specificRank && subject == classLevel:
		f.rank = generalRank
	case f.rank == specificRank:
		f.layer, exceptFrom = subject, subject
	}
	return f, r.strongest(rule.unless) < exceptFrom && r.strongest(rule.unlessAnywhere) < min(exceptFrom, classLevel)
}

// levelsOf returns the level of a condition's first entry, and that of its weakest.
func (r *reader) levelsOf(c *condition) (first, weakest level) {
	first = r.strongest(c.when[0])
	weakest = first
	for _, anyOf := range c.when[1:] {
		if weakest == absent {
			break
		}
		weakest = min(weakest, r.strongest(anyOf))
	}
	return first, weakest
}

func (r *reader) strongest(clues []*clue) level {
	strongest := absent
	for _, c := range clues {
		strongest = max(strongest, r.levels[c.id])
	}
	return strongest
}

// neverBegan reports whether the provider surely did no work. Any doubt makes it false.
func (r *reader) neverBegan() bool {
	c := &r.book.neverBegan
	_, weakest := r.levelsOf(c)
	return weakest > weakLevel && r.strongest(c.unless) == absent
}
