// Package hashset holds millions of hashes in about ten bytes each, where a map takes thirty and is slower.
package hashset

import "math"

// Set is empty at first. Its hashes must look random in their upper 40 bits.
type Set struct {
	// shards are chosen by a hash's top byte. They grow one at a time, so growing never doubles the memory.
	shards [256]shard
}

// Add reports whether a hash is new. It ignores the lowest bit.
func (s *Set) Add(hash uint64) bool {
	_, isNew := s.Take(hash|1, math.MaxUint64)
	return isNew
}

// Take gives the slot that agrees with a hash in the bits of a mask, and adds the hash if there is none.
// The hash must not be 0. A set must always be given the same mask, and that must keep the upper 40 bits.
func (s *Set) Take(hash, mask uint64) (slot *uint64, isNew bool) {
	return s.shards[hash>>56].take(hash, mask)
}

// Len is the number of hashes.
func (s *Set) Len() int {
	count := 0
	for i := range s.shards {
		count += s.shards[i].used
	}
	return count
}

// shard is a table with open addressing, in which 0 marks a free slot.
type shard struct {
	slots []uint64
	used  int
}

func (s *shard) take(hash, mask uint64) (slot *uint64, isNew bool) {
	// It grows by half when four slots in five are used.
	if 5*s.used >= 4*len(s.slots) {
		s.grow(mask)
	}
	slot = s.slotOf(hash, mask)
	if *slot != 0 {
		return slot, false
	}
	*slot = hash
	s.used++
	return slot, true
}

func (s *shard) grow(mask uint64) {
	const leastSlots = 16
	old := s.slots
	s.slots = make([]uint64, max(leastSlots, len(old)*3/2))
	for _, hash := range old {
		if hash != 0 {
			*s.slotOf(hash, mask) = hash
		}
	}
}

// slotOf is the slot that holds a hash, or else the free one where it belongs.
func (s *shard) slotOf(hash, mask uint64) *uint64 {
	slots := s.slots
	// Taking 32 of the hash's bits as a fraction of the length is quicker than a remainder.
	fraction := uint64(uint32(hash >> 24))
	place := int(fraction * uint64(len(slots)) >> 32)
	for slots[place] != 0 && (slots[place]^hash)&mask != 0 {
		place++
		if place == len(slots) {
			place = 0
		}
	}
	return &slots[place]
}
