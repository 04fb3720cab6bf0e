package lint

import "github.com/retry-decider/decider/decide/internal/regexindex"

// checkRegexIndex finds the regexes that have to be run on each failure that reaches them.
func (c *checker) checkRegexIndex() {
	regexes := c.file.Regexes()
	reportedFull := false
	for i, status := range regexindex.Statuses(regexes) {
		g := c.groups[i]
		switch {
		case regexes[i] == nil || !g.inFile || g.Continues:
		case status == regexindex.NoLiteral:
			c.warnf(g.At, "the errorRegex of %s cannot be indexed, so it searches every failure that reaches it; "+
				"put literal text of two or more characters in each of its alternatives", g)
		case status == regexindex.NoRoom && !reportedFull:
			reportedFull = true
			c.warnf(g.At, "the errorRegex of %s and those after it cannot be indexed, since the index is full, "+
				"so each searches every failure that reaches it; use fewer alternatives, or valueIn for lists", g)
		}
	}
}
