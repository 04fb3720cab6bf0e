package recent

import "testing"

func TestKeepsTheLatestAndForgetsTheOldest(t *testing.T) {
	var m Map[int, int]
	for i := range 3*Capacity + 7 {
		m.Set(i, -i)
		oldest := max(0, i-Capacity+1)
		if got, ok := m.Get(oldest); !ok || got != -oldest {
			t.Fatalf("after entry %d, entry %d is %d, %t", i, oldest, got, ok)
		}
	}
	if _, ok := m.Get(0); ok || len(m.newer)+len(m.older) > 2*Capacity {
		t.Errorf("%d entries are held", len(m.newer)+len(m.older))
	}
}
