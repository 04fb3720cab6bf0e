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
	byStatusAlone kinds = 1
	allTransient  kinds = (1<<len(classify.ClassNames) - 2) &^ (1 << classify.Canceled)
	allPermanent        = allTransient << 16
	statusCount         = 1000
)

func kindOf(class classify.Class, transient bool) kinds {
	if transient {
		return 1 << class
	}
	return 1 << class << 16
}

// unusual holds the permanent failures of classes that are normally transient.
var unusual = func() (set kinds) {
	for class := classify.RateLimit; class.NormallyTransient(); class++ {
		set |= kindOf(class, false)
	}
	return set
}()

// bareKinds holds what the classifier makes of each status when there is nothing else.
var bareKinds = sync.OnceValue(func() (bare *[statusCount]kinds) {
	bare = new([statusCount]kinds)
	for status := range uint32(statusCount) {
		result := classify.Classify(&classify.Failure{Status: status}, time.Time{})
		bare[status] = kindOf(result.Class, result.Transient)
	}
	return bare
})

// withBare adds byStatusAlone to a set that holds what the status alone is read as.
func withBare(set kinds, status uint32) kinds {
	if set&bareKinds()[status] != 0 {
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
	m := g.Match
	t := &matcher{group: g, filter: newFilter(m), statuses: m.Statuses, kinds: allTransient | allPermanent}
	t.excludesShown = g.Exclusion() == policy.ExcludesShownPermanent
	if m.Statuses == nil {
		t.statuses = []policy.StatusRange{{Min: 0, Max: 0}, {Min: 100, Max: statusCount - 1}}
	}
	if m.Classes != nil {
		var listed kinds
		for _, class := range m.Classes {
			listed |= kindOf(class, true) | kindOf(class, false)
		}
		t.kinds &= listed
	}
	switch {
	case g.Exclusion() == policy.ExcludesPermanent, m.Transient != nil && *m.Transient:
		t.kinds &= allTransient
	case m.Transient != nil:
		t.kinds &= allPermanent
	}
	if text := soughtText(m); text != "" {
		failure := classify.Failure{Status: cmp.Or(t.statuses[0].Min, 500), Body: text}
		result := classify.Classify(&failure, time.Time{})
		t.forPermanent = result.Recognized && !result.Transient
	}
	return t
}

func (t *matcher) eachStatus(yield func(uint32) bool) {
	for _, r := range t.statuses {
		for status := r.Min; status <= r.Max; status++ {
			if !yield(status) {
				return
			}
		}
	}
}

// takes returns the kinds that match at one of the matcher's statuses.
func (t *matcher) takes(status uint32) kinds {
	set := withBare(t.kinds, status)
	if t.excludesShown && policy.LooksTransient(status) {
		set &^= allPermanent
	}
	return set
}

// meant returns the kinds that the match is evidently written for. A group for a
// 500 with some text in it is hidden by an earlier one for 5xx, though a 500 that
// is shown to be permanent would still get through.
func (t *matcher) meant(status uint32) kinds {
	switch m := t.Match; {
	case m.Transient != nil || t.forPermanent:
	case m.Classes != nil:
		return withBare((allTransient|allPermanent)&^unusual, status)
	case m.Statuses == nil || bareKinds()[status]&allTransient != 0:
		return withBare(allTransient, status)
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
		t := newMatcher(g)
		g.onlyCanceled = t.kinds == 0
		if !c.spend(t.size() * sizeAbove) {
			return
		}
		reached := t.follow(above)
		// A group that ends by itself is meant to stand before the others for a time.
		if reached && g.Until.IsZero() {
			above = append(above, t)
			sizeAbove += t.size()
		}
	}
}

// follow takes what the groups above match from what t matches, and records what
// is left. It reports whether anything is.
func (t *matcher) follow(above []*matcher) (reached bool) {
	var left [statusCount]kinds
	for status := range t.eachStatus {
		left[status] = t.takes(status)
	}
	var shadowing []*group
	catchAll := false
	for _, earlier := range above {
		if !earlier.covers(&t.filter) {
			continue
		}
		took := earlier.takeFrom(&left)
		if !took {
			continue
		}
		shadowing = append(shadowing, earlier.group)
		// Only permanent failures can be meant by repeating a broad match with an action.
		broad := t.Match.Statuses == nil && t.Match.Classes == nil
		if broad && earlier.Exclusion() == policy.ExcludesPermanent && t.covers(&earlier.filter) {
			catchAll = true
		}
	}
	hidden := true
	for status := range t.eachStatus {
		reached = reached || left[status] != 0
		hidden = hidden && left[status]&t.meant(status) == 0
		t.permanent = t.permanent || left[status]&t.permanentKinds(status) != 0
	}
	if hidden && (!reached || !catchAll) {
		t.hiddenBy, t.leftPermanent = shadowing, reached
	}
	t.rateLimits = left[429]&kindOf(classify.RateLimit, true) != 0 && !t.Match.Probes()
	return reached
}

// takeFrom removes what t matches, and reports whether there was any.
func (t *matcher) takeFrom(left *[statusCount]kinds) (took bool) {
	for status := range t.eachStatus {
		if left[status] != 0 {
			taken := left[status] & t.takes(status)
			left[status] &^= taken
			took = took || taken != 0
		}
	}
	return took
}

// permanentKinds returns the permanent failures that the match may well meet. Of
// the normally transient classes, only transport often is one: a bad certificate.
func (t *matcher) permanentKinds(status uint32) kinds {
	set := allPermanent &^ unusual
	if status == 0 {
		set |= kindOf(classify.Transport, false)
	}
	if soughtBody(t.Match) {
		set &= t.meant(status)
	}
	return set
}
