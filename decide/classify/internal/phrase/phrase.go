// Package phrase finds many phrases in a text in one pass, word by word, so that
// "rate limit" is found in "RateLimitError" and "rate_limits" but "tpm" is not
// found in a request id. Letter case, punctuation, a final s, filler words and
// URLs are ignored. Each Chinese character is a word.
//
// A byte-wise automaton would need a copy of the text in that normal form, and a
// table of many megabytes that takes longer to build than a command takes to run.
package phrase

import (
	"errors"
	"slices"
	"strings"
	"unicode/utf8"
)

// Index is a set of patterns, stored as a trie of words. Once built, it is safe
// for concurrent use.
//
// Nodes refer to each other by position and not by pointer. There are tens of
// thousands, which the garbage collector would otherwise trace on every cycle.
type Index struct {
	words    vocabulary
	number   *word // stands for any whole number
	synonyms map[string]choice
	nodes    []node
	edges    table[nodeID] // by edgeOf
	endings  []ending      // endings[0] is unused, so that 0 ends a list
	spelling []string      // by word id
}

// nodeID names a sequence of words with which some pattern starts.
type nodeID int32

// root is the sequence of no words. Nothing leads to it, so it also stands for no node.
const root nodeID = 0

type node struct {
	followers    [4]uint64 // has bit id%256 of each word that extends the node, which spares most look-ups
	gap          nodeID    // this node followed by "..."
	firstEnding  int32     // starts the list of the patterns that end here
	parent       nodeID
	lastWord     int32
	hasFollowers bool // some word extends it
}

// edgeOf returns a node in the upper half, and the id of a word that extends it in the lower.
func edgeOf(from nodeID, w *word) uint64 { return uint64(from)<<32 | uint64(w.id) }

type word struct {
	id         int32
	start      nodeID // the node of this one word, if a pattern starts with it
	isFiller   bool
	followsGap bool // it comes after a "..." in some pattern
}

// ending is an entry in a node's list of the patterns that end there.
type ending struct{ pattern, next int32 }

// gapWord is the lastWord of a node that ends in a gap.
const gapWord = 0

// NewIndex returns an index with no patterns. Give it its fillers, spellings and
// synonyms before its patterns.
func NewIndex() *Index {
	x := &Index{
		words:    vocabulary{byText: map[string]*word{}},
		synonyms: map[string]choice{},
		nodes:    []node{root: {}},
		endings:  []ending{{}},
		spelling: []string{gapWord: gapText},
	}
	x.number = x.newWord("<number>")
	x.synonyms["number"] = choice{{{word: x.number}}}
	return x
}

// AddFillers names words that are left out of patterns and texts alike.
func (x *Index) AddFillers(text string) {
	for _, w := range x.wordsOf(text) {
		w.isFiller = true
	}
}

// AddSpelling makes one word count as another.
func (x *Index) AddSpelling(variant, usual string) error {
	variants, usuals := x.wordsOf(variant), x.wordsOf(usual)
	if len(variants) != 1 || len(usuals) != 1 {
		return errors.New("each spelling must be one word")
	}
	var t tokenizer
	t.reset(variant)
	t.next()
	x.words.put(&t, usuals[0])
	return nil
}

// AddSynonym lets later patterns write <name> for a pattern.
func (x *Index) AddSynonym(name, pattern string) error {
	parsed, err := x.parse(pattern)
	x.synonyms[name] = parsed
	return err
}

// Add adds a pattern, which a [Match] will name by id. A pattern is words, and:
//
//	(a|b c)   a, or else b then c
//	[a|b]     a, b or nothing
//	...       any words of one sentence
//	<number>  a whole number
//	<name>    the synonym of that name
func (x *Index) Add(pattern string, id int) error {
	parsed, err := x.parse(pattern)
	if err != nil {
		return err
	}
	ends := x.extendByChoice([]nodeID{root}, parsed)
	if x.nodes[root].gap != root {
		x.nodes[root].gap = root
		return errors.New(`a phrase cannot start with "..."`)
	}
	for _, end := range ends {
		if x.nodes[end].lastWord == gapWord {
			return errors.New(`a phrase must end in a word that is no filler`)
		}
	}
	for _, end := range ends {
		x.endings = append(x.endings, ending{int32(id), x.nodes[end].firstEnding})
		x.nodes[end].firstEnding = int32(len(x.endings) - 1)
	}
	return nil
}

// Spell returns the words of the pattern that a match went through.
func (x *Index) Spell(m Match) string {
	text := ""
	for id := m.node; id != root; id = x.nodes[id].parent {
		w := x.spelling[x.nodes[id].lastWord]
		if text != "" && (text[0] < utf8.RuneSelf || w[0] < utf8.RuneSelf) {
			w += " "
		}
		text = w + text
	}
	return text
}

// extendByChoice returns each node that is one of starts followed by one alternative.
func (x *Index) extendByChoice(starts []nodeID, alternatives choice) []nodeID {
	var ends []nodeID
	for _, alternative := range alternatives {
		reached := starts
		for _, p := range alternative {
			reached = x.extendByPart(reached, p)
		}
		ends = append(ends, reached...)
	}
	slices.Sort(ends)
	return slices.Compact(ends)
}

func (x *Index) extendByPart(starts []nodeID, p part) []nodeID {
	if p.choice != nil {
		return x.extendByChoice(starts, p.choice)
	}
	ends := make([]nodeID, len(starts))
	for i, start := range starts {
		if p.word == nil {
			ends[i] = x.extendByGap(start)
		} else {
			ends[i] = x.extendByWord(start, p.word)
		}
	}
	return ends
}

func (x *Index) extendByGap(from nodeID) nodeID {
	if x.nodes[from].gap == root {
		gap := x.newNode(from, gapWord)
		x.nodes[from].gap = gap
	}
	return x.nodes[from].gap
}

func (x *Index) extendByWord(from nodeID, w *word) nodeID {
	if from == root {
		if w.start == root {
			w.start = x.newNode(root, w.id)
		}
		return w.start
	}
	next := x.follow(from, w)
	if next == root {
		next = x.newNode(from, w.id)
		x.edges.put(edgeOf(from, w), next)
		x.nodes[from].followers[w.id/64%4] |= 1 << (w.id % 64)
		x.nodes[from].hasFollowers = true
		w.followsGap = w.followsGap || x.nodes[from].lastWord == gapWord
	}
	return next
}

// follow returns the node that is from and then w, or root.
func (x *Index) follow(from nodeID, w *word) nodeID {
	id := uint8(w.id)
	if x.nodes[from].followers[id/64]&(1<<(id%64)) == 0 {
		return root
	}
	return x.edges.get(edgeOf(from, w))
}

func (x *Index) newNode(parent nodeID, lastWord int32) nodeID {
	x.nodes = append(x.nodes, node{parent: parent, lastWord: lastWord})
	return nodeID(len(x.nodes) - 1)
}

func (x *Index) newWord(spelling string) *word {
	x.spelling = append(x.spelling, spelling)
	return &word{id: int32(len(x.spelling) - 1)}
}

// wordsOf returns the words of a text, and adds those that are new.
func (x *Index) wordsOf(text string) []*word {
	var words []*word
	var t tokenizer
	for t.reset(text); t.next(); {
		w := x.words.find(&t)
		if w == nil {
			w = x.newWord(strings.ToLower(text[t.start:t.end]))
			x.words.put(&t, w)
		}
		words = append(words, w)
	}
	return words
}
