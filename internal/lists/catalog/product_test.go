package catalog_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"recs/internal/lists/catalog"
)

func TestNamesComeFromOneIndexWhereNoDocumentHasALanguage(t *testing.T) {
	mug := catalog.Product{Index: "shop-en", Name: "Mug"}.With(catalog.Product{Index: "shop-de", Name: "Becher"})
	cup := catalog.Product{Index: "shop-en", Name: "Cup"}.With(catalog.Product{Index: "shop-de", Name: "Tasse"})
	assert.Equal(t, "Becher", mug.Name)
	assert.Equal(t, "Tasse", cup.Name)
}

func TestAFilterIsMetByAVariantItselfAndNotByItsSiblings(t *testing.T) {
	const tee = `{"colour":"red","variants":[
		{"sku":"L","size":"L","available":false},{"sku":"S","size":"S"},{"sku":"X"}]}`
	variants := catalog.Location{IDField: "variants.sku"}.ParseWhole("tee", tee)
	meeting := func(field, value string) []string {
		var ids []string
		for _, variant := range variants {
			if _, ok := variant.Offer([]catalog.Filter{{Field: field, Values: []string{value}}}, variants[0]); ok {
				ids = append(ids, variant.ID)
			}
		}
		return ids
	}
	assert.Equal(t, []string{"S"}, meeting("variants.size", "S"))
	assert.Equal(t, []string{"S"}, meeting("size", "S"))
	assert.Empty(t, meeting("variants.size", "L"))
	assert.Empty(t, meeting("size", "L"))
	assert.Equal(t, []string{"S", "X"}, meeting("colour", "red"))
}

func TestSoldOutIsReadInTheLanguagesOfShops(t *testing.T) {
	for _, value := range []string{
		"https://schema.org/OutOfStock", "Nicht auf Lager", "Agotado", "Esgotado", "Épuisé", "Esaurito", "Uitverkocht",
	} {
		assert.True(t, catalog.Unavailable(value), value)
	}
	for _, value := range []string{"https://schema.org/InStock", "auf Lager", "disponible", "op voorraad"} {
		assert.False(t, catalog.Unavailable(value), value)
	}
}

func TestAnIdThatOneLanguageHasDoesNotNameItsSiblings(t *testing.T) {
	large := catalog.Product{ID: "L", Parent: "L", SharesDocument: true, Name: "Hemd"}
	small := catalog.Product{ID: "S", Parent: "L", SharesDocument: true, Name: "Shirt"}
	offered, _ := small.Offer(nil, large)
	assert.Equal(t, "Shirt", offered.Name())
}
