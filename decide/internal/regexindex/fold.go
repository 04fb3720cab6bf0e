package regexindex

import (
	"unicode"
	"unicode/utf8"
)

// alphabetSize is the number of symbols in folded text. The automaton's table has a column for each
// symbol and one more, rounded up to a power of two. So 63 takes a quarter of the memory that bytes would.
const alphabetSize = 63

// asciiSymbols holds the symbol of each ASCII character.
var asciiSymbols = func() (symbols [utf8.RuneSelf]byte) {
	for c := range symbols {
		symbols[c] = byte(unicode.ToUpper(rune(c)) % alphabetSize)
	}
	return symbols
}()

// appendFolded adds one symbol for each ASCII character of text, and two for each other one.
//
// Characters that (?i) takes as equal get the same symbols. So do some others, which costs
// only a needless search. A byte that is not UTF-8 counts as U+FFFD, as it does in package regexp.
func appendFolded(symbols []byte, text string) []byte {
	for _, r := range text {
		if r >= utf8.RuneSelf {
			r = foldCase(r)
		}
		if r < utf8.RuneSelf {
			symbols = append(symbols, asciiSymbols[r])
		} else {
			symbols = append(symbols, byte(r%alphabetSize), byte(r/alphabetSize%alphabetSize))
		}
	}
	return symbols
}

func fold(runes ...rune) string { return string(appendFolded(nil, string(runes))) }

// foldCase returns the lowest of the characters that equal r but for letter case. For the Kelvin sign that is K.
func foldCase(r rune) rune {
	// Chinese and Japanese have no letter case, and looking each character up would triple their cost.
	const firstCaseless, lastCaseless = 0x2E00, 0xA63F
	if firstCaseless <= r && r <= lastCaseless {
		return r
	}
	lowest := r
	for other := unicode.SimpleFold(r); other != r; other = unicode.SimpleFold(other) {
		lowest = min(lowest, other)
	}
	return lowest
}
