package orderfile

import "recs/internal/base/hashset"

// occurrences counts how often each hash has been met. Nearly all are met once.
type occurrences struct {
	met hashset.Set
	// repeats counts the meetings after the first.
	repeats map[uint64]int
}

// count is 1 the first time that a hash is met, then 2, and so on.
func (o *occurrences) count(hash uint64) int {
	if o.met.Add(hash) {
		return 1
	}
	if o.repeats == nil {
		o.repeats = make(map[uint64]int)
	}
	o.repeats[hash]++
	return o.repeats[hash] + 1
}
