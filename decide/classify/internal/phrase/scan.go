package phrase

// Distances in a text. What stands between two spaces is one word, however many
// parts it has, so that a model's name does not make a gap long.
const (
	wordWidth      = 3
	characterWidth = 1 // of a Chinese character
	// closeGap is the farthest that "..." reaches in a match that is not loose: five words.
	closeGap = 6 * wordWidth
)

// Match is a place where a pattern ends in a text.
type Match struct {
	Pattern  int  // the id that it was added with
	Start    int  // the offset of its first word, in the label if it began there
	End      int  // the offset after its last word
	NumberAt int  // the offset of the last whole number up to End, or -1
	Loose    bool // a gap in it passed over more than five words

	node nodeID
}

// partial is a match that has begun.
type partial struct {
	node  nodeID
	start int32 // the offset of its first word
	loose bool
}

// openGap is a partial match that has come to a "...".
type openGap struct {
	partial
	position int // of its last word
}

// Scanner finds an index's patterns. It keeps its memory from one text to the
// next, so it is not safe for concurrent use.
type Scanner struct {
	index    *Index
	words    tokenizer
	position int

	// partials holds the matches that need the very next word. While a word is
	// read, those that it reaches are added behind them, and then take their place.
	partials []partial
	gaps     []openGap // these wait until the sentence ends; each node is here at most once
}

// NewScanner returns a scanner for the patterns of x.
func NewScanner(x *Index) *Scanner { return &Scanner{index: x} }

// Scan calls found for each match that ends in text, until found returns false.
// A match may begin in label, which is read as if it stood before text. Scan
// reports whether it reached the end. found must not use the scanner.
func (s *Scanner) Scan(label, text string, found func(Match) bool) bool {
	s.position, s.partials, s.gaps = 0, s.partials[:0], s.gaps[:0]
	if label != "" {
		s.scan(label, func(Match) bool { return true })
	}
	finished := s.scan(text, found)
	s.words.reset("") // so as not to keep the text alive
	return finished
}

func (s *Scanner) scan(text string, found func(Match) bool) bool {
	x, t := s.index, &s.words
	numberAt := -1
	for t.reset(text); t.next(); {
		if t.startsSentence {
			s.partials, s.gaps = s.partials[:0], s.gaps[:0]
		}
		w := x.words.find(t)
		if w != nil && w.isFiller {
			continue
		}
		s.position += t.width
		previous := len(s.partials)
		if w != nil {
			s.advance(w, previous)
		}
		if t.seen == digit {
			numberAt = t.start
			s.advance(x.number, previous)
		}
		kept := 0
		for i := previous; i < len(s.partials); i++ {
			p := s.partials[i]
			n := &x.nodes[p.node]
			if n.hasFollowers {
				s.partials[kept] = p
				kept++
			}
			if n.gap != root {
				s.open(partial{n.gap, p.start, p.loose})
			}
			for e := n.firstEnding; e != 0; e = x.endings[e].next {
				if !found(Match{int(x.endings[e].pattern), int(p.start), t.end, numberAt, p.loose, p.node}) {
					return false
				}
			}
		}
		s.partials = s.partials[:kept]
	}
	return true
}

// advance adds the partial matches that w begins or extends. The first count of s.partials came before w.
func (s *Scanner) advance(w *word, count int) {
	for i := range count {
		p := &s.partials[i]
		if next := s.index.follow(p.node, w); next != root {
			s.partials = append(s.partials, partial{next, p.start, p.loose})
		}
	}
	if w.followsGap {
		for i := range s.gaps {
			gap := &s.gaps[i]
			if next := s.index.follow(gap.node, w); next != root {
				isFar := s.position-gap.position > closeGap
				s.partials = append(s.partials, partial{next, gap.start, gap.loose || isFar})
			}
		}
	}
	if w.start != root {
		s.partials = append(s.partials, partial{node: w.start, start: int32(s.words.start)})
	}
}

// open keeps the latest start of each gap, so the work for a word does not grow with the text.
func (s *Scanner) open(p partial) {
	gap := openGap{p, s.position}
	for i := range s.gaps {
		if s.gaps[i].node == p.node {
			s.gaps[i] = gap
			return
		}
	}
	s.gaps = append(s.gaps, gap)
}
