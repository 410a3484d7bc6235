package orderfile

// turns counts how often each hash has been met. Nearly all are met once, and
// those cost ten bytes each, where a map of ten million lines would take 300 MB.
type turns struct {
	// The shards grow one at a time, so growing never doubles the memory.
	shards [256]struct {
		slots []uint64
		used  int
	}
	repeats map[uint64]int
}

// next is 1 the first time that a hash is met, then 2, and so on.
func (t *turns) next(hash uint64) int {
	hash |= 1
	shard := &t.shards[hash>>56]
	if 5*shard.used >= 4*len(shard.slots) {
		old := shard.slots
		shard.slots = make([]uint64, max(16, len(old)*3/2))
		for _, known := range old {
			if known != 0 {
				*slotOf(shard.slots, known) = known
			}
		}
	}
	slot := slotOf(shard.slots, hash)
	if *slot == 0 {
		*slot = hash
		shard.used++
		return 1
	}
	if t.repeats == nil {
		t.repeats = make(map[uint64]int)
	}
	t.repeats[hash]++
	return t.repeats[hash] + 1
}

func slotOf(slots []uint64, hash uint64) *uint64 {
	place := int(uint64(uint32(hash>>8)) * uint64(len(slots)) >> 32)
	for slots[place] != 0 && slots[place] != hash {
		if place++; place == len(slots) {
			place = 0
		}
	}
	return &slots[place]
}
