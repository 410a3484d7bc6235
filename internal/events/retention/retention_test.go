package retention

import (
	"context"
	"errors"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"recs/internal/base/period"
	"recs/internal/cluster"
	"recs/internal/events/event"
	"recs/internal/storage"
)

// shop is every part of a deleter.
type shop struct {
	tombstones storage.Tombstones
	partitions []string
	oldUndated int64
	// whileDeleting runs in the middle of each deletion by query, which fails if it does.
	whileDeleting func() error

	deletedBy []cluster.Query
}

func (s *shop) Update(_ context.Context, change func(*storage.Tombstones)) (storage.Tombstones, error) {
	change(&s.tombstones)
	return s.tombstones, nil
}

func (s *shop) Count(context.Context, cluster.Query) (int64, error) { return s.oldUndated, nil }

func (s *shop) Delete(_ context.Context, query cluster.Query) (int64, error) {
	s.deletedBy = append(s.deletedBy, query)
	if s.whileDeleting == nil {
		return 0, nil
	}
	return 0, s.whileDeleting()
}

func (s *shop) In(...string) cluster.Query { return cluster.Query{} }

func (s *shop) Removing(ctx context.Context, _ cluster.Query, remove func(context.Context) error) error {
	return remove(ctx)
}

func (s *shop) Partitions(context.Context) ([]string, error) { return slices.Clone(s.partitions), nil }

func (s *shop) Drop(_ context.Context, partition string) error {
	s.partitions = slices.DeleteFunc(s.partitions, func(other string) bool { return other == partition })
	return nil
}

func (s *shop) deleter() deleter {
	publish := func(_ context.Context, change func(*storage.Tombstones)) error {
		change(&s.tombstones)
		return nil
	}
	return deleter{tombstones: s, publish: publish, summariser: s, months: s, undated: s}
}

var march = time.Date(2026, 3, 1, 0, 0, 0, 0, time.UTC)

func TestOnlyPartitionsThatHaveWhollyEndedExpire(t *testing.T) {
	ahead := time.FixedZone("ahead", 2*60*60)
	for _, c := range []struct {
		before time.Time
		want   []string
	}{
		{before: time.Date(2019, 12, 31, 0, 0, 0, 0, time.UTC), want: nil},
		{before: march.Add(-time.Millisecond), want: []string{"2019"}},
		{before: time.Date(2026, 3, 1, 1, 0, 0, 0, ahead), want: []string{"2019"}},
		{before: march, want: []string{"2019", "2026.02"}},
		{before: march.AddDate(0, 0, 30), want: []string{"2019", "2026.02"}},
	} {
		all := []string{"2019", "2026.02", "2026.03", event.Undated}
		s := &shop{partitions: slices.Clone(all)}
		dropped, err := s.deleter().expire(t.Context(), c.before)
		require.NoError(t, err)
		assert.Equal(t, c.want, dropped, c.before)
		assert.Equal(t, all, slices.Concat(dropped, s.partitions))
		assert.Equal(t, c.want != nil, s.tombstones.Revision > 0, "writers are disturbed only for a deletion")
	}
}

func TestUndatedEventsExpireByTheSameMonths(t *testing.T) {
	s := &shop{oldUndated: 1}
	_, err := s.deleter().expire(t.Context(), march.AddDate(0, 0, 20))
	require.NoError(t, err)
	assert.Equal(t, []cluster.Query{storage.During(period.Period{Until: march})}, s.deletedBy)
	assert.True(t, s.tombstones.IsDeleted(march.UnixMilli()-1, 1))
	assert.False(t, s.tombstones.IsDeleted(march.UnixMilli(), 1))
}

func TestADeletionThatIsCutShortLeavesItsTombstone(t *testing.T) {
	cut := errors.New("cut short")
	s := &shop{whileDeleting: func() error { return cut }}
	_, err := s.deleter().deleteSpan(t.Context(), period.Period{Since: march})
	require.ErrorIs(t, err, cut)
	assert.True(t, s.tombstones.IsDeleted(march.UnixMilli(), 1))
}

func TestTheTombstoneCoversWhatWasReceivedDuringTheDeletion(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := &shop{whileDeleting: func() error {
			time.Sleep(time.Minute)
			return nil
		}}
		_, err := s.deleter().deleteSpan(t.Context(), period.Period{Since: march})
		require.NoError(t, err)
		assert.True(t, s.tombstones.IsDeleted(march.UnixMilli(), time.Now().Add(-time.Second).UnixMilli()))
		assert.False(t, s.tombstones.IsDeleted(march.UnixMilli(), time.Now().Add(time.Second).UnixMilli()))
		assert.Len(t, s.tombstones.Deletions, 1)
	})
}
