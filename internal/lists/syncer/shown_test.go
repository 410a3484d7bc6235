package syncer

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"recs/internal/lists/assortment"
	"recs/internal/lists/catalog"
	"recs/internal/lists/freshness"
	"recs/internal/lists/rank"
	"recs/internal/lists/rules"
	"recs/internal/lists/settings"
	"recs/internal/storage"
)

// documents gives "MUG" the partners P00, P01 and so on, as many as the choices ask for. "LONELY" has none.
func documents(choices freshness.Choices) map[string]storage.List {
	products := assortment.New()
	products.SetCatalog(map[string]catalog.Product{"MUG-RED": {ID: "MUG-RED", Parent: "MUG"}}, assortment.Partial)
	shaper := newShaper(products.Offer(assortment.Choices{}), choices)
	sales := map[string]int64{"MUG": 1, "LONELY": 1}
	var partners []rank.Entry
	for place := range shaper.depth() {
		partners = append(partners, rank.Counted(fmt.Sprintf("P%02d", place), 1))
		sales[partners[place].ID] = 2
	}
	products.SetSales(sales)

	lists := make(map[string]storage.List)
	for list := range shaper.show(map[storage.ListKind]rank.Table{storage.BoughtTogether: {"MUG": partners}}).All() {
		lists[list.Product] = list
	}
	return lists
}

func TestAListIsStoredOnceUnlessItIsShownOtherwise(t *testing.T) {
	lists := documents(freshness.Choices{Settings: settings.Defaults()})
	require.Len(t, lists, 2)
	assert.Len(t, lists["MUG"].Partners, rank.ListLength)
	assert.Nil(t, lists["MUG"].Shown)
	assert.Equal(t, lists["MUG"].Partners, lists["MUG-RED"].Partners)
}

func TestAPartnerThatARuleLeavesOutIsKeptForWhenItEnds(t *testing.T) {
	list := documents(freshness.Choices{Settings: settings.Defaults(), Rules: []rules.Rule{
		{Kind: rules.Hide, Product: "P00"},
		{Kind: rules.Hide, Product: "no partner"},
		{Kind: rules.Pin, Product: "LONELY", For: "MUG"},
	}})["MUG"]

	assert.Equal(t, "P00", list.Partners[0].ID)
	assert.Len(t, list.Partners, rank.ListLength+1)
	require.Len(t, list.Shown, rank.ListLength)
	assert.Equal(t, storage.ListEntry{Entry: rank.Entry{ID: "LONELY"}, Source: "pinned"}, list.Shown[0])
	assert.Equal(t, storage.ListEntry{Entry: rank.Counted("P01", 1)}, list.Shown[1])
}

func TestFillingGivesEveryProductTenEntriesWithTheirSources(t *testing.T) {
	chosen := settings.Defaults()
	chosen.Fill = true
	lists := documents(freshness.Choices{Settings: chosen})

	require.Len(t, lists["LONELY"].Shown, 10)
	assert.Equal(t, "best_seller", lists["LONELY"].Shown[0].Source)
	assert.False(t, storage.DigestOfList(storage.AppendList(nil, lists["LONELY"])).Paired())
	require.Len(t, lists["MUG"].Shown, rank.ListLength)
	assert.Equal(t, "bought_together", lists["MUG"].Shown[0].Source)
}
