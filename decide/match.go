package decide

import (
	"slices"
	"strings"

	"github.com/retry-decider/decider/decide/classify"
	"github.com/retry-decider/decider/decide/internal/jsonbody"
	"github.com/retry-decider/decider/decide/internal/searchtext"
	"github.com/retry-decider/decider/decide/policy"
)

// A miss is why a group does not match.
type miss uint8

const (
	matched miss = iota
	missNoMatch
	missStatus
	missClass
	missTransient
	missProvider
	missModel
	missNotTransient
	missShownPermanent
	missPath
	missRegex
)

// matchGroup is layer 2. It takes the first group that matches, and reports
// whether the failure may be retried on the settings that it leaves.
func (e *evaluation) matchGroup() bool {
	if e.Classification.Class == classify.Canceled {
		return false
	}
	if e.policy.index.usesNames() {
		e.provider, e.model = strings.ToLower(e.req.Provider), strings.ToLower(e.req.Model)
	}
	var room [16]uint64 // for 1,024 groups without an allocation
	var candidates bitset
	if e.req.Explain {
		candidates = e.policy.index.all
	} else {
		candidates = e.policy.index.candidates(room[:0], e.req.Status, e.provider, e.model)
	}
	for i := candidates.next(0); i >= 0; i = candidates.next(i + 1) {
		group := &e.policy.file.Groups[i]
		why := e.try(i, group)
		if e.req.Explain {
			e.traceMatch(group, why)
		}
		if why == matched {
			e.Group, e.GroupIndex, e.settings = group.Name, i, &e.policy.resolved[i]
			return true
		}
	}
	if e.req.Explain {
		e.traceNoMatch()
	}
	return e.Classification.Transient
}

// try checks the i-th group's conditions, the cheap ones first.
func (e *evaluation) try(i int, group *policy.Group) miss {
	m, failure := group.Match, &e.Classification
	switch {
	case m == nil:
		return missNoMatch
	case m.Providers != nil && !hasName(m.Providers, e.provider):
		return missProvider
	case m.Models != nil && !hasName(m.Models, e.model):
		return missModel
	case m.Statuses != nil && !hasStatus(m.Statuses, e.req.Status):
		return missStatus
	case m.Classes != nil && !slices.Contains(m.Classes, failure.Class):
		return missClass
	case m.Transient != nil && *m.Transient != failure.Transient:
		return missTransient
	case m.Path != nil && !e.paths().has(i):
		return missPath
	case m.Regex != nil && !slices.ContainsFunc(e.texts(), m.Regex.MatchString):
		return missRegex
	case failure.Transient:
		return matched
	}
	switch narrowing := group.Narrowing(); {
	case narrowing == policy.TransientOnly:
		return missNotTransient
	case narrowing == policy.SkipShownPermanent && failure.Recognized && policy.LooksTransient(e.req.Status):
		return missShownPermanent
	}
	return matched
}

func hasStatus(ranges []policy.StatusRange, status uint32) bool {
	return slices.ContainsFunc(ranges, func(r policy.StatusRange) bool { return r.Least <= status && status <= r.Most })
}

func hasName(globs []policy.Glob, name string) bool {
	return slices.ContainsFunc(globs, func(g policy.Glob) bool { return g.Matches(name) })
}

// texts returns what every errorRegex searches.
func (e *evaluation) texts() []string {
	if e.haystacks == nil {
		e.readBody = true
		e.haystacks = searchtext.Append(searchtext.Append(make([]string, 0, 4), e.req.Error), e.req.Body)
	}
	return e.haystacks
}

// paths returns the groups whose responsePath holds, from one walk of the body.
func (e *evaluation) paths() bitset {
	if e.pathHolds == nil {
		holds := newBitset(len(e.policy.file.Groups))
		for _, document := range jsonbody.Documents(e.req.Body) {
			e.policy.index.paths.Find(document, holds.addAll)
		}
		e.pathHolds, e.readBody = holds, true
	}
	return e.pathHolds
}
