package report

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"recs/internal/analytics/names"
	"recs/internal/base/period"
	"recs/internal/events/event"
	"recs/internal/storage"
)

func TestTheRecentWindowAllowsForFastClocksOnlyAtThePresent(t *testing.T) {
	present, err := RecentRequest{Window: "1d"}.span(testNow)
	require.NoError(t, err)
	assert.Equal(t, testNow.Add(-period.Day), present.Since)
	assert.True(t, present.Holds(testNow.Add(time.Minute)))

	past, err := RecentRequest{Window: "1d", Until: "2026-03-03"}.span(testNow)
	require.NoError(t, err)
	assert.Equal(t, midnight(time.March, 2), past.Since)
	assert.True(t, past.Holds(midnight(time.March, 3)))
	assert.False(t, past.Holds(midnight(time.March, 3).Add(time.Minute)))
}

func TestABadRecentRequestIsRefusedBeforeAnythingIsRead(t *testing.T) {
	for want, request := range map[string]RecentRequest{
		"is not a time":     {Until: "soon", Window: "1d", Limit: 1},
		"is not a length":   {Window: "long", Limit: 1},
		"the limit must be": {Window: "1d", Limit: MaxRecentLimit + 1},
	} {
		_, err := RecentlyViewed(t.Context(), nil, request)
		require.ErrorIs(t, err, ErrBadRequest, want)
		assert.ErrorContains(t, err, want)
	}
}

func TestAViewedProductSaysWhetherItIsAFavourite(t *testing.T) {
	seen := func(product string, day int) storage.StoredEvent {
		return storage.StoredEvent{Event: event.Event{ProductID: product, Time: midnight(time.June, day).UnixMilli()}}
	}
	views := []storage.StoredEvent{seen("TEA", 3), seen("MUG", 2)}
	favourites := []storage.StoredEvent{seen("MUG", 1)}
	assert.Equal(t, Recent{
		Products: []Viewed{
			{ID: "TEA", ViewedAt: midnight(time.June, 3)},
			{ID: "MUG", Name: "Mug", ViewedAt: midnight(time.June, 2), Favourite: true},
		},
		Favourites: []Viewed{{ID: "MUG", Name: "Mug", ViewedAt: midnight(time.June, 1), Favourite: true}},
	}, newRecent(views, favourites, names.Entries{"MUG": {Name: "Mug"}}))
}
