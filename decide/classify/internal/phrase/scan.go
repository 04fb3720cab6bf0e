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
	End      int  // the offset after its last word
	NumberAt int  // the offset of the last whole number up to End, or -1
	Loose    bool // a gap in it passed over more than five words

	node nodeID
}

// partial is a match that has begun.
type partial struct {
	node     nodeID
	loose    bool
	position int // of its last word
}

// Scanner finds an index's patterns. It keeps its memory from one text to the
// next, so it is not safe for concurrent use.
type Scanner struct {
	index    *Index
	words    tokenizer
	position int
	adjacent []partial // these need the very next word
	gaps     []partial // these wait until the sentence ends; each node is here at most once
	reached  []partial
}

// NewScanner returns a scanner for the patterns of x.
func NewScanner(x *Index) *Scanner { return &Scanner{index: x} }

// Scan calls found for each match that ends in text, until found returns false.
// A match may begin in label, which is read as if it stood before text. Scan
// reports whether it reached the end. found must not use the scanner.
func (s *Scanner) Scan(label, text string, found func(Match) bool) bool {
	s.position, s.adjacent, s.gaps = 0, s.adjacent[:0], s.gaps[:0]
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
			s.adjacent, s.gaps = s.adjacent[:0], s.gaps[:0]
		}
		w := x.words[string(t.key())]
		if w != nil && w.isFiller {
			continue
		}
		if t.followsSpace {
			s.position += wordWidth
		} else if t.seen == wide {
			s.position += characterWidth
		}
		s.reached = s.reached[:0]
		if w != nil {
			s.advance(w)
		}
		if t.seen == digit {
			numberAt = t.start
			s.advance(x.number)
		}
		s.adjacent, s.reached = s.reached, s.adjacent
		for _, p := range s.adjacent {
			n := &x.nodes[p.node]
			if n.gap != root {
				s.openGap(partial{n.gap, p.loose, s.position})
			}
			for i := n.firstEnding; i != 0; i = x.endings[i].next {
				if !found(Match{int(x.endings[i].pattern), t.end, numberAt, p.loose, p.node}) {
					return false
				}
			}
		}
	}
	return true
}

// advance adds to s.reached the partial matches that w begins or extends.
func (s *Scanner) advance(w *word) {
	for _, p := range s.adjacent {
		if next := s.index.follow(p.node, w); next != root {
			s.reached = append(s.reached, partial{node: next, loose: p.loose})
		}
	}
	for _, p := range s.gaps {
		if next := s.index.follow(p.node, w); next != root {
			s.reached = append(s.reached, partial{node: next, loose: p.loose || s.position-p.position > closeGap})
		}
	}
	if w.start != root {
		s.reached = append(s.reached, partial{node: w.start})
	}
}

// openGap keeps the latest start of each gap, so the work for a word does not grow with the text.
func (s *Scanner) openGap(gap partial) {
	for i := range s.gaps {
		if s.gaps[i].node == gap.node {
			s.gaps[i] = gap
			return
		}
	}
	s.gaps = append(s.gaps, gap)
}
