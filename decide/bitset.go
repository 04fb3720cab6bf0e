package decide

import "math/bits"

// bitset is a set of groups, by their place in the policy.
type bitset []uint64

func newBitset(size int) bitset { return make(bitset, size/64+1) }

func (b bitset) add(i int)      { b[i/64] |= 1 << (i % 64) }
func (b bitset) has(i int) bool { return b[i/64]&(1<<(i%64)) != 0 }

func (b bitset) addAll(list []int) {
	for _, i := range list {
		b.add(i)
	}
}

// intersect removes the members that other lacks.
func (b bitset) intersect(other bitset) {
	for i := range b {
		b[i] &= other[i]
	}
}

// next returns the least member from i on, or -1.
func (b bitset) next(i int) int {
	for ; i/64 < len(b); i += 64 - i%64 {
		if rest := b[i/64] >> (i % 64); rest != 0 {
			return i + bits.TrailingZeros64(rest)
		}
	}
	return -1
}
