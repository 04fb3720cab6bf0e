// Package phrase finds many phrases in a text in one pass, word by word, so that
// "rate limit" is found in "RateLimitError" and "rate_limits" but "tpm" is not
// found in a request id. Letter case, punctuation, a final s, filler words and
// URLs are ignored. Each Chinese character is a word.
//
// A byte-wise automaton would need a copy of the text in that normal form, and a
// table of many megabytes that takes longer to build than a command takes to run.
package phrase

import (
	"slices"
	"strings"
)

// Index is a set of tagged phrases. Once built, it is safe for concurrent use.
//
// Its parts refer to each other by position and not by pointer. There are over ten
// thousand, which the garbage collector would otherwise trace on every cycle.
type Index struct {
	words   table[word]
	edges   table[Phrase] // by a phrase and the word that extends it
	number  word
	nodes   []node   // by Phrase
	origins []origin // by Phrase
	choices []string
	tags    []tagLink // tags[0] is unused, so that 0 ends a list
}

// Phrase names a sequence of words: a whole phrase if it has tags, else the start of one.
type Phrase int32

// root is the phrase of no words. Nothing leads to it, so it also stands for no phrase.
const root Phrase = 0

// node is a phrase's place in the tree.
type node struct {
	followers [4]uint64 // bit id%256 of each word that extends it, which spares most look-ups
	gap       Phrase    // this phrase followed by "..."
	firstTag  int32
}

type word struct {
	id       int32  // from 1; 0 for an unknown word, and for the one that stands for any number
	alone    Phrase // the phrase of this one word, if any starts with it
	isFiller bool
}

type tagLink struct{ tag, next int32 }

// origin is how a pattern reached a phrase: by one of Index.choices, from another phrase.
type origin struct {
	before Phrase
	choice int32
}

// NewIndex returns an empty index that ignores the words of fillers.
func NewIndex(fillers string) *Index {
	x := &Index{words: newTable[word](1 << 12), edges: newTable[Phrase](1 << 15), choices: []string{""}, tags: []tagLink{{}}}
	x.newPhrase()
	for t := nextWord(fillers, 0); t.end > 0; t = nextWord(fillers, t.end) {
		x.addWord(t.key).isFiller = true
	}
	return x
}

// Spell returns a phrase as its pattern spelled it.
func (x *Index) Spell(p Phrase) string {
	from := x.origins[p]
	if from.choice == 0 {
		return ""
	}
	return strings.TrimSpace(x.Spell(from.before) + " " + strings.ReplaceAll(x.choices[from.choice], "_", " "))
}

// Add tags each phrase that a pattern stands for. A pattern is parts with spaces
// between them. "a|b_c" is a, or else b then c; a final "?" makes a part optional;
// "#" is any whole number; "..." is any words within one sentence. Add reports
// false if the pattern would match fillers alone.
func (x *Index) Add(pattern string, tag int) bool {
	ends := []Phrase{root}
	for part := range strings.FieldsSeq(pattern) {
		part, optional := strings.CutSuffix(part, "?")
		starts := ends
		if ends = nil; optional {
			ends = slices.Clone(starts)
		}
		for choice := range strings.SplitSeq(part, "|") {
			x.choices = append(x.choices, choice)
			for _, before := range starts {
				p := x.extend(before, choice)
				if p != before && x.origins[p].choice == 0 {
					x.origins[p] = origin{before, int32(len(x.choices) - 1)}
				}
				ends = append(ends, p)
			}
		}
	}
	for _, p := range ends {
		x.tags = append(x.tags, tagLink{int32(tag), x.nodes[p].firstTag})
		x.nodes[p].firstTag = int32(len(x.tags) - 1)
	}
	return !slices.Contains(ends, root)
}

// extend returns the phrase that is p and then choice, adding it if need be.
func (x *Index) extend(p Phrase, choice string) Phrase {
	switch choice {
	case "...":
		if x.nodes[p].gap == root {
			gap := x.newPhrase()
			x.nodes[p].gap = gap
		}
		return x.nodes[p].gap
	case "#":
		return x.link(p, &x.number)
	}
	for t := nextWord(choice, 0); t.end > 0; t = nextWord(choice, t.end) {
		if w := x.addWord(t.key); !w.isFiller {
			p = x.link(p, w)
		}
	}
	return p
}

func (x *Index) link(p Phrase, w *word) Phrase {
	next := &w.alone
	if p != root {
		next = x.edges.add(edge(p, w))
		x.nodes[p].followers[w.id>>6&3] |= 1 << (w.id & 63)
	}
	if *next == root {
		*next = x.newPhrase()
	}
	return *next
}

func (x *Index) newPhrase() Phrase {
	x.nodes, x.origins = append(x.nodes, node{}), append(x.origins, origin{})
	return Phrase(len(x.nodes) - 1)
}

func (x *Index) addWord(key uint64) *word {
	w := x.words.add(key)
	if w.id == 0 {
		w.id = x.words.count
	}
	return w
}

// follow returns the phrase that is p and then w, or root.
func (x *Index) follow(p Phrase, w *word) Phrase {
	if x.nodes[p].followers[w.id>>6&3]&(1<<(w.id&63)) == 0 {
		return root
	}
	return x.edges.slot(edge(p, w)).value
}

func edge(p Phrase, w *word) uint64 { return uint64(p)<<32 | uint64(w.id) }
