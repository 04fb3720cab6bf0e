// Package recent remembers the latest entries of an endless series, in bounded memory.
package recent

// Capacity is how many entries a Map is sure to remember. It holds at most twice as many.
const Capacity = 50_000

// Map is a map that forgets its oldest entries. The zero value is ready to use.
type Map[K comparable, V any] struct {
	newer, older map[K]V
}

// Set adds or replaces an entry.
func (m *Map[K, V]) Set(key K, value V) {
	if m.newer == nil || len(m.newer) == Capacity {
		m.older, m.newer = m.newer, map[K]V{}
	}
	m.newer[key] = value
}

// Get returns the value of key, if it is still remembered.
func (m *Map[K, V]) Get(key K) (V, bool) {
	value, ok := m.newer[key]
	if !ok {
		value, ok = m.older[key]
	}
	return value, ok
}
