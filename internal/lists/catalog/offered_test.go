package catalog_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"recs/internal/lists/catalog"
)

func offerUnder(t *testing.T, product, parent catalog.Product, texts ...string) (catalog.Offered, bool) {
	t.Helper()
	filters, err := catalog.ParseFilters(texts)
	require.NoError(t, err)
	return product.Offer(filters, parent)
}

func TestARangeReadsNumbersAsCataloguesWriteThem(t *testing.T) {
	for value, number := range map[string]string{
		`9.5`: "9.5", `"9.50"`: "9.5", `"9,50 €"`: "9.5", `"$1,299"`: "1299", `"1.299,90"`: "1299.9",
		`"1 299,90 kr"`: "1299.9", `"0,250"`: "0.25", `"250 ml"`: "250", `"-3"`: "-3", `[1,20]`: "20",
	} {
		product := catalog.Product{Fields: `{"Price":` + value + `}`}
		_, within := offerUnder(t, product, catalog.Product{}, "price>="+number, "price<="+number)
		assert.True(t, within, value)
		_, above := offerUnder(t, product, catalog.Product{}, "price>"+number)
		assert.False(t, above, value)
	}
	for _, value := range []string{`"on request"`, `"NaN"`, `null`, `"2026-01-01"`, `[-200,200]`} {
		product := catalog.Product{Fields: `{"price":` + value + `}`}
		_, within := offerUnder(t, product, catalog.Product{}, "price>-100", "price<100")
		assert.False(t, within, value)
	}
	for _, text := range []string{"price", "<10", "price<", "price<ten", "price<NaN", "price<>1"} {
		_, err := catalog.ParseFilters([]string{text})
		assert.Error(t, err, text)
	}
}

func TestFieldsAreTheVariantsOwnBeforeItsDocuments(t *testing.T) {
	const tee = `{"price":8,"image_link":"t.jpg","tags":["a"],"variants":[{"sku":"L","price":"12.00"},{"sku":"S"}]}`
	variants := catalog.Location{IDField: "variants.sku"}.ParseWhole("tee", tee)
	_, isCheap := offerUnder(t, variants[0], variants[0], "price<10")
	assert.False(t, isCheap)

	large, _ := offerUnder(t, variants[0], variants[0])
	assert.Equal(t, `"12.00"`, large.Value("price"))
	assert.Equal(t, `"t.jpg"`, large.Value("image"))
	assert.Equal(t, `["a"]`, large.Value("tags"))
	small, _ := offerUnder(t, variants[1], variants[0], "price<10")
	assert.Equal(t, `8`, small.Value("price"))
	assert.Empty(t, small.Value("variants.price"))
}

func TestAnImportedPriceBeatsItsColumnsText(t *testing.T) {
	product := catalog.Product{Fields: `{"Price":"1.299","price":1299}`}
	offered, ok := offerUnder(t, product, catalog.Product{}, "price>1000")
	require.True(t, ok)
	assert.Equal(t, "1299", offered.Value("price"))
}

func TestFieldsAreInTheLanguageOfTheFilter(t *testing.T) {
	edition := func(source string) catalog.Product { return catalog.Location{}.ParseWhole("A", source)[0] }
	parent := edition(`{"lang":"en","url":"/mug"}`).With(edition(`{"lang":"de","url":"/becher"}`))
	variant := edition(`{"lang":"en","price":4}`).With(edition(`{"lang":"de","price":5}`))
	german, _ := offerUnder(t, variant, parent, "lang=de")
	assert.Equal(t, `5`, german.Value("price"))
	assert.Equal(t, `"/becher"`, german.Value("url"))
}

func TestOnlySizesAndMeasuresMakeProductsAlike(t *testing.T) {
	areAlike := func(a, b catalog.Product) bool { return a.Sizeless() != "" && a.Sizeless() == b.Sizeless() }
	for a, b := range map[string]string{
		"Tee, red, S": "Tee, red, XL", "Tee - M / Red": "Tee - XXL / Red", "Tee red L": "Tee red M",
		"Mug blue 250 ml": "Mug blue 0,5l", "Poster 30x40cm": "Poster 50x70 cm", "Hoodie (Small)": "Hoodie (Large)",
		"Schuh Gr. 42": "Schuh Gr. 43", "Runner - white / 42": "Runner - white / 38",
	} {
		assert.True(t, areAlike(catalog.Product{Name: a}, catalog.Product{Name: b}), a)
	}
	for a, b := range map[string]string{
		"Tee, red, S": "Tee, blue, S", "Product 41": "Product 42", "Comic - 41": "Comic - 42", "Letter S": "Letter M",
		"Small plates": "Large plates", "250 ml": "500 ml", "Model S case": "Model M case", "Mug": "Mug",
	} {
		assert.False(t, areAlike(catalog.Product{Name: a}, catalog.Product{Name: b}), a)
	}
	assert.True(t, areAlike(catalog.Product{ID: "T1-S", Name: "Tee"}, catalog.Product{ID: "T1-XL", Name: "Tee"}))
	assert.False(t, areAlike(catalog.Product{ID: "T1-S", Name: "Tee"}, catalog.Product{ID: "T1-L", Name: "Top"}))
}
