package placement

import (
	"context"
	"net/http"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"recs/internal/cluster"
	"recs/internal/events/event"
	"recs/internal/lists/catalog"
	"recs/internal/storage"
)

// stored is a catalogue whose version is its number of products.
type stored struct {
	products map[string]catalog.Product
	// reading is how long a read takes.
	reading time.Duration
	err     error
	reads   int
}

func (s *stored) Version(context.Context) (storage.CatalogVersion, error) {
	var version storage.CatalogVersion
	version.Target.Count = int64(len(s.products))
	return version, s.err
}

func (s *stored) Read(context.Context, storage.ProductRequest) (map[string]catalog.Product, error) {
	s.reads++
	time.Sleep(s.reading)
	return s.products, nil
}

func (s *stored) copy() *Catalog {
	return &Catalog{locate: func(context.Context) (storedCatalog, error) { return s, nil }}
}

func mugs() *stored {
	return &stored{products: map[string]catalog.Product{"MUG": {Category: "mugs", Seller: "north"}}}
}

func TestACatalogueIsReadOnlyOnceItHasChangedAndHadItsRest(t *testing.T) {
	restAfter := map[time.Duration]time.Duration{time.Second: 20 * time.Second, time.Minute: longestRest}
	for reading, rest := range restAfter {
		synctest.Test(t, func(t *testing.T) {
			s := mugs()
			s.reading = reading
			c := s.copy()
			readsAfter := func(wait time.Duration) int {
				time.Sleep(wait)
				require.NoError(t, c.Refresh(t.Context()))
				return s.reads
			}
			require.Equal(t, 1, readsAfter(0))
			s.products["TEA"] = catalog.Product{}
			assert.Equal(t, 1, readsAfter(rest-time.Second))
			assert.Equal(t, 2, readsAfter(time.Second))
			assert.Equal(t, 2, readsAfter(time.Hour))
		})
	}
}

func TestTheCopyStandsWhileAShopsIndexIsGone(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := mugs()
		c := s.copy()
		require.NoError(t, c.Refresh(t.Context()))

		s.err = &cluster.Error{Status: http.StatusNotFound}
		require.NoError(t, c.Refresh(t.Context()))
		category, shop := c.Place("MUG")
		assert.Equal(t, "mugs", category)
		assert.Equal(t, "north", shop)

		s.err = &cluster.Error{Status: http.StatusServiceUnavailable}
		assert.ErrorIs(t, c.Refresh(t.Context()), s.err)
	})
}

// events all match every query.
type events struct {
	all        []event.Event
	unwritable []storage.PartitionIndex
	editedBy   []cluster.Query
}

func (e *events) Refresh(context.Context) error { return nil }

func (e *events) Count(context.Context, cluster.Query) (int64, error) { return int64(len(e.all)), nil }

func (e *events) Unwritable(context.Context) ([]storage.PartitionIndex, error) {
	return e.unwritable, nil
}

func (e *events) Edit(_ context.Context, query cluster.Query, edit func(*event.Event) bool) (int64, error) {
	e.editedBy = append(e.editedBy, query)
	for i := range e.all {
		edit(&e.all[i])
	}
	return int64(len(e.all)), nil
}

func TestBackfillFillsGapsAndLeavesBlockedIndicesAlone(t *testing.T) {
	unplaced := &events{
		all:        []event.Event{{ProductID: "MUG", Category: "its own"}},
		unwritable: []storage.PartitionIndex{{Name: "march", Blocked: true}},
	}
	c := mugs().copy()
	filled, err := c.backfill(t.Context(), unplaced)
	require.NoError(t, err)
	assert.EqualValues(t, 1, filled)
	assert.Equal(t, []event.Event{{ProductID: "MUG", Category: "its own", Shop: "north"}}, unplaced.all)
	want := cluster.All(c.fillable([]string{"MUG"}), storage.Outside(unplaced.unwritable))
	assert.Equal(t, []cluster.Query{want}, unplaced.editedBy)
}

func TestBackfillReadsNoCatalogueForNoEvents(t *testing.T) {
	s := mugs()
	_, err := s.copy().backfill(t.Context(), &events{})
	require.NoError(t, err)
	assert.Zero(t, s.reads)
}

func TestAnEventIsNotRewrittenForWhatTheCatalogueLacksToo(t *testing.T) {
	c := &Catalog{products: map[string]catalog.Product{"MUG": {Category: "mugs"}, "TEA": {Seller: "north"}}}
	want := cluster.Any(
		cluster.All(lacking(storage.EventCategory), cluster.Terms(storage.EventProduct, []string{"MUG"})),
		cluster.All(lacking(storage.EventShop), cluster.Terms(storage.EventProduct, []string{"TEA"})),
	)
	assert.Equal(t, want, c.fillable([]string{"MUG", "TEA", "POT"}))
}
