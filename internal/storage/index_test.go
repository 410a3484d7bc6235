package storage_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"recs/internal/cluster"
	"recs/internal/events/event"
	"recs/internal/storage"
	"recs/internal/storage/install"
	"recs/internal/testkit"
)

func TestTheLatestTimeIsFoundHoweverLongBeforeTheEndItIs(t *testing.T) {
	ctx := t.Context()
	shop := testkit.Scratch(t, testkit.URL(t)).Shop()
	_, err := install.Ensure(ctx, shop, storage.Layout{})
	require.NoError(t, err)
	noon := time.Date(2026, time.June, 10, 12, 0, 0, 0, time.UTC)
	inMay := noon.AddDate(0, -1, 0)
	morning := noon.Add(-3 * time.Hour)
	latest := func(query cluster.Query, end time.Time) int64 {
		millis, err := shop.Events.LatestTime(ctx, query, end)
		require.NoError(t, err)
		return millis
	}
	var all cluster.Query
	assert.Zero(t, latest(all, noon))

	writer := shop.Events.NewWriter(ctx, storage.Outcomes{})
	defer writer.Close()
	for at, eventType := range map[time.Time]string{inMay: event.View, morning: event.Cart, noon: event.Cart} {
		var e event.Event
		e.Reset()
		e.Type = eventType
		e.Time = at.UnixMilli()
		e.Location = event.Location{ID: at.String(), Partition: event.PartitionOf(e.Time)}
		require.NoError(t, writer.Put(&e, 0))
	}
	require.NoError(t, writer.Flush())
	require.NoError(t, shop.Events.Refresh(ctx))

	assert.Equal(t, noon.UnixMilli(), latest(all, noon.Add(time.Hour)))
	assert.Equal(t, morning.UnixMilli(), latest(all, noon), "the end itself is left out")
	assert.Equal(t, noon.UnixMilli(), latest(all, noon.AddDate(1, 0, 0)))
	assert.Equal(t, inMay.UnixMilli(), latest(storage.Views(), noon), "the last day has only carts")
	assert.Zero(t, latest(all, inMay))
}
