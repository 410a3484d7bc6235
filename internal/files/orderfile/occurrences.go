package orderfile

import "math"

// occurrences counts how often each hash has been met. Nearly all are met once, and
// those cost ten bytes each, where a map of ten million lines would take 300 MB.
type occurrences struct {
	// shards are chosen by a hash's top byte. They grow one at a time, so growing never doubles the memory.
	shards [256]hashSet
	// repeats counts the meetings after the first.
	repeats map[uint64]int
}

// count is 1 the first time that a hash is met, then 2, and so on.
func (o *occurrences) count(hash uint64) int {
	// A set cannot hold 0.
	hash |= 1
	if _, isNew := o.shards[hash>>56].take(hash, math.MaxUint64); isNew {
		return 1
	}
	if o.repeats == nil {
		o.repeats = make(map[uint64]int)
	}
	o.repeats[hash]++
	return o.repeats[hash] + 1
}

// hashSet is a table with open addressing, in which 0 marks a free slot.
type hashSet struct {
	slots []uint64
	used  int
}

// take gives the slot that agrees with a hash in the bits of a mask, and adds the hash if there is none.
// A set must always be given the same mask, and that must keep the bits that slotOf places a hash by.
func (s *hashSet) take(hash, mask uint64) (slot *uint64, isNew bool) {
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

func (s *hashSet) grow(mask uint64) {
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
func (s *hashSet) slotOf(hash, mask uint64) *uint64 {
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
