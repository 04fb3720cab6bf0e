package tally

import "testing"

func TestFrequentKeysOutlastRareOnes(t *testing.T) {
	var tally Tally[int, struct{}]
	for i := range 10 * maxKeys {
		tally.Add(i)
		if i%100 == 0 {
			tally.Add(-1)
		}
		if i == maxKeys-2 && tally.Lossy {
			t.Fatal("lossy within the limit")
		}
	}
	entries := tally.Sorted()
	if !tally.Lossy || len(entries) > maxKeys || entries[0].Key != -1 || entries[0].Count != maxKeys/10 {
		t.Errorf("%d entries, lossy %t, first %+v", len(entries), tally.Lossy, entries[0])
	}
}
