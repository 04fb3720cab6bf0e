package phrase

import "math/bits"

// table is a hash table of a fixed size, for keys other than 0. Every word of every
// error is looked up in one, which with a map took a fifth of the classifier's time.
type table[V any] struct {
	slots []slot[V]
	count int32
}

type slot[V any] struct {
	key   uint64
	value V
}

func newTable[V any](size int) table[V] { return table[V]{slots: make([]slot[V], size)} }

// slot returns where key is, or else the free slot where it would go.
func (t *table[V]) slot(key uint64) *slot[V] {
	const spread = 0x9e3779b97f4a7c15 // Fibonacci hashing
	i, _ := bits.Mul64(key*spread, uint64(len(t.slots)))
	for t.slots[i].key != key && t.slots[i].key != 0 {
		if i++; i == uint64(len(t.slots)) {
			i = 0
		}
	}
	return &t.slots[i]
}

// add returns the value of key, which is zero if the key is new.
func (t *table[V]) add(key uint64) *V {
	s := t.slot(key)
	if s.key == 0 {
		if t.count++; int(t.count) > len(t.slots)*3/4 {
			panic("phrase: too many words or phrases; enlarge the tables in NewIndex")
		}
		s.key = key
	}
	return &s.value
}
