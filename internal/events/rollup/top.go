package rollup

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"recs/internal/cluster"
	"recs/internal/storage"
)

// restLeadersPerRow says how long a list is asked of what has no rollups.
// That is mostly a few days and has only to bound the counts, which a short list does far more quickly.
const restLeadersPerRow = 5

// Ranking is the commonest values of a table, ties by value.
type Ranking struct {
	Tallies []storage.Tally
	// Total covers the other values too.
	Total int64
	// Values is zero unless it was asked for.
	Values cluster.ValueCount
}

// Top ranks a table's values by their counts, which are all that the tallies are sure to have.
func (r *Reader) Top(ctx context.Context, table Table, scope Scope, limit int, countValues bool) (Ranking, error) {
	unaided := func() (Ranking, error) {
		return r.rollups.count(ctx, table, scope.Query, cluster.Top{Limit: limit, CountValues: countValues})
	}
	if limit > r.rollups.LeadersKept {
		return unaided()
	}
	rollups, err := r.read(ctx, table.name, scope)
	if err != nil {
		return Ranking{}, err
	}
	if len(rollups) == 0 {
		return unaided()
	}
	known := newBounds()
	for _, rollup := range rollups {
		known.add(rollup.Leaders)
	}
	wanted := cluster.Top{Limit: min(restLeadersPerRow*limit, r.rollups.LeadersKept)}
	if countValues && len(known.least) < cluster.MaxCountedValues {
		wanted.Limit = r.rollups.LeadersKept
	}
	rest, err := r.rollups.countLeaders(ctx, table, scope.without(spansOf(rollups)).Query, wanted)
	if err != nil {
		return Ranking{}, err
	}
	known.add(rest)
	contenders, areAll := known.contenders(limit)
	values, areCounted := known.values()
	if !areAll || countValues && !areCounted {
		return unaided()
	}

	tallies, areExact := known.tallies(contenders)
	if !areExact {
		tallies, err = r.complete(ctx, table, scope, rollups, contenders, nil)
	}
	ranking := Ranking{Tallies: commonest(tallies, limit), Total: known.total}
	if countValues {
		ranking.Values = values
	}
	return ranking, err
}

func commonest(tallies map[string]storage.Tally, limit int) []storage.Tally {
	sorted := slices.SortedFunc(maps.Values(tallies), func(a, b storage.Tally) int {
		return cmp.Or(cmp.Compare(b.Count, a.Count), cmp.Compare(a.Key, b.Key))
	})
	return sorted[:min(len(sorted), limit)]
}

// Tallies gives the whole tallies of those of some values that a scope has.
func (r *Reader) Tallies(
	ctx context.Context, table Table, scope Scope, keys []string,
) (map[string]storage.Tally, error) {
	rollups, err := r.read(ctx, table.name, scope)
	if err != nil {
		return nil, err
	}
	return r.complete(ctx, table, scope, rollups, keys, table.measures())
}

// complete takes the tallies from each rollup that tells of all the keys, and has the cluster count the rest.
func (r *Reader) complete(
	ctx context.Context, table Table, scope Scope, rollups []storage.Rollup, keys []string, measures cluster.Aggs,
) (map[string]storage.Tally, error) {
	wanted := make(map[string]bool, len(keys))
	for _, key := range keys {
		wanted[key] = true
	}
	var parts []storage.Tally
	var used []storage.Rollup
	for _, rollup := range rollups {
		var found []storage.Tally
		for _, tally := range rollup.Leaders.Tallies {
			if wanted[tally.Key] {
				found = append(found, tally)
			}
		}
		if len(found) == len(wanted) || rollup.Leaders.Cutoff == 0 {
			parts = append(parts, found...)
			used = append(used, rollup)
		}
	}
	rest, err := r.rollups.countKeys(ctx, table, scope.without(spansOf(used)).Query, keys, measures)
	if err != nil {
		return nil, err
	}
	tallies := make(map[string]storage.Tally, len(keys))
	for _, part := range append(parts, rest...) {
		part.Add(tallies[part.Key])
		tallies[part.Key] = part
	}
	return tallies, nil
}
