// Package offline computes a shop's lists wholly in memory, with the same code as a sync.
// It serves --file, which needs no cluster, and evaluation.
package offline

import (
	"context"
	"fmt"
	"time"

	"recs/internal/basket"
	"recs/internal/catalog"
	"recs/internal/cluster"
	"recs/internal/input"
	"recs/internal/orderfile"
	"recs/internal/productfile"
	"recs/internal/rank"
	"recs/internal/recommend"
	"recs/internal/settings"
	"recs/internal/shelf"
	"recs/internal/store"
)

// Shop is a shop's orders and products.
type Shop struct {
	Set     *basket.Set
	Shelf   shelf.Shelf
	Catalog map[string]catalog.Product
}

// Loader reads the orders that keep wants, or all if it is nil.
type Loader func(keep func(order string) bool) (*Shop, error)

func newShop(set *basket.Set, builder *basket.Builder, products map[string]catalog.Product) *Shop {
	shop := &Shop{Set: set, Shelf: make(shelf.Shelf, set.Products.Len()), Catalog: products}
	shop.Shelf.SetCatalog(products)
	for id, sale := range builder.Sales() {
		shop.Shelf.NoteSale(id, sale)
	}
	builder.Finish(shop.Shelf.Parents(), true)
	return shop
}

// Rejected is told of each bad row, once.
type Rejected func(file string, line int, reason error)

// FromFiles reads an order file, and a catalogue unless that is nil.
func FromFiles(orders, products *input.File, options input.Options, rejected Rejected) (Loader, error) {
	reader, err := orderfile.Open(orders, options)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", orders.Name, err)
	}
	var listed map[string]catalog.Product
	if products != nil {
		if listed, err = readCatalog(products, options, rejected); err != nil {
			return nil, fmt.Errorf("%s: %w", products.Name, err)
		}
	}
	return func(keep func(string) bool) (*Shop, error) {
		grouped, err := reader.Group(keep, func(line *orderfile.Line) error {
			if keep == nil {
				rejected(orders.Name, line.Row.Line, line.Err)
			}
			return nil
		})
		if err != nil {
			return nil, fmt.Errorf("%s: %w", orders.Name, err)
		}
		all := grouped.Descriptions.Products()
		for id, product := range listed {
			all[id] = product.Over(all[id])
		}
		return newShop(grouped.Set, grouped.Builder, all), nil
	}, nil
}

func readCatalog(file *input.File, options input.Options, rejected Rejected) (map[string]catalog.Product, error) {
	// --column and --sheet describe the order file.
	options.Columns, options.Sheet = nil, ""
	reader, err := productfile.Open(file, options)
	if err != nil {
		return nil, err
	}
	return reader.ReadAll(func(entry *productfile.Entry) error {
		rejected(file.Name, entry.Row.Line, entry.Err)
		return nil
	})
}

// FromCluster reads the stored order lines and catalogue.
func FromCluster(ctx context.Context, s store.Store, location catalog.Location) (Loader, error) {
	products, err := location.Read(ctx, s, catalog.Request{})
	return func(keep func(string) bool) (*Shop, error) {
		set := new(basket.Set)
		builder := basket.NewBuilder(set)
		err := s.EachLine(ctx, cluster.Query{}, func(line *basket.Line) {
			if keep == nil || keep(line.Order) {
				builder.Add(line)
			}
		})
		return newShop(set, builder, products), err
	}, err
}

// Recommender ranks the orders as a sync at that time would. It makes the shop's earlier recommenders stale.
func (s *Shop) Recommender(rules settings.Settings, now time.Time) *recommend.Recommender {
	counted := rules.Counted(s.Set, now)
	lists := rank.Lists(s.Set, counted, rules.Options, s.Shelf.Hidden(rules.Hide))
	s.Shelf.SetSales(shelf.SalesOf(s.Set, rank.Sales(s.Set, counted)))
	return recommend.NewRecommender(recommend.Memory{Bought: lists, Catalog: s.Catalog}, s.Shelf, rules)
}
