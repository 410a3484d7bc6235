package catalog_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"recs/internal/lists/catalog"
)

func TestADocumentGivesAProductForEachOfItsIds(t *testing.T) {
	for name, test := range map[string]struct {
		location catalog.Location
		source   string
		want     []catalog.Product
	}{
		"by _id": {
			source: `{"title":" Mug ","categories":["Cups","Gifts"],"vendor":7,"parent_id":0,"in_stock":0}`,
			want:   []catalog.Product{{ID: "doc", Name: "Mug", Category: "Cups", Seller: "7", Unavailable: true}},
		},
		"an array": {
			location: catalog.Location{IDField: "sku.keyword"},
			source:   `{"sku":["S","M","S"]}`,
			want: []catalog.Product{
				{ID: "M", Parent: "M", SharesDocument: true},
				{ID: "S", Parent: "M", SharesDocument: true},
			},
		},
		"variants": {
			location: catalog.Location{IDField: "variants.sku"},
			source:   `{"variants":[{"sku":1,"available":false},{"sku":2}]}`,
			want: []catalog.Product{
				{ID: "1", Parent: "1", SharesDocument: true, Unavailable: true},
				{ID: "2", Parent: "1", SharesDocument: true},
			},
		},
		"named fields": {
			location: catalog.Location{Fields: map[string]string{"name": "label", "available": "stock.qty"}},
			source:   `{"name":"x","label":"Mug","available":false,"stock":[{"qty":0},{"qty":3}]}`,
			want:     []catalog.Product{{ID: "doc", Name: "Mug"}},
		},
	} {
		assert.Equal(t, test.want, test.location.Parse("doc", test.source), name)
	}
}

func TestNamedFieldsAddUp(t *testing.T) {
	kept := catalog.Location{Fields: map[string]string{"name": "label", "available": "qty"}}
	changed := kept.WithFields(map[string]string{"name": "", "seller": "shop"})

	assert.Equal(t, map[string]string{"available": "qty", "seller": "shop"}, changed.Fields)
	assert.Len(t, kept.Fields, 2)
	assert.Empty(t, kept.WithFields(nil).Fields)
	assert.ErrorContains(t, kept.WithFields(map[string]string{"colour": ""}).Check(), "colour")
	assert.ErrorContains(t, catalog.Location{Index: "shop-*"}.Check(), "one index")
}

func TestOneAvailableEditionMustMeetAllFilters(t *testing.T) {
	edition := func(source string) catalog.Product {
		product := catalog.Location{}.Parse("A", source)[0]
		product.Fields = source
		return product
	}
	product := edition(`{"lang":"de","name":"Becher","colour":"rot"}`).
		With(edition(`{"lang":"fr","name":"Tasse","available":false}`)).
		With(edition(`{"lang":"en","name":"Mug","colour":"red"}`))
	nameUnder := func(filters ...catalog.Filter) string {
		offered, _ := product.Offer(filters, catalog.Product{})
		return offered.Name()
	}
	only := func(field string, values ...string) catalog.Filter {
		return catalog.Filter{Field: field, Values: values}
	}

	assert.Equal(t, "Mug", nameUnder())
	assert.Equal(t, "Becher", nameUnder(only("LANG", "DE", "it")))
	assert.Empty(t, nameUnder(only("lang", "fr")))
	assert.Empty(t, nameUnder(only("lang", "de"), only("colour", "red")))
}

func TestAvailabilityIsAFlagAWordOrANumber(t *testing.T) {
	for _, value := range []string{"false", "No", "0", "0,00", "-3", "Out of stock", "sold-out", "nicht verfügbar"} {
		assert.True(t, catalog.Unavailable(value), value)
	}
	for _, value := range []string{"", "true", "10", "0.5", "in stock", "preorder"} {
		assert.False(t, catalog.Unavailable(value), value)
	}
}
