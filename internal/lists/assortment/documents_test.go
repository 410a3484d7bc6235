package assortment_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"recs/internal/lists/assortment"
	"recs/internal/lists/basket"
	"recs/internal/lists/catalog"
)

// inOwnIndex reads documents that have their ids in sku.
func inOwnIndex(documents ...string) map[string]catalog.Product {
	products := make(map[string]catalog.Product)
	for _, document := range documents {
		for _, product := range (catalog.Location{IDField: "sku"}).Parse("", document) {
			product.InTarget = true
			if earlier, has := products[product.ID]; has {
				product = earlier.With(product)
			}
			products[product.ID] = product
		}
	}
	return products
}

func offerOfIndex(products map[string]catalog.Product, choices assortment.Choices) *assortment.Offer {
	all := assortment.New()
	all.SetCatalog(products, assortment.OwnIndex)
	return all.Offer(choices)
}

func TestLanguagesThatLackSomeIdsAreStillOneProduct(t *testing.T) {
	products := inOwnIndex(`{"lang":"de","sku":["A","C"]}`, `{"lang":"en","sku":["B","C"]}`)
	offer := offerOfIndex(products, assortment.Choices{})
	assert.Equal(t, map[string]string{"B": "A", "C": "A"}, offer.Parents())
}

func TestAPlaceholderIdJoinsNoProducts(t *testing.T) {
	offer := offerOfIndex(inOwnIndex(`{"sku":["A","none"]}`, `{"sku":["B","none"]}`), assortment.Choices{})
	assert.Equal(t, "B", offer.CountedAs("B"))
}

func TestHidingAVariantSparesAParentThatNamesItself(t *testing.T) {
	products := inOwnIndex(
		`{"sku":"T","parent_id":"T"}`, `{"sku":"T-M","parent_id":"T"}`, `{"sku":"T-S","parent_id":"T"}`)
	offer := offerOfIndex(products, assortment.Choices{Hide: []string{"T-S"}})
	assert.False(t, offer.Hidden("T"))
	assert.Equal(t, []string{"T-M", "T"}, offer.Variants("T"))
}

func TestAnIndexMayHaveOnlyTheParents(t *testing.T) {
	offerOf := func(parent string, variantSoldOut bool) *assortment.Offer {
		products := inOwnIndex(parent)
		products["T-S"] = catalog.Product{ID: "T-S", Parent: "T", Unavailable: variantSoldOut}
		offer := offerOfIndex(products, assortment.Choices{})
		offer.NoteSale("T-S", basket.Sale{})
		return offer
	}
	offer := offerOf(`{"sku":"T"}`, false)
	unmatched, _ := offer.Unmatched()
	assert.Zero(t, unmatched)
	assert.False(t, offer.Hidden("T"))
	assert.Empty(t, offer.Variants("T"))

	for name, changed := range map[string]*assortment.Offer{
		"the variant is sold out": offerOf(`{"sku":"T"}`, true),
		"the parent is sold out":  offerOf(`{"sku":"T","available":false}`, false),
		"the parent is gone":      offerOf(`{"sku":"OTHER"}`, false),
	} {
		assert.True(t, changed.Hidden("T"), name)
		assert.NotEqual(t, offer.Digest(), changed.Digest(), name)
	}
}

func TestAParentOfChargesIsACharge(t *testing.T) {
	products := inOwnIndex(
		`{"sku":"R1","parent_id":"77","name":"Shipping protection"}`,
		`{"sku":"G1","parent_id":"88","name":"Manual"}`, `{"sku":"G2","parent_id":"88","name":"Automatic"}`)
	offer := offerOfIndex(products, assortment.Choices{})
	assert.True(t, offer.Hidden("77"))
	assert.True(t, offer.Excluded("77"))
	assert.False(t, offer.Hidden("88"))
	assert.False(t, offerOfIndex(products, assortment.Choices{Include: []string{"R1"}}).Hidden("77"))
}

func TestANewHitLeadsAtOnceWhereParentsHaveNoDocuments(t *testing.T) {
	products := inOwnIndex(`{"sku":"A1","parent_id":"A"}`, `{"sku":"B1","parent_id":"B"}`)
	offer := offerOfIndex(products, assortment.Choices{})
	now := time.Date(2026, 3, 2, 0, 0, 0, 0, time.UTC)
	offer.SetSalesSteadily(map[string]int64{"A": 100, "B": 90}, now)
	offer.SetSalesSteadily(map[string]int64{"A": 100, "B": 9000}, now.Add(time.Hour))
	assert.Greater(t, offer.Items["B"].Popularity, offer.Items["A"].Popularity)
}
