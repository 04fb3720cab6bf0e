package lint

import (
	"cmp"
	"sync"
	"time"

	"github.com/retry-decider/decider/decide/classify"
	"github.com/retry-decider/decider/decide/policy"
)

// This file works out which failures are left for each group by those above it.
// Status, class and permanence have few values, so it follows all of them exactly.
// The other conditions are compared in filter.go.

// reach describes the failures that get as far as a group and match it.
type reach struct {
	hiddenBy      []*group // the groups that between them take all that this one is for
	leftPermanent bool     // hidden, yet some permanent failures still reach it
	onlyCanceled  bool
	rateLimits    bool // an ordinary 429 reaches it
	permanent     bool // a failure that waiting cannot clear reaches it
}

// kinds is a set of the ways to read a failure with a given status: as each class,
// transient or permanent, by what the response shows; or by the status alone.
type kinds uint32

const (
	// Bit 0 is for the status alone, bit n for class n when transient, and bit n+permanentShift when permanent.
	permanentShift = 16

	byStatusAlone kinds = 1
	allTransient  kinds = (1<<len(classify.ClassNames) - 2) &^ (1 << classify.Canceled)
	allPermanent        = allTransient << permanentShift

	statusCount = 1000
)

func kindOf(class classify.Class, transient bool) kinds {
	if transient {
		return 1 << class
	}
	return 1 << class << permanentShift
}

// rarelyPermanent holds the permanent failures of classes that are normally transient.
var rarelyPermanent = func() (set kinds) {
	for class := classify.RateLimit; class.NormallyTransient(); class++ {
		set |= kindOf(class, false)
	}
	return set
}()

// kindByStatus holds what the classifier makes of each status when there is nothing else.
var kindByStatus = sync.OnceValue(func() (bare *[statusCount]kinds) {
	bare = new([statusCount]kinds)
	for status := range uint32(statusCount) {
		result := classify.Classify(&classify.Failure{Status: status}, time.Time{})
		bare[status] = kindOf(result.Class, result.Transient)
	}
	return bare
})

// withStatusAlone adds byStatusAlone to a set that holds what the status alone is read as.
func withStatusAlone(set kinds, status uint32) kinds {
	if set&kindByStatus()[status] != 0 {
		return set | byStatusAlone
	}
	return set
}

// A matcher is a group's match, in a form that is quick to compare.
type matcher struct {
	*group
	filter
	statuses      []policy.StatusRange
	kinds         kinds
	excludesShown bool // passes over what the response shows to be permanent
	// forPermanent is set if the text that the match looks for shows a permanent failure.
	forPermanent bool
}

func newMatcher(g *group) *matcher {
	match := g.Match
	m := &matcher{group: g, filter: newFilter(match), statuses: match.Statuses, kinds: allTransient | allPermanent}
	m.excludesShown = g.Exclusion() == policy.ExcludesShownPermanent
	if match.Statuses == nil {
		m.statuses = []policy.StatusRange{{Min: 0, Max: 0}, {Min: 100, Max: statusCount - 1}}
	}
	if match.Classes != nil {
		var listed kinds
		for _, class := range match.Classes {
			listed |= kindOf(class, true) | kindOf(class, false)
		}
		m.kinds &= listed
	}
	switch {
	case g.Exclusion() == policy.ExcludesPermanent, match.Transient != nil && *match.Transient:
		m.kinds &= allTransient
	case match.Transient != nil:
		m.kinds &= allPermanent
	}
	if text := searchedText(match); text != "" {
		failure := classify.Failure{Status: cmp.Or(m.statuses[0].Min, 500), Body: text}
		result := classify.Classify(&failure, time.Time{})
		m.forPermanent = result.Recognized && !result.Transient
	}
	return m
}

func (m *matcher) eachStatus(yield func(uint32) bool) {
	for _, r := range m.statuses {
		for status := r.Min; status <= r.Max; status++ {
			if !yield(status) {
				return
			}
		}
	}
}

// takes returns the kinds that match at one of the matcher's statuses.
func (m *matcher) takes(status uint32) kinds {
	set := withStatusAlone(m.kinds, status)
	if m.excludesShown && policy.LooksTransient(status) {
		set &^= allPermanent
	}
	return set
}

// meant returns the kinds that the match is evidently written for. A group for a
// 500 with some text in it is hidden by an earlier one for 5xx, though a 500 that
// is shown to be permanent would still get through.
func (m *matcher) meant(status uint32) kinds {
	switch match := m.Match; {
	case match.Transient != nil || m.forPermanent: // The match says what it is for.
	case match.Classes != nil:
		return withStatusAlone((allTransient|allPermanent)&^rarelyPermanent, status)
	case match.Statuses == nil || kindByStatus()[status]&allTransient != 0:
		return withStatusAlone(allTransient, status)
	}
	return ^kinds(0)
}

// findReach fills in each group's reach.
func (c *checker) findReach() {
	var above []*matcher
	var sizeAbove int64
	for _, g := range c.groups {
		if g.Match == nil {
			continue
		}
		m := newMatcher(g)
		g.onlyCanceled = m.kinds == 0
		withinBudget := c.spend(m.size() * sizeAbove)
		if !withinBudget {
			return
		}
		reached := m.follow(above)
		// A group that ends by itself is meant to stand before the others for a time.
		if reached && g.Until.IsZero() {
			above = append(above, m)
			sizeAbove += m.size()
		}
	}
}

// follow takes what the groups above match from what m matches, and records what
// is left. It reports whether anything is.
func (m *matcher) follow(above []*matcher) (reached bool) {
	var left [statusCount]kinds
	for status := range m.eachStatus {
		left[status] = m.takes(status)
	}
	var shadowing []*group
	catchAll := false
	for _, earlier := range above {
		if !earlier.covers(&m.filter) {
			continue
		}
		took := earlier.takeFrom(&left)
		if !took {
			continue
		}
		shadowing = append(shadowing, earlier.group)
		// Only permanent failures can be meant by repeating a broad match with an action.
		broad := m.Match.Statuses == nil && m.Match.Classes == nil
		if broad && earlier.Exclusion() == policy.ExcludesPermanent && m.covers(&earlier.filter) {
			catchAll = true
		}
	}
	hidden := true
	for status := range m.eachStatus {
		reached = reached || left[status] != 0
		hidden = hidden && left[status]&m.meant(status) == 0
		m.permanent = m.permanent || left[status]&m.permanentKinds(status) != 0
	}
	if hidden && (!reached || !catchAll) {
		m.hiddenBy, m.leftPermanent = shadowing, reached
	}
	m.rateLimits = left[429]&kindOf(classify.RateLimit, true) != 0 && !m.Match.Probes()
	return reached
}

// takeFrom removes what m matches, and reports whether there was any.
func (m *matcher) takeFrom(left *[statusCount]kinds) (took bool) {
	for status := range m.eachStatus {
		if left[status] != 0 {
			taken := left[status] & m.takes(status)
			left[status] &^= taken
			took = took || taken != 0
		}
	}
	return took
}

// permanentKinds returns the permanent failures that the match may well meet. Of
// the normally transient classes, only transport often is one: a bad certificate.
func (m *matcher) permanentKinds(status uint32) kinds {
	set := allPermanent &^ rarelyPermanent
	if status == 0 {
		set |= kindOf(classify.Transport, false)
	}
	if readsBody(m.Match) {
		set &= m.meant(status)
	}
	return set
}
