// Package tally counts by key in bounded memory, however many keys there are.
package tally

import (
	"cmp"
	"maps"
	"slices"
)

// maxKeys is how many keys a Tally holds.
const maxKeys = 10_000

// Tally counts each key exactly while there are at most 10,000. Past that it
// forgets the rarer half, so a count may fall short, though hardly a frequent key's.
// The zero value is ready to use.
type Tally[K comparable, V any] struct {
	Lossy   bool // some keys were forgotten
	entries map[K]*Entry[K, V]
	added   int64
}

// Entry is a key, its count, and whatever else the caller keeps about it.
type Entry[K comparable, V any] struct {
	Key   K
	Count int64
	Value V
	order int64 // of first sight, to break ties
}

// Add counts key once more and returns its entry. Keep its strings short to bound the memory.
func (t *Tally[K, V]) Add(key K) *Entry[K, V] {
	e := t.entries[key]
	if e == nil {
		if t.entries == nil {
			t.entries = map[K]*Entry[K, V]{}
		}
		if len(t.entries) == maxKeys {
			t.forget()
		}
		t.added++
		e = &Entry[K, V]{Key: key, order: t.added}
		t.entries[key] = e
	}
	e.Count++
	return e
}

// forget drops the keys whose count is at most the median.
func (t *Tally[K, V]) forget() {
	counts := make([]int64, 0, len(t.entries))
	for _, e := range t.entries {
		counts = append(counts, e.Count)
	}
	slices.Sort(counts)
	maps.DeleteFunc(t.entries, func(_ K, e *Entry[K, V]) bool { return e.Count <= counts[len(counts)/2] })
	t.Lossy = true
}

// Sorted returns the entries, the most frequent first.
func (t *Tally[K, V]) Sorted() []*Entry[K, V] {
	return slices.SortedFunc(maps.Values(t.entries), func(a, b *Entry[K, V]) int {
		return cmp.Or(cmp.Compare(b.Count, a.Count), cmp.Compare(a.order, b.order))
	})
}
