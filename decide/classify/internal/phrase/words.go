package phrase

import (
	"math/bits"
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

// token is a word of a text.
type token struct {
	key      uint64 // the same for each spelling of the word
	end      int    // 0 if the text has no more words
	isNumber bool
	isFirst  bool // of a sentence
}

// nextWord reads the first word at or after text[i].
func nextWord(text string, i int) (t token) {
	for ; i < len(text); i++ {
		switch kind := kinds[text[i]]; {
		case kind&(lower|upper|digit) != 0:
			t.key, t.end, t.isNumber = asciiWord(text, i)
			if !strings.HasPrefix(text[t.end:], "://") {
				return t
			}
			i = urlEnd(text, t.end) - 1
		case kind == wide:
			r, size := utf8.DecodeRuneInString(text[i:])
			if r != '。' {
				return token{key: 1<<63 | uint64(r), end: i + size, isFirst: t.isFirst}
			}
			t.isFirst, i = true, i+size-1
		case text[i] == '\n', kind == stop && i+1 < len(text) && text[i+1] == ' ':
			t.isFirst = true
		}
	}
	return token{}
}

// asciiWord reads the word that starts at text[start]. Capitals start new words,
// as in "TPMExceeded", but not after a digit: an id must stay one unknown word.
func asciiWord(text string, start int) (key uint64, end int, isNumber bool) {
	var seen uint8
	for end = start; end < len(text); end++ {
		kind := kinds[text[end]]
		if kind != lower {
			if kind&(upper|digit) == 0 || kind == upper && seen&digit == 0 && end > start && startsWord(text, end) {
				break
			}
		}
		seen |= kind
		key = bits.RotateLeft64(key, 7) ^ uint64(text[end]|0x20)
	}
	if end-start > 3 && text[end-1]|0x20 == 's' {
		key = bits.RotateLeft64(key^'s', -7)
	}
	return key, end, seen == digit
}

func startsWord(text string, capital int) bool {
	return kinds[text[capital-1]] == lower || capital+1 < len(text) && kinds[text[capital+1]] == lower
}

// urlEnd finds where a URL ends or its fragment starts. A link to a page on rate
// limits or billing proves nothing, but a fragment names the very error.
func urlEnd(text string, i int) int {
	for i < len(text) && text[i] > '#' && text[i] < utf8.RuneSelf && text[i] != '\'' && text[i] != ')' {
		i++
	}
	return i
}
