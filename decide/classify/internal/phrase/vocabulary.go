package phrase

import "strings"

// wordKey is a word as a number, which is found much faster than a string. It reads the word's
// letters and digits in base 37, so two words have one key only if they differ in letter case alone.
type wordKey uint64

const (
	keyBase      = 37
	longestKeyed = 12 // 37 to this power fits in 63 bits

	// noKey is the key of a longer word, which is looked up by its text.
	noKey wordKey = 0
)

// keyDigits gives each letter and digit a value from 1 to 36.
var keyDigits = func() (table [256]uint8) {
	for i, c := range "abcdefghijklmnopqrstuvwxyz0123456789" {
		table[c] = uint8(i + 1)
		table[strings.ToUpper(string(c))[0]] = uint8(i + 1)
	}
	return table
}()

func (k wordKey) with(c byte) wordKey  { return k*keyBase + wordKey(keyDigits[c]) }
func (k wordKey) withoutLast() wordKey { return k / keyBase }

// keyOf returns the key of a word of at most longestKeyed letters and digits.
func keyOf(text string) (key wordKey) {
	for i := range len(text) {
		key = key.with(text[i])
	}
	return key
}

// characterKey is the key of a character beyond ASCII, which is a word by itself.
func characterKey(r rune) wordKey { return 1<<63 | wordKey(r) }

// hasFinalS reports whether a word ends in an s that is ignored. That of "its" or "tps" counts.
func hasFinalS(text string) bool { return len(text) > len("its") && text[len(text)-1]|0x20 == 's' }

// vocabulary holds the words that patterns use.
type vocabulary struct {
	byKey  table[*word]
	byText map[string]*word // the long words, in lower case and with no final s
}

// find returns the word that t has just read, or nil.
func (v *vocabulary) find(t *tokenizer) *word {
	if t.key != noKey {
		return v.byKey.get(uint64(t.key))
	}
	if t.seen&digit != 0 { // an id
		return nil
	}
	key, text := longKey(t)
	if key != noKey {
		return v.byKey.get(uint64(key))
	}
	return v.byText[text]
}

// put makes the word that t has just read count as w.
func (v *vocabulary) put(t *tokenizer, w *word) {
	key, text := t.key, ""
	if key == noKey {
		key, text = longKey(t)
	}
	if key == noKey {
		v.byText[text] = w
	} else {
		v.byKey.put(uint64(key), w)
	}
}

// longKey returns the normal form of a long word: its key, if it has one without its final s, or else its text.
func longKey(t *tokenizer) (wordKey, string) {
	text := t.text[t.start:t.end]
	if hasFinalS(text) {
		text = text[:len(text)-1]
	}
	if len(text) <= longestKeyed {
		return keyOf(text), ""
	}
	return noKey, strings.ToLower(text)
}
