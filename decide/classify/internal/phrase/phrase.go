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
type Index struct {
	words  vocabulary
	edges  map[uint64]*Phrase // by the ids of a phrase and of the word that extends it
	number *word
	root   Phrase
	count  uint32 // of phrases
}

// Phrase is a sequence of words: a whole phrase if it has tags, else the start of one.
type Phrase struct {
	id        uint32
	followers [4]uint64 // bit id%256 of each word that extends it, which spares most look-ups
	gap       *Phrase   // this phrase followed by "..."
	Tags      []int
	before    *Phrase
	spelling  string // of what it adds to before
}

// String spells the phrase as its pattern did.
func (p *Phrase) String() string {
	if p.before == nil {
		return ""
	}
	return strings.TrimSpace(p.before.String() + " " + strings.ReplaceAll(p.spelling, "_", " "))
}

// NewIndex returns an empty index that ignores the words of fillers.
func NewIndex(fillers string) *Index {
	x := &Index{edges: make(map[uint64]*Phrase, 4096), number: &word{}}
	for t := nextWord(fillers, 0); t.end > 0; t = nextWord(fillers, t.end) {
		x.words.add(t.key).isFiller = true
	}
	return x
}

// Add tags each phrase that a pattern stands for. A pattern is parts with spaces
// between them. "a|b_c" is a, or else b then c; a final "?" makes a part optional;
// "#" is any whole number; "..." is any words within one sentence. Add reports
// false if the pattern would match fillers alone.
func (x *Index) Add(pattern string, tag int) bool {
	ends := []*Phrase{&x.root}
	for part := range strings.FieldsSeq(pattern) {
		part, optional := strings.CutSuffix(part, "?")
		starts := ends
		if ends = nil; optional {
			ends = slices.Clone(starts)
		}
		for choice := range strings.SplitSeq(part, "|") {
			for _, p := range starts {
				ends = append(ends, x.extend(p, choice))
			}
		}
	}
	for _, p := range ends {
		p.Tags = append(p.Tags, tag)
	}
	return !slices.Contains(ends, &x.root)
}

// extend returns the phrase that is p and then choice, adding it if need be.
func (x *Index) extend(p *Phrase, choice string) *Phrase {
	before := p
	switch choice {
	case "...":
		if p.gap == nil {
			p.gap = x.newPhrase()
		}
		p = p.gap
	case "#":
		p = x.link(p, x.number)
	default:
		for t := nextWord(choice, 0); t.end > 0; t = nextWord(choice, t.end) {
			if w := x.words.add(t.key); !w.isFiller {
				p = x.link(p, w)
			}
		}
	}
	if p != before && p.before == nil {
		p.before, p.spelling = before, choice
	}
	return p
}

func (x *Index) link(p *Phrase, w *word) *Phrase {
	next := x.follow(p, w)
	if next == nil {
		next = x.newPhrase()
		x.edges[edge(p, w)] = next
		p.followers[w.id/64%4] |= 1 << (w.id % 64)
		if p == &x.root {
			w.alone = next
		}
	}
	return next
}

func (x *Index) newPhrase() *Phrase {
	x.count++
	return &Phrase{id: x.count}
}

func (x *Index) follow(p *Phrase, w *word) *Phrase {
	if p.followers[w.id/64%4]&(1<<(w.id%64)) == 0 {
		return nil
	}
	return x.edges[edge(p, w)]
}

func edge(p *Phrase, w *word) uint64 { return uint64(p.id)<<32 | uint64(w.id) }
