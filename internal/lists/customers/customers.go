// Package customers reads what a customer's list rests on: their orders that count, and their latest views.
// Stored asks the cluster each time, and Cache answers from memory. Both know nothing of a forgotten customer.
package customers

import (
	"context"
	"strings"
	"time"

	"recs/internal/lists/model"
	"recs/internal/lists/rank"
	"recs/internal/lists/recommend"
	"recs/internal/storage"
)

// Stored is a recommend.Customers that asks the cluster each time.
type Stored struct {
	Shop *storage.Shop
	// Options say which orders count.
	Options rank.Options
}

// Customer implements recommend.Customers.
func (s Stored) Customer(ctx context.Context, id string) (recommend.Customer, error) {
	tombstones, err := s.Shop.Tombstones.Load(ctx)
	if err != nil {
		return recommend.Customer{}, err
	}
	id, remembered := storedID(&tombstones, id)
	if !remembered {
		return recommend.Customer{}, nil
	}
	shop := clusterShop{shop: s.Shop}
	orders, err := ordersOf(ctx, shop, s.Options, []string{id})
	if err != nil {
		return recommend.Customer{}, err
	}
	views, err := viewsOf(ctx, shop, &tombstones, []string{id})
	if err != nil {
		return recommend.Customer{}, err
	}
	return recommend.Customer{Purchases: model.PurchasesIn(orders[id]), Viewed: views[id].products(time.Now())}, nil
}

// storedID is the id under which documents name a customer, unless they were forgotten.
func storedID(tombstones *storage.Tombstones, given string) (id string, remembered bool) {
	given = strings.TrimSpace(given)
	if given == "" || tombstones.IsForgotten(given) {
		return "", false
	}
	return tombstones.Key.Pseudonym(given), true
}

func ordersOf(
	ctx context.Context, shop source, options rank.Options, ids []string,
) (map[string][]model.PastOrder, error) {
	orders := make(map[string][]model.PastOrder)
	err := shop.eachOrder(ctx, options, ids, func(order *storage.Order) {
		past := model.PastOrder{Time: order.Totals.Time, Products: make([]string, len(order.Kept))}
		for i, product := range order.Kept {
			past.Products[i] = strings.Clone(product)
		}
		orders[order.CustomerID] = append(orders[order.CustomerID], past)
	})
	return orders, err
}

func viewsOf(
	ctx context.Context, shop source, tombstones *storage.Tombstones, ids []string,
) (map[string]latestViews, error) {
	views := make(map[string]latestViews)
	err := shop.eachView(ctx, viewSelection{customers: ids}, func(seen *storage.StoredEvent) error {
		if !isErased(tombstones, seen) {
			views[seen.CustomerID] = views[seen.CustomerID].with(view{product: seen.ProductID, time: seen.Time})
		}
		return nil
	})
	return views, err
}

// isErased reports whether an event is one that an erasure has yet to reach.
func isErased(tombstones *storage.Tombstones, seen *storage.StoredEvent) bool {
	return tombstones.IsForgotten(seen.CustomerID) || tombstones.IsDeleted(seen.Time, seen.Stamp)
}
