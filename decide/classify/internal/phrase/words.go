package phrase

import (
	"strings"
	"unicode/utf8"
)

// A byte's kind. All other ASCII bytes separate words.
const (
	lower = 1 << iota
	upper
	digit
	wide // part of a character beyond ASCII
	stop // ends a sentence, if a space follows
)

var kinds = func() (table [256]uint8) {
	for c := range table {
		switch {
		case c >= 'a' && c <= 'z':
			table[c] = lower
		case c >= 'A' && c <= 'Z':
			table[c] = upper
		case c >= '0' && c <= '9':
			table[c] = digit
		case c >= utf8.RuneSelf:
			table[c] = wide
		case c == '.' || c == '!' || c == '?':
			table[c] = stop
		}
	}
	return table
}()

// tokenizer reads the words of a text in turn.
type tokenizer struct {
	text string

	// These describe the word last read.
	start, end     int
	key            wordKey
	seen           uint8 // the kinds of its bytes
	startsSentence bool
	width          int // how far it stands from the word before
}

func (t *tokenizer) reset(text string) { t.text, t.end = text, 0 }

// next reads a word, and reports false if there is none left.
func (t *tokenizer) next() bool {
	text := t.text
	t.startsSentence, t.width = false, 0
	for i := t.end; i < len(text); i++ {
		switch kind := kinds[text[i]]; {
		case text[i] == ' ':
			t.width = wordWidth
		case kind&(lower|upper|digit) != 0:
			t.readASCII(i)
			if !strings.HasPrefix(text[t.end:], "://") {
				return true
			}
			i = urlEnd(text, t.end) - 1
		case kind == wide:
			r, size := utf8.DecodeRuneInString(text[i:])
			switch r {
			case '。', '！', '？':
				t.startsSentence = true
			case '‘', '’', '“', '”', '\u00a0':
			default:
				t.start, t.end, t.seen, t.key = i, i+size, wide, characterKey(r)
				t.width = max(t.width, characterWidth)
				return true
			}
			i += size - 1
		case text[i] == '\n', kind == stop && strings.HasPrefix(text[i+1:], " "):
			t.startsSentence = true
		}
	}
	return false
}

// readASCII reads the word that starts at an offset. Capitals start new words,
// as in "TPMExceeded", but not after a digit: an id must stay one unknown word.
func (t *tokenizer) readASCII(start int) {
	text, end := t.text, start+1
	seen, key := kinds[text[start]], wordKey(0).with(text[start])
	for ; end < len(text); end++ {
		c := text[end]
		if c >= 'a' && c <= 'z' {
			seen |= lower
			key = key.with(c)
			continue
		}
		kind := kinds[c]
		continuesWord := kind == digit || (kind == upper && (seen&digit != 0 || !startsWord(text, end)))
		if !continuesWord {
			break
		}
		seen |= kind
		key = key.with(c)
	}
	t.start, t.end, t.seen, t.key = start, end, seen, key
	switch {
	case end-start > longestKeyed:
		t.key = noKey
	case hasFinalS(text[start:end]):
		t.key = key.withoutLast()
	case end < len(text) && (text[end] == '\'' || text[end] == "’"[0]):
		t.readContraction()
	}
}

func startsWord(text string, capital int) bool {
	return kinds[text[capital-1]] == lower || (capital+1 < len(text) && kinds[text[capital+1]] == lower)
}

// readContraction notes the "n't" of "isn't", which makes the whole word mean "not".
// The endings of "you've" and "model's" are words of their own.
func (t *tokenizer) readContraction() {
	for _, ending := range [...]string{"n't", "n’t"} {
		if strings.HasPrefix(t.text[t.end-1:], ending) {
			t.end += len(ending) - 1
			t.key = keyOf("not")
			return
		}
	}
}

// urlEnd finds where a URL ends or its fragment starts. A link to a page on rate
// limits or billing proves nothing, but a fragment names the very error.
func urlEnd(text string, i int) int {
	for i < len(text) && text[i] > '#' && text[i] < utf8.RuneSelf && text[i] != '\'' && text[i] != ')' {
		i++
	}
	return i
}
