package customers

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"pgregory.net/rapid"

	"recs/internal/lists/basket"
	"recs/internal/lists/model"
	"recs/internal/storage"
	"recs/internal/testkit/seeded"
)

func TestPackedOrdersComeBackAsTheyWere(t *testing.T) {
	seeded.Check(t, func(t *rapid.T) {
		table := newOrderTable("")
		want := make(map[string][]model.PastOrder)
		for range rapid.IntRange(0, 30).Draw(t, "orders") {
			customer := rapid.SampledFrom([]string{"ann", "bob"}).Draw(t, "customer")
			order := model.PastOrder{
				Time:     rapid.Int64().Draw(t, "time"),
				Products: rapid.SliceOfN(rapid.StringN(1, 3, -1), 1, 20).Draw(t, "products"),
			}
			want[customer] = append(want[customer], order)
			totals := basket.Order{Time: order.Time}
			table.add(&storage.Order{CustomerID: customer, Kept: order.Products, Totals: totals})
		}
		assert.Equal(t, want["ann"], table.ordersOf("ann"))
		assert.Equal(t, want["bob"], table.ordersOf("bob"))
	})
}

func TestTheLatestViewsAreKeptInWhateverOrderTheyCome(t *testing.T) {
	now := time.Now()
	var all []view
	var want []string
	for age := range 2 * viewsKept {
		product := fmt.Sprint("P", age)
		at := now.UnixMilli() - int64(age)
		all = append(all, view{product: product, time: at}, view{product: product, time: at - 100})
		want = append(want, product)
	}
	seeded.Check(t, func(t *rapid.T) {
		var views latestViews
		for _, seen := range rapid.Permutation(all).Draw(t, "views") {
			views = views.with(seen)
		}
		assert.Equal(t, want[:viewsKept], views.products(now))
		assert.Empty(t, views.products(now.Add(viewsWindow+time.Second)))
	})
}
