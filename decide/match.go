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
	missExpired
	missStatus
	missClass
	missTransient
	missUncertain
	missProvider
	missModel
	missNotTransient
	missShownPermanent
	missPath
	missRegex
)

// matchGroup takes the first group that matches, and reports
// whether the failure may be retried on the settings that it leaves.
func (e *evaluation) matchGroup() bool {
	if e.Classification.Class == classify.Canceled {
		return false
	}
	if e.policy.index.usesNames() {
		e.providers = providerNames(strings.ToLower(e.req.Provider))
		e.model = strings.ToLower(e.req.Model)
	}
	var room [16]uint64 // for 1,024 groups without an allocation
	var candidates bitset
	if e.req.Explain {
		candidates = e.policy.index.all
	} else {
		candidates = e.policy.index.candidates(room[:0], e.req.Status, e.providers, e.model)
	}
	for i := candidates.next(0); i >= 0 && e.searchErr == nil; i = candidates.next(i + 1) {
		group := &e.policy.file.Groups[i]
		why := e.try(i, group)
		if e.req.Explain {
			e.traceMatch(group, why)
		}
		if why == matched {
			e.matched, e.matchedIndex = group, i
			e.Group, e.GroupIndex = group.Name, i
			e.settings = e.policy.resolved[i]()
			return true
		}
		// The text is scanned only once some group needs it. From then on the scan rules groups out too.
		if why == missRegex && !e.req.Explain {
			candidates.intersect(e.textCandidates)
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
	case group.Expired(e.now):
		return missExpired
	case m.Providers != nil && !hasName(m.Providers, e.providers...):
		return missProvider
	case m.Models != nil && !hasName(m.Models, e.model):
		return missModel
	case m.Statuses != nil && !hasStatus(m.Statuses, e.req.Status):
		return missStatus
	case m.Classes != nil && !slices.Contains(m.Classes, failure.Class):
		return missClass
	case m.Transient != nil && *m.Transient != failure.Transient:
		return missTransient
	case m.Uncertain != nil && *m.Uncertain != failure.Uncertain:
		return missUncertain
	case m.Path != nil && !e.paths().has(i):
		return missPath
	case m.Regex != nil && !e.finds(i, m):
		return missRegex
	case failure.Transient:
		return matched
	}
	switch exclusion := group.Exclusion(); {
	case exclusion == policy.ExcludesPermanent:
		return missNotTransient
	case exclusion == policy.ExcludesShownPermanent && failure.Recognized && policy.LooksTransient(e.req.Status):
		return missShownPermanent
	}
	return matched
}

func hasStatus(ranges []policy.StatusRange, status uint32) bool {
	return slices.ContainsFunc(ranges, func(r policy.StatusRange) bool { return r.Min <= status && status <= r.Max })
}

func hasName(globs []policy.Glob, names ...string) bool {
	return slices.ContainsFunc(globs, func(g policy.Glob) bool { return slices.ContainsFunc(names, g.Matches) })
}

// providerNames returns a provider's name or host and, for a known host, the names of its provider.
// A name that is no host stands for itself alone, since users name their providers freely.
func providerNames(provider string) []string {
	if !strings.Contains(provider, ".") {
		return []string{provider}
	}
	return append([]string{provider}, classify.ProviderNames(provider)...)
}

// finds reports whether the i-th group's errorRegex is found in the failure.
func (e *evaluation) finds(i int, m *policy.Match) bool {
	if e.textCandidates == nil {
		e.readBody = true
		e.searchTexts = searchtext.Append(make([]string, 0, 4), e.req.Error)
		e.searchTexts = searchtext.Append(e.searchTexts, e.req.Body)
		e.textCandidates = e.policy.index.textCandidates(e.searchTexts)
	}
	if !e.textCandidates.has(i) {
		return false
	}
	for _, text := range e.searchTexts {
		e.searchLeft -= int64(m.RegexSteps) * int64(len(text))
		if e.searchLeft < 0 {
			e.searchErr = ErrSlow
			return false
		}
		var found bool
		found, e.searchErr = searchtext.Match(e.ctx, m.Regex, text)
		if found || e.searchErr != nil {
			return found
		}
	}
	return false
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
