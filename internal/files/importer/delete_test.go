package importer

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"recs/internal/base/period"
	"recs/internal/storage"
)

func TestAnEmptySelectionReachesNothing(t *testing.T) {
	shop := storage.NewShop(nil, "recs")
	assert.Empty(t, Selection{}.targets(shop, new(Tally)))
	assert.Empty(t, Selection{Kind: Orders}.targets(shop, new(Tally)))
	assert.Len(t, Selection{Import: "one", Kind: Orders}.targets(shop, new(Tally)), 1)
}

func TestAnImportIsMarkedDeletedOnlyWhenAllOfItIs(t *testing.T) {
	someSpan := period.Period{Since: time.UnixMilli(1)}
	for name, c := range map[string]struct {
		selection        Selection
		tally            Tally
		wantDeleted      bool
		wantWholeCatalog bool
	}{
		"all of it":    {selection: Selection{Import: "one"}, wantDeleted: true, wantWholeCatalog: true},
		"its products": {selection: Selection{Import: "one", Kind: Products}, tally: Tally{Products: 1}},
		"a span of it": {selection: Selection{Import: "one", Period: someSpan}, wantWholeCatalog: true},
		"another":      {selection: Selection{Import: "two"}, wantWholeCatalog: true},
	} {
		history := storage.Imports{Imports: []storage.Import{{ID: "one"}}, WholeCatalog: true}
		c.selection.noteIn(&history, c.tally)
		assert.Equal(t, c.wantDeleted, history.Imports[0].Deleted, name)
		assert.Equal(t, c.wantWholeCatalog, history.WholeCatalog, name)
		assert.NotZero(t, history.ChangedAt, name)
	}
}
