package offline

import (
	"context"
	"sync"
	"time"

	"recs/internal/lists/basket"
	"recs/internal/lists/model"
	"recs/internal/lists/rank"
	"recs/internal/lists/recommend"
	"recs/internal/privacy/pseudonym"
)

// customers is a recommend.Customers that knows orders, and no views.
type customers struct {
	set *basket.Set
	// orders are those that count, and are sorted out when a customer is first asked for.
	orders func() map[basket.Customer][]uint32
}

func newCustomers(set *basket.Set, options rank.Options, now time.Time) customers {
	return customers{set: set, orders: sync.OnceValue(func() map[basket.Customer][]uint32 {
		return set.ByCustomer(options.Counted(set, now))
	})}
}

// Customer implements recommend.Customers.
func (c customers) Customer(_ context.Context, id string) (recommend.Customer, error) {
	orders := c.orders()[basket.CustomerOf(pseudonym.Digest(id))]
	return recommend.Customer{Purchases: model.PurchasesOf(c.set, orders)}, nil
}
