package rollup

import (
	"maps"
	"slices"

	"recs/internal/cluster"
	"recs/internal/storage"
)

// bounds are what the leaders of a period's parts tell of the counts in the whole.
type bounds struct {
	// least adds up each value's counts in the parts that list it, and listedCutoffs those parts' cutoffs.
	least, listedCutoffs map[string]int64
	// cutoffs is the most that a value which no part lists is counted.
	cutoffs int64
	total   int64
}

func newBounds() *bounds {
	return &bounds{least: make(map[string]int64), listedCutoffs: make(map[string]int64)}
}

func (b *bounds) add(part storage.Leaders) {
	b.total += part.Total
	b.cutoffs += part.Cutoff
	for _, tally := range part.Tallies {
		b.least[tally.Key] += tally.Count
		b.listedCutoffs[tally.Key] += part.Cutoff
	}
}

// contenders are the listed values that may be among the first so many. areAll says that no other value can be.
func (b *bounds) contenders(limit int) (keys []string, areAll bool) {
	var lastPlace int64
	if counts := slices.Sorted(maps.Values(b.least)); len(counts) >= limit {
		lastPlace = counts[len(counts)-limit]
	}
	for key, least := range b.least {
		most := least + b.cutoffs - b.listedCutoffs[key]
		if most >= lastPlace {
			keys = append(keys, key)
		}
	}
	slices.Sort(keys)
	return keys, b.cutoffs == 0 || b.cutoffs < lastPlace
}

// tallies have only counts. Those are exact if each part that leaves values out lists all the keys.
func (b *bounds) tallies(keys []string) (byKey map[string]storage.Tally, areExact bool) {
	byKey = make(map[string]storage.Tally, len(keys))
	for _, key := range keys {
		if b.listedCutoffs[key] != b.cutoffs {
			return nil, false
		}
		byKey[key] = storage.Tally{Key: key, Count: b.least[key]}
	}
	return byKey, true
}

// values counts them as far as the cluster would, if the parts tell that.
func (b *bounds) values() (count cluster.ValueCount, isKnown bool) {
	if len(b.least) >= cluster.MaxCountedValues {
		return cluster.ValueCount{Count: cluster.MaxCountedValues, AtLeast: true}, true
	}
	return cluster.ValueCount{Count: len(b.least)}, b.cutoffs == 0
}
