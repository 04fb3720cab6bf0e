// Package memo remembers the results of a pure function whose arguments repeat, such as a regular
// expression's on a header's name.
package memo

import (
	"strings"
	"sync"
)

// Callers choose the arguments, so what is remembered is bounded.
const (
	maxEntries  = 1024
	maxKeyBytes = 256
)

// New returns a function that gives what compute does. It is safe for concurrent use.
func New[V any](compute func(string) V) func(string) V {
	var mu sync.Mutex
	results := map[string]V{}
	return func(key string) V {
		if len(key) > maxKeyBytes {
			return compute(key)
		}
		mu.Lock()
		defer mu.Unlock()
		result, known := results[key]
		if known {
			return result
		}
		if len(results) == maxEntries {
			clear(results)
		}
		result = compute(key)
		results[strings.Clone(key)] = result // The copy lets go of whatever the key is a part of.
		return result
	}
}
