package memo

import (
	"strconv"
	"strings"
	"testing"
)

func TestOnlyABoundedNumberOfShortKeysIsRemembered(t *testing.T) {
	computed := 0
	length := New(func(key string) int {
		computed++
		return len(key)
	})
	expect := func(key string, wantComputed int) {
		t.Helper()
		computed = 0
		if got := length(key); got != len(key) || computed != wantComputed {
			t.Errorf("%.10q: got %d, computed %d times", key, got, computed)
		}
	}
	long := strings.Repeat("a", maxKeyBytes+1)
	expect("short", 1)
	expect("short", 0)
	expect(long, 1)
	expect(long, 1)
	for i := range maxEntries {
		expect(strconv.Itoa(i), 1)
	}
	expect("short", 1)
}
