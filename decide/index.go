package decide

import (
	"slices"
	"strings"

	"github.com/retry-decider/decider/decide/internal/jsonpath"
	"github.com/retry-decider/decider/decide/internal/regexindex"
	"github.com/retry-decider/decider/decide/policy"
)

// index rules out most groups by status, provider, model and regex without trying them,
// so that a policy of a thousand such groups costs about what one of ten does.
type index struct {
	all               bitset
	byStatus          map[uint32]bitset // for the statuses that some group lists
	anyStatus         bitset
	providers, models *nameIndex // nil if no group has the condition
	paths             jsonpath.Set
	regexes           *regexindex.Index
	anyText           bitset // groups with no regex, or with one that is not indexed
}

func newIndex(file *policy.File) index {
	groups := file.Groups
	x := index{all: newBitset(len(groups)), anyStatus: newBitset(len(groups)), byStatus: map[uint32]bitset{}}
	for i := range groups {
		x.all.add(i)
		if m := groups[i].Match; m != nil && m.Statuses == nil {
			x.anyStatus.add(i)
		}
	}
	for i := range groups {
		m := groups[i].Match
		if m == nil {
			continue
		}
		for _, r := range m.Statuses {
			for status := r.Min; status <= r.Max; status++ {
				if x.byStatus[status] == nil {
					x.byStatus[status] = slices.Clone(x.anyStatus)
				}
				x.byStatus[status].add(i)
			}
		}
		if m.Path != nil {
			x.paths.Add(i, m.Path, m.Values)
		}
	}
	x.providers = newNameIndex(groups, func(m *policy.Match) []policy.Glob { return m.Providers })
	x.models = newNameIndex(groups, func(m *policy.Match) []policy.Glob { return m.Models })
	x.regexes, x.anyText = regexindex.New(file.Regexes()), newBitset(len(groups))
	for i := range groups {
		if !x.regexes.Has(i) {
			x.anyText.add(i)
		}
	}
	return x
}

func (x *index) usesNames() bool { return x.providers != nil || x.models != nil }

// candidates appends to room a set that holds every group that could match, and few others.
func (x *index) candidates(room bitset, status uint32, providers []string, model string) bitset {
	set := x.byStatus[status]
	if set == nil {
		set = x.anyStatus
	}
	room = append(room, set...)
	x.providers.filter(room, providers...)
	x.models.filter(room, model)
	return room
}

// textCandidates returns the groups that have no regex, or one that could match one of texts.
func (x *index) textCandidates(texts []string) bitset {
	set := slices.Clone(x.anyText)
	x.regexes.Find(texts, set.add)
	return set
}

// nameIndex files each glob under the longer of its fixed start and its fixed end.
type nameIndex struct {
	unfiled        bitset // groups with no such condition, or a glob open at both ends
	starts, ends   map[string][]int
	startOf, endOf []int // the lengths of the keys of starts and of ends
}

func newNameIndex(groups []policy.Group, globsOf func(*policy.Match) []policy.Glob) *nameIndex {
	x := &nameIndex{unfiled: newBitset(len(groups)), starts: map[string][]int{}, ends: map[string][]int{}}
	used := false
	for i := range groups {
		if m := groups[i].Match; m == nil || globsOf(m) == nil {
			x.unfiled.add(i)
			continue
		}
		used = true
		for _, glob := range globsOf(groups[i].Match) {
			x.file(i, string(glob))
		}
	}
	if !used {
		return nil
	}
	return x
}

func (x *nameIndex) file(group int, glob string) {
	start, _, _ := strings.Cut(glob, "*")
	end := glob[strings.LastIndexByte(glob, '*')+1:]
	switch {
	case start == "" && end == "":
		x.unfiled.add(group)
	case len(start) >= len(end):
		x.starts[start] = append(x.starts[start], group)
		x.startOf = withLength(x.startOf, len(start))
	default:
		x.ends[end] = append(x.ends[end], group)
		x.endOf = withLength(x.endOf, len(end))
	}
}

func withLength(lengths []int, n int) []int {
	if slices.Contains(lengths, n) {
		return lengths
	}
	return append(lengths, n)
}

// filter removes from set the groups that none of the names can match.
func (x *nameIndex) filter(set bitset, names ...string) {
	if x == nil {
		return
	}
	var room [16]uint64
	possible := bitset(append(room[:0], x.unfiled...))
	for _, name := range names {
		for _, n := range x.startOf {
			if n <= len(name) {
				possible.addAll(x.starts[name[:n]])
			}
		}
		for _, n := range x.endOf {
			if n <= len(name) {
				possible.addAll(x.ends[name[len(name)-n:]])
			}
		}
	}
	set.intersect(possible)
}
