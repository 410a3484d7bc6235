package acceptance_test

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"recs/internal/testkit"
)

func TestSharedCatalogueCases(t *testing.T) {
	t.Parallel()
	folder := testkit.Shared(t, "cases/catalogues")
	for _, c := range []struct {
		catalogue, orders  string
		products           int
		filledList, bought string
	}{
		{catalogue: "magento-stock.csv", orders: "orders.csv", products: 5, filledList: "TEA CUP"},
		{catalogue: "shopify-stock.csv", orders: "orders.csv", products: 6, filledList: "TEA"},
		{catalogue: "shopify-no-skus.csv", products: 4},
		{
			catalogue: "woo-unpublished.csv", orders: "orders-woo.csv", products: 7,
			filledList: "10 BACK", bought: "10:2",
		},
	} {
		t.Run(c.catalogue, func(t *testing.T) {
			t.Parallel()
			s := newShop(t)
			imported := s.ok("import", filepath.Join(folder, c.catalogue))
			assert.Equal(t, "products", imported.Get("files.0.kind").Str)
			assert.EqualValues(t, c.products, imported.Get("imported").Int())
			if c.orders == "" {
				return
			}
			s.ok("import", filepath.Join(folder, c.orders), "--sync")
			var ids []string
			for _, entry := range s.recommended("MUG").Array() {
				ids = append(ids, entry.Get("id").Str)
			}
			assert.Equal(t, c.filledList, strings.Join(ids, " "))
			if c.bought != "" {
				assert.Equal(t, c.bought, s.partners("MUG"))
			}
		})
	}
}
