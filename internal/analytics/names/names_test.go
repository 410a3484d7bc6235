package names_test

import (
	"context"
	"errors"
	"maps"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"recs/internal/analytics/names"
	"recs/internal/cluster"
	"recs/internal/lists/catalog"
	"recs/internal/storage"
)

// fakeLabels are by kind, then by id.
type fakeLabels map[storage.LabelKind]map[string]storage.Label

func (f fakeLabels) Get(_ context.Context, kind storage.LabelKind, ids []string) (map[string]storage.Label, error) {
	labels := maps.Clone(f[kind])
	maps.DeleteFunc(labels, func(id string, _ storage.Label) bool { return !slices.Contains(ids, id) })
	return labels, nil
}

func (f fakeLabels) All(_ context.Context, kind storage.LabelKind) (map[string]storage.Label, error) {
	return f[kind], nil
}

// fakeProducts gives all its products, whatever is asked.
type fakeProducts struct {
	products []catalog.Product
	err      error
}

func (f fakeProducts) ReadShared(ctx context.Context) (map[string]catalog.Product, error) {
	return f.Read(ctx, storage.ProductRequest{})
}

func (f fakeProducts) Read(context.Context, storage.ProductRequest) (map[string]catalog.Product, error) {
	byID := make(map[string]catalog.Product)
	for _, product := range f.products {
		byID[product.ID] = product
	}
	return byID, f.err
}

func (f fakeProducts) Find(context.Context, string, int) ([]catalog.Product, error) {
	return f.products, f.err
}

type fakeCustomers struct{}

func (fakeCustomers) Pseudonym(_ context.Context, customer string) (string, error) {
	if strings.Contains(customer, "@") {
		return "disguised", nil
	}
	return customer, nil
}

var shop = names.Directory{
	Labels: fakeLabels{
		storage.EventCategory: {
			"1": {Name: "Kitchen"},
			"2": {Name: "Cups", Family: "1"},
			"3": {Name: "Pans", Family: "1"},
			"4": {Name: "cups", Family: "Sport"},
			"5": {Name: "2"},
		},
		storage.EventShop: {"1": {Name: "Potter's"}},
	},
	Products: fakeProducts{products: []catalog.Product{
		{ID: "M1", Name: "Mug", Category: "2", Seller: "1"},
		{ID: "M2", Name: "MUG", Category: "2"},
		{ID: "T", Name: "Mug tree", Category: "1", Seller: "7"},
	}},
	Customers: fakeCustomers{},
}

func TestATypedValueStandsForItsIDs(t *testing.T) {
	for name, test := range map[string]struct {
		field, typed string
		want         []string
	}{
		"a name in any case":       {field: storage.EventCategory, typed: "CUPS", want: []string{"CUPS", "2", "4"}},
		"an id that is a name too": {field: storage.EventCategory, typed: "2", want: []string{"2"}},
		"an id with no label":      {field: storage.EventCategory, typed: "99", want: []string{"99"}},
		"a name of another kind":   {field: storage.EventShop, typed: "Kitchen", want: []string{"Kitchen"}},
		"a product's whole name":   {field: storage.EventProduct, typed: "mug", want: []string{"mug", "M1", "M2"}},
		"a family by its id":       {field: names.Family, typed: "1", want: []string{"2", "3"}},
		"a family by its name":     {field: names.Family, typed: "kitchen", want: []string{"2", "3"}},
		"a family that is a word":  {field: names.Family, typed: "sport", want: []string{"4"}},
		"an unknown family":        {field: names.Family, typed: "Garden"},
		"a customer":               {field: storage.EventCustomer, typed: "42", want: []string{"42"}},
		"a disguised customer":     {field: storage.EventCustomer, typed: "a@b", want: []string{"disguised", "a@b"}},
		"a field with no names":    {field: storage.EventSort, typed: "Cups", want: []string{"Cups"}},
	} {
		ids, err := shop.IDs(t.Context(), test.field, test.typed)
		require.NoError(t, err, name)
		assert.ElementsMatch(t, test.want, ids, name)
	}
}

func TestAnIDIsNamedAsAValueOfItsField(t *testing.T) {
	for _, test := range []struct{ field, id, want string }{
		{field: storage.EventCategory, id: "1", want: "Kitchen"},
		{field: names.Family, id: "1", want: "Kitchen"},
		{field: storage.EventShop, id: "1", want: "Potter's"},
		{field: storage.EventShop, id: "2", want: "2"},
		{field: storage.EventPage, id: "1", want: "1"},
		{field: storage.EventProduct, id: "T", want: "Mug tree"},
	} {
		entries, err := shop.Of(t.Context(), test.field, []string{test.id})
		require.NoError(t, err)
		assert.Equal(t, test.want, entries.NameOrID(test.id), test.field)
	}
}

func TestOnlyAMissingCatalogueIsForgiven(t *testing.T) {
	missing := names.Directory{Products: fakeProducts{err: &cluster.Error{Status: http.StatusNotFound}}}
	entries, err := missing.Of(t.Context(), storage.EventProduct, []string{"T"})
	require.NoError(t, err)
	assert.Empty(t, entries)

	outage := errors.New("no answer")
	broken := names.Directory{Products: fakeProducts{err: outage}}
	_, err = broken.Of(t.Context(), storage.EventProduct, []string{"T"})
	assert.ErrorIs(t, err, outage)
}

func TestProductsAreFoundByCategoryAndBySeller(t *testing.T) {
	cups, err := shop.ProductsIn(t.Context(), []string{"2", "3"})
	require.NoError(t, err)
	assert.ElementsMatch(t, []string{"M1", "M2"}, cups)

	sold, err := shop.ProductsSoldBy(t.Context(), []string{"1"})
	require.NoError(t, err)
	assert.Equal(t, []string{"M1"}, sold)
}
