package assortment_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"recs/internal/lists/assortment"
	"recs/internal/lists/basket"
	"recs/internal/lists/catalog"
)

func shop(coverage assortment.Coverage, ordered []string, listed ...catalog.Product) *assortment.Assortment {
	products := make(map[string]catalog.Product)
	for _, product := range listed {
		product.InTarget = true
		products[product.ID] = product
	}
	a := assortment.New()
	a.SetCatalog(products, coverage)
	for _, id := range ordered {
		a.NoteSale(id, basket.Sale{})
	}
	return a
}

func TestOnlyACompleteCatalogueHidesWhatItLacks(t *testing.T) {
	for coverage, hides := range map[assortment.Coverage]bool{
		assortment.Partial: false, assortment.WholeImport: true, assortment.OwnIndex: true,
	} {
		offer := shop(coverage, []string{"GONE"}, catalog.Product{ID: "A"}).Offer(assortment.Choices{})
		assert.Equal(t, hides, offer.Hidden("GONE"), coverage)
		assert.Equal(t, hides, offer.Lacks(&catalog.Product{Missing: true}), coverage)
		assert.False(t, offer.Lacks(&catalog.Product{}), "a look-up that failed hides nothing")
		assert.False(t, offer.Hidden("A"), coverage)

		unmatched, _ := offer.Unmatched()
		assert.Equal(t, hides, unmatched == 1, coverage)
	}
}

func TestAParentIsShownWhileAVariantCanBeBought(t *testing.T) {
	a := shop(assortment.OwnIndex, nil,
		catalog.Product{ID: "S", Parent: "TEE", Category: "Shirts", Unavailable: true},
		catalog.Product{ID: "M", Parent: "RED"},
		catalog.Product{ID: "RED", Parent: "TEE", Unavailable: true},
		catalog.Product{ID: "LOOP", Parent: "POOL"},
		catalog.Product{ID: "POOL", Parent: "LOOP"})
	assert.Equal(t, map[string]string{"S": "TEE", "M": "TEE", "RED": "TEE"}, a.Parents())

	offer := a.Offer(assortment.Choices{})
	assert.Equal(t, []string{"M"}, offer.Variants("TEE"))
	assert.False(t, offer.Hidden("TEE"))
	assert.True(t, offer.Knows("TEE"))
	assert.True(t, a.Offer(assortment.Choices{Hide: []string{"M"}}).Hidden("TEE"))
}

func TestFindingsNameChargesAndCaseTwins(t *testing.T) {
	a := shop(assortment.Partial, []string{"SHIPPING", "M", "15a", "15A", "16b"}, catalog.Product{
		ID:   "M",
		Name: "Manual",
	})
	want := assortment.Findings{
		Products:      3,
		Charges:       []string{"M", "SHIPPING"},
		CaseTwins:     [][]string{{"15A", "15a"}},
		CaseTwinCount: 1,
	}
	assert.Equal(t, want, a.Offer(assortment.Choices{}).Findings())

	overruled := a.Offer(assortment.Choices{Include: []string{"M"}})
	assert.Equal(t, []string{"15A", "15a", "16b", "M"}, overruled.Products())
	assert.True(t, overruled.Excluded("SHIPPING"))
}

func TestTheDigestFollowsWhatBearsOnLists(t *testing.T) {
	digests := func(listed ...catalog.Product) [2]uint64 {
		offer := shop(assortment.Partial, []string{"A"}, listed...).Offer(assortment.Choices{})
		return [2]uint64{offer.Digest(), offer.WholeDigest()}
	}
	plain := digests(catalog.Product{ID: "A"})
	named := digests(catalog.Product{ID: "A", Name: "Mug"})
	assert.Equal(t, plain[0], named[0])
	assert.NotEqual(t, plain[1], named[1])
	assert.NotEqual(t, plain[0], digests(catalog.Product{ID: "A", Unavailable: true})[0])

	withUnsold := digests(catalog.Product{ID: "A"}, catalog.Product{ID: "B"})
	assert.Equal(t, plain[0], withUnsold[0])
	assert.NotEqual(t, plain[1], withUnsold[1])
}

func TestPopularityStandsWhileBestSellersShiftALittle(t *testing.T) {
	a := assortment.New()
	monday := time.Date(2026, 3, 2, 0, 0, 0, 0, time.UTC)
	leaderAfter := func(days int, salesOfA, salesOfB int64) string {
		a.SetSalesSteadily(map[string]int64{"A": salesOfA, "B": salesOfB}, monday.AddDate(0, 0, days))
		if a.Items["A"].Popularity > a.Items["B"].Popularity {
			return "A"
		}
		return "B"
	}
	assert.Equal(t, "A", leaderAfter(0, 100, 90))
	assert.Equal(t, "A", leaderAfter(1, 100, 110))
	assert.Equal(t, "B", leaderAfter(7, 100, 110), "for a week at most")
	assert.Equal(t, "A", leaderAfter(8, 2000, 110), "nor against a new hit")
}
