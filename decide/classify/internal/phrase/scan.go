package phrase

import "slices"

// Found receives a phrase and the offset of its end, and reports whether to go on.
type Found func(p *Phrase, end int) bool

// maxOpen bounds the phrases that are under way at once, and so the work per word.
const maxOpen = 24

// scanner holds the phrases that the words so far have begun.
type scanner struct {
	index *Index
	// open[:gaps] wait until the sentence ends; open[gaps:count] need the very next word.
	open        [maxOpen]*Phrase
	gaps, count int
}

// Scan reports each phrase that ends in text. Phrases may begin in label, which
// is read as if it stood before text. Scan reports false if found stopped it.
func (x *Index) Scan(label, text string, found Found) bool {
	s := scanner{index: x}
	if label != "" {
		s.scan(label, func(*Phrase, int) bool { return true })
	}
	return s.scan(text, found)
}

func (s *scanner) scan(text string, found Found) bool {
	var buffer [maxOpen]*Phrase
	for t := nextWord(text, 0); t.end > 0; t = nextWord(text, t.end) {
		if t.isFirst {
			s.gaps, s.count = 0, 0
		}
		w := *s.index.words.slot(t.key)
		if w == nil && !t.isNumber {
			s.count = s.gaps
			continue
		}
		if w != nil && w.isFiller {
			continue
		}
		reached := buffer[:0]
		if w != nil {
			reached = s.step(w, reached)
		}
		if t.isNumber {
			reached = s.step(s.index.number, reached)
		}
		s.keep(reached)
		for _, p := range reached {
			if p.Tags != nil && !found(p, t.end) {
				return false
			}
		}
	}
	return true
}

// step appends the phrases that w begins or extends.
func (s *scanner) step(w *word, reached []*Phrase) []*Phrase {
	for _, p := range s.open[:s.count] {
		if next := s.index.follow(p, w); next != nil {
			reached = append(reached, next)
		}
	}
	if w.alone != nil {
		reached = append(reached, w.alone)
	}
	return reached
}

// keep replaces the phrases that needed this word with those that it reached.
func (s *scanner) keep(reached []*Phrase) {
	for _, p := range reached {
		if p.gap != nil && s.gaps < maxOpen*2/3 && !slices.Contains(s.open[:s.gaps], p.gap) {
			s.open[s.gaps] = p.gap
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
