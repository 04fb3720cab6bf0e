// Package regexindex tells which of many regexes could match a text, from one pass over it.
//
// Each regex is reduced to the literals that a match requires: (?i)rate.*(limit|cap) requires
// "rate", and "limit" or "cap". An Aho-Corasick automaton finds the literals of all the regexes at once.
// The index may report a regex that does not match. It never leaves out one that does.
package regexindex

import (
	"regexp"
	"slices"
	"sync"

	"github.com/coregx/ahocorasick"
)

// chunkSymbols is how much text the automaton gets at a time. It returns a list of
// every occurrence in it, which for a whole body could take a hundred megabytes.
const chunkSymbols = 1 << 10

// Index is an index of some regexes. It is safe for concurrent use.
type Index struct {
	queries   []*query               // of each regex; nil if it is not indexed
	triggered [][]int                // for each literal, the regexes to check when it is found
	automaton *ahocorasick.Automaton // nil if no regex is indexed
	scans     sync.Pool              // of *scan
}

// scan is the memory that one call of Find works in.
type scan struct {
	symbols  []byte
	found    []bool // by a literal's id
	foundIDs []int
	regexes  []int
}

// New indexes regexes, of which any may be nil. It knows each by its place in the list.
func New(regexes []*regexp.Regexp) *Index {
	x := &Index{}
	x.queries, _ = plan(regexes)
	var literals []string
	ids := map[string]int{}
	for i := range x.queries {
		for _, q := range x.queries[i].literals(nil) {
			if _, known := ids[q.literal]; !known {
				ids[q.literal] = len(literals)
				literals = append(literals, q.literal)
			}
			q.id = ids[q.literal]
		}
	}
	if len(literals) == 0 {
		return x
	}

	x.triggered = make([][]int, len(literals))
	for i, q := range x.queries {
		if q == nil {
			continue
		}
		for _, id := range q.triggers(nil) {
			x.triggered[id] = append(x.triggered[id], i)
		}
	}
	automaton, err := ahocorasick.NewBuilder().AddStrings(literals).Build()
	if err != nil {
		panic(err) // It refuses only an empty list and an empty literal.
	}
	x.automaton = automaton
	x.scans.New = func() any { return &scan{found: make([]bool, len(x.triggered))} }
	return x
}

// Has reports whether the i-th regex is indexed. [Index.Find] says nothing of the others.
func (x *Index) Has(i int) bool { return x.queries[i] != nil }

// Find calls candidate with each indexed regex that could match one of texts.
func (x *Index) Find(texts []string, candidate func(i int)) {
	if x.automaton == nil {
		return
	}
	s := x.scans.Get().(*scan)
	for _, text := range texts {
		x.findLiterals(s, text)
	}
	for _, id := range s.foundIDs {
		s.regexes = append(s.regexes, x.triggered[id]...)
	}
	slices.Sort(s.regexes)
	for _, i := range slices.Compact(s.regexes) {
		if x.queries[i].holds(s.found) {
			candidate(i)
		}
	}
	s.reset()
	x.scans.Put(s)
}

func (x *Index) findLiterals(s *scan, text string) {
	s.symbols = appendFolded(s.symbols[:0], text)
	for start := 0; start < len(s.symbols); start += chunkSymbols {
		// Chunks overlap, so that each literal is whole in one of them.
		end := min(start+chunkSymbols+maxLiteralLength-1, len(s.symbols))
		for _, match := range x.automaton.FindAllOverlapping(s.symbols[start:end]) {
			if !s.found[match.PatternID] {
				s.found[match.PatternID] = true
				s.foundIDs = append(s.foundIDs, match.PatternID)
			}
		}
	}
}

func (s *scan) reset() {
	for _, id := range s.foundIDs {
		s.found[id] = false
	}
	s.foundIDs, s.regexes = s.foundIDs[:0], s.regexes[:0]
}
