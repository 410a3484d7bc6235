package syncer

import (
	"context"
	"fmt"
	"slices"

	"recs/internal/lists/assortment"
	"recs/internal/lists/live"
	"recs/internal/lists/rank"
	"recs/internal/storage"
)

// recounts is the number of lists that each sync checks.
const recounts = 3

// recount checks a few lists against a live aggregation of the orders.
type recount struct {
	orders   storage.Orders
	request  rank.Request
	products *assortment.Assortment
	engine   string
	// counted is the fingerprint of the orders that the lists were ranked from.
	counted storage.Fingerprint
}

// miscountError says that an engine's list is not what the orders give.
type miscountError struct {
	engine, product string
	list, live      []rank.Entry
}

func (e *miscountError) Error() string {
	return fmt.Sprintf("the %s engine's list for %q is %v, but a live count of the orders gives %v; "+
		"no list was changed, and the next sync starts afresh", e.engine, e.product, e.list, e.live)
}

func (c recount) fingerprint(ctx context.Context) (storage.Fingerprint, error) {
	return c.orders.Fingerprint(ctx, storage.CountedOrders(c.request.Options, c.request.Now))
}

// sample picks products that have sold, at random by the map's order.
func (c recount) sample(wanted int, eligible func(id string) bool) []string {
	var ids []string
	for id, item := range c.products.Items {
		if len(ids) == wanted {
			break
		}
		if item.Sales > 0 && eligible(id) {
			ids = append(ids, id)
		}
	}
	return ids
}

func anyProduct(string) bool { return true }

// table checks an engine's lists before any is published. One product may have none, since that can be wrong too.
func (c recount) table(ctx context.Context, ranked rank.Result) error {
	lists := ranked.Lists
	withList := c.sample(recounts-1, func(id string) bool { return lists[id] != nil })
	for _, id := range append(withList, c.sample(1, ranked.Covers)...) {
		if err := c.list(ctx, id, lists[id]); err != nil {
			return err
		}
	}
	return nil
}

// published checks the stored lists.
func (c recount) published(ctx context.Context, shop *storage.Shop) error {
	ids := c.sample(recounts, anyProduct)
	stored, err := shop.ListsOf(ctx, []storage.ListKind{storage.BoughtTogether}, ids)
	if err != nil {
		return err
	}
	for i, id := range ids {
		if err := c.list(ctx, id, stored[i].Of(storage.BoughtTogether)); err != nil {
			return err
		}
	}
	return nil
}

func (c recount) list(ctx context.Context, product string, list []rank.Entry) error {
	// How many spare partners are stored depends on the rules.
	list = list[:min(len(list), rank.ListLength)]
	right, err := c.rightList(ctx, product, list)
	if err != nil || slices.Equal(right, list) {
		return err
	}
	// The first pivot goes on running, so orders may rightly have moved since they were ranked.
	now, err := c.fingerprint(ctx)
	if err != nil || !now.Equal(c.counted) {
		return err
	}
	return &miscountError{engine: c.engine, product: product, list: list, live: right}
}

// rightList is what a list should be. Only plain counts can be ranked by an
// aggregation; for other rankings it is the list with its counts read again.
func (c recount) rightList(ctx context.Context, product string, list []rank.Entry) ([]rank.Entry, error) {
	request := c.request
	request.Length = rank.ListLength
	if request.Options.Plain() && c.products.Model.Choice.Products.IsPlain() {
		return live.List(ctx, c.orders, request, product)
	}
	return live.Recount(ctx, c.orders, request, product, list)
}
