package assortment_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"recs/internal/lists/assortment"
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
	offer := offerOfIndex(inOwnIndex(`{"lang":"de","sku":["A","C"]}`, `{"lang":"en","sku":["B","C"]}`), assortment.Choices{})
	assert.Equal(t, map[string]string{"B": "A", "C": "A"}, offer.Parents())
}

func TestAPlaceholderIdJoinsNoProducts(t *testing.T) {
	offer := offerOfIndex(inOwnIndex(`{"sku":["A","none"]}`, `{"sku":["B","none"]}`), assortment.Choices{})
	assert.Equal(t, "B", offer.CountedAs("B"))
}

func TestHidingAVariantSparesAParentThatNamesItself(t *testing.T) {
	products := inOwnIndex(`{"sku":"T","parent_id":"T"}`, `{"sku":"T-M","parent_id":"T"}`, `{"sku":"T-S","parent_id":"T"}`)
	offer := offerOfIndex(products, assortment.Choices{Hide: []string{"T-S"}})
	assert.False(t, offer.Hidden("T"))
	assert.NotContains(t, offer.Variants("T"), "T-S")
}
