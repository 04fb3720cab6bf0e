package phrase

import "slices"

// Found receives a tag, the phrase that has it and the offset of the phrase's end.
// It reports whether to go on.
type Found func(tag int, p Phrase, end int) bool

// maxOpen bounds the phrases that are under way at once, and so the work per word.
const maxOpen = 24

// scanner holds the phrases that the words so far have begun.
type scanner struct {
	*Index
	// open[:gaps] wait until the sentence ends; open[gaps:count] need the very next word.
	open        [maxOpen]Phrase
	gaps, count int
}

// Scan reports each phrase that ends in text. Phrases may begin in label, which
// is read as if it stood before text. Scan reports false if found stopped it.
func (x *Index) Scan(label, text string, found Found) bool {
	s := scanner{Index: x}
	if label != "" {
		s.scan(label, func(int, Phrase, int) bool { return true })
	}
	return s.scan(text, found)
}

func (s *scanner) scan(text string, found Found) bool {
	var buffer [maxOpen]Phrase
	for t := nextWord(text, 0); t.end > 0; t = nextWord(text, t.end) {
		if t.isFirst {
			s.gaps, s.count = 0, 0
		}
		w := &s.words.slot(t.key).value
		if w.isFiller {
			continue
		}
		reached := buffer[:0]
		if w.id != 0 {
			reached = s.step(w, reached)
		}
		if t.isNumber {
			reached = s.step(&s.number, reached)
		}
		if s.count = s.gaps; len(reached) == 0 {
			continue
		}
		s.keep(reached)
		for _, p := range reached {
			for i := s.nodes[p].firstTag; i != 0; i = s.tags[i].next {
				if !found(int(s.tags[i].tag), p, t.end) {
					return false
				}
			}
		}
	}
	return true
}

// step appends the phrases that w begins or extends.
func (s *scanner) step(w *word, reached []Phrase) []Phrase {
	for _, p := range s.open[:s.count] {
		if next := s.follow(p, w); next != root {
			reached = append(reached, next)
		}
	}
	if w.alone != root {
		reached = append(reached, w.alone)
	}
	return reached
}

// keep opens the phrases that a word reached, and their gaps.
func (s *scanner) keep(reached []Phrase) {
	for _, p := range reached {
		if gap := s.nodes[p].gap; gap != root && s.gaps < maxOpen*2/3 && !slices.Contains(s.open[:s.gaps], gap) {
			s.open[s.gaps] = gap
			s.gaps++
		}
	}
	s.count = s.gaps
	for _, p := range reached {
		if s.count < maxOpen {
			s.open[s.count] = p
			s.count++
		}
	}
}
