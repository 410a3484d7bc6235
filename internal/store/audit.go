package store

import (
	"context"
	"fmt"

	"github.com/rs/zerolog"

	"recs/internal/cluster"
)

const (
	// lateness is how far back to look first for documents that became searchable after their stamp was passed.
	lateness = 60_000
	// auditRounds bounds the chase of a source that keeps changing.
	auditRounds = 5
)

// Audit keeps documents derived from a stamped source true to it. Each derived document holds
// the totals of its sources, so a late, overwritten or deleted one shows in the grand totals.
type Audit struct {
	Source string
	Query  cluster.Query
	// Derived reads the totals that the derived documents account for.
	Derived func(context.Context) (cluster.Totals, error)
	// Regroup rebuilds the groups that have a document stamped in [from, below), and returns
	// the stamp below which it read. With from 0 it also deletes groups that have no documents.
	Regroup func(ctx context.Context, from, below int64) (covered int64, err error)
}

// Run brings the derived documents up to date. They were so for stamps below mark, which is 0
// to rebuild everything. It returns the next mark. If the source is being overwritten so
// steadily that no check is conclusive, Run returns with what it has; the next run checks again.
func (a Audit) Run(ctx context.Context, s Store, mark int64) (covered int64, err error) {
	source, newest, err := a.read(ctx, s, 0)
	if err != nil {
		return 0, err
	}
	var lastGap cluster.Totals
	from, covered, lookedBack, rebuilds := mark, mark, mark == 0, 0
	for range auditRounds {
		if from <= newest {
			if covered, err = a.Regroup(ctx, from, max(newest+1, covered)); err != nil {
				return 0, err
			}
		}
		derived, err := a.Derived(ctx)
		if err != nil || derived.Equal(source) {
			return covered, err
		}
		before := source
		if source, newest, err = a.read(ctx, s, 0); err != nil {
			return 0, err
		}
		settled, _, err := a.read(ctx, s, covered)
		if err != nil || derived.Equal(settled) {
			return covered, err
		}
		gap := cluster.Totals{Count: settled.Count - derived.Count, Checksum: settled.Checksum - derived.Checksum}
		// Writes in flight leave a different gap each time; a fault leaves the same one.
		stands := source.Equal(before) || gap == lastGap
		lastGap = gap
		if from == 0 && stands {
			rebuilds++
		}
		switch {
		case gap.Count >= 0 && !lookedBack:
			from, lookedBack = max(min(mark, covered)-lateness, 1), true
		case !stands:
			from = covered
		case rebuilds > 1:
			return 0, fmt.Errorf("%s has %d documents, but a full rebuild accounts for %d, or for other versions of them; is another program writing to recs's own indices?", a.Source, settled.Count, derived.Count)
		default:
			zerolog.Ctx(ctx).Debug().Str("source", a.Source).Msg("documents were deleted or came late; regrouping all")
			from = 0
		}
	}
	return covered, nil
}

func (a Audit) read(ctx context.Context, s Store, below int64) (cluster.Totals, int64, error) {
	if err := s.Refresh(ctx, a.Source); err != nil {
		return cluster.Totals{}, 0, err
	}
	return s.Totals(ctx, a.Source, cluster.All(a.Query, cluster.Between(cluster.StampField, 0, below)))
}

// Accounted reads the totals that an index of derived documents holds: counts in countField, and checksums.
func (s Store) Accounted(ctx context.Context, index, countField string) (cluster.Totals, error) {
	result, err := s.Aggregate(ctx, index, cluster.Query{}, cluster.Aggs{"count": cluster.Sum(countField), "checksum": cluster.Sum("checksum")})
	return cluster.Totals{Count: result.Agg("count.value").Int(), Checksum: result.Agg("checksum.value").Float()}, err
}

// Fingerprint changes with every write to the indices behind a name, and when they are replaced.
type Fingerprint struct {
	cluster.Totals
	Indices string `json:"indices"`
}

// Equal reports whether nothing changed.
func (f Fingerprint) Equal(other Fingerprint) bool {
	return f.Indices == other.Indices && f.Totals.Equal(other.Totals)
}

// Fingerprint covers the matches of a query, as of the last refresh.
func (s Store) Fingerprint(ctx context.Context, name string, query cluster.Query) (fingerprint Fingerprint, err error) {
	indices, err := s.Indices(ctx, name)
	if err != nil || len(indices) == 0 {
		return fingerprint, err
	}
	for _, index := range indices {
		fingerprint.Indices += index.Settings.Get("uuid").Str
	}
	fingerprint.Totals, _, err = s.Totals(ctx, name, query)
	return fingerprint, err
}
