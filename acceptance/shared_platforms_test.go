package acceptance_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"recs/internal/testkit"
)

// platformCase is what a file of shared/cases/platforms must give.
type platformCase struct {
	// flags are named by the refusal that the file gets without them.
	flags             []string
	orders, withPair  int64
	product, partners string
	undated           bool
}

var platformCases = map[string]platformCase{
	"amazon-rejected.csv":       {orders: 1, withPair: 1, product: "TEA", partners: "MUG:1"},
	"bare-name.csv":             {orders: 3, withPair: 2, product: "Cheese Pizza", partners: "Veggie Pizza:2"},
	"etsy.csv":                  {orders: 3, withPair: 3, product: "502", partners: "501:2 503:1"},
	"kibana-category.jsonl":     {orders: 5, withPair: 4, product: "POT", partners: "MUG:2 TEA:1"},
	"kibana-csv-date.csv":       {orders: 3, withPair: 2, product: "MUG", partners: "POT:1 TEA:1"},
	"odoo-continuation.csv":     {orders: 2, withPair: 2, product: "TEA", partners: "MUG:2"},
	"odoo-lines.csv":            {orders: 3, withPair: 2, product: "tea", partners: "mug:2", undated: true},
	"shopify-single.json":       {orders: 1, withPair: 1, product: "MUG", partners: "CUP:1 JAM:1 POT:1 TEA:1"},
	"spanish.csv":               {orders: 2, withPair: 1, product: "TEA", partners: "MUG:1"},
	"woo-item-number.csv":       {orders: 2, withPair: 2, product: "Green tea", partners: "Blue mug:2"},
	"woo-line-item-columns.csv": {orders: 4, withPair: 2, product: "TEA", partners: "MUG:2 POT:1"},
	"woo-rest-some-skus.json":   {orders: 5, withPair: 3, product: "12", partners: "11:2 POT:1"},
	"basket-per-line.csv": {
		flags:    []string{"--layout", "baskets"},
		orders:   5,
		withPair: 3,
		product:  "clay pot",
		partners: "green tea:2 blue mug:1",
		undated:  true,
	},
	"no-order-id.csv": {
		flags:    []string{"--column", "order=CUSTOMER_ID+TRANSACTION_DT"},
		orders:   3,
		withPair: 2,
		product:  "4710000000001",
		partners: "4710000000002:1 4710000000003:1",
	},
}

func TestSharedPlatformCases(t *testing.T) {
	t.Parallel()
	folder := testkit.Shared(t, "cases/platforms")
	files, err := os.ReadDir(folder)
	require.NoError(t, err)
	s := newShop(t)
	for _, file := range files {
		want, known := platformCases[file.Name()]
		require.True(t, known, file.Name())
		path := filepath.Join(folder, file.Name())
		if want.flags != nil {
			assert.Contains(t, s.fails(exitFailed, "import", path), want.flags[0]+" "+want.flags[1])
		}
		// The source keeps each case's order numbers apart from the others'.
		command := append([]string{"import", path, "--source", file.Name()}, want.flags...)
		summary := s.ok(command...).Get("orders")
		assert.Equal(t, want.orders, summary.Get("orders").Int(), path)
		assert.Equal(t, want.withPair, summary.Get("with_pair").Int(), path)
		assert.Equal(t, want.undated, summary.Get("undated_lines").Int() > 0, path)
		again := s.ok(command...)
		assert.Equal(t, again.Get("imported").Int(), again.Get("repeats").Int(), path)
		fromFile := append([]string{"--file", path}, want.flags...)
		assert.Equal(t, want.partners, s.partners(want.product, fromFile...), path)
	}
}
