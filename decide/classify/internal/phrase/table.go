package phrase

import "math/bits"

// table maps numbers other than 0 to values, and grows as need be. Its zero value is empty.
//
// A scan looks up every word of a text, and Go's maps in its place make the whole classifier
// a fifth slower, as BenchmarkCases in its tests shows. That is about a twentieth of the server's CPU.
type table[V any] struct {
	slots []slot[V] // at most half are taken; their number is a power of two
	taken int
}

type slot[V any] struct {
	key   uint64
	value V
}

// get returns the value at a key, or the zero value.
func (t *table[V]) get(key uint64) (value V) {
	if t.taken == 0 {
		return value
	}
	return t.slotFor(key).value
}

func (t *table[V]) put(key uint64, value V) {
	if 2*(t.taken+1) > len(t.slots) {
		t.grow()
	}
	s := t.slotFor(key)
	if s.key == 0 {
		t.taken++
	}
	*s = slot[V]{key, value}
}

// slotFor returns the slot that holds a key, or else the free one that would.
func (t *table[V]) slotFor(key uint64) *slot[V] {
	const goldenRatio = 0x9E3779B97F4A7C15 // spreads the keys, as in Fibonacci hashing
	i, _ := bits.Mul64(key*goldenRatio, uint64(len(t.slots)))
	for t.slots[i].key != key && t.slots[i].key != 0 {
		i = (i + 1) & uint64(len(t.slots)-1)
	}
	return &t.slots[i]
}

func (t *table[V]) grow() {
	old := t.slots
	t.slots = make([]slot[V], max(2*len(old), 16))
	for _, s := range old {
		if s.key != 0 {
			*t.slotFor(s.key) = s
		}
	}
}
