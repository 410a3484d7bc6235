// Package offline computes a shop's lists wholly in memory, with the same code as a sync.
// It serves the commands that are given files in place of a cluster, and evaluation.
package offline

import (
	"context"
	"fmt"
	"time"

	"recs/internal/cluster"
	"recs/internal/files/input"
	"recs/internal/files/orderfile"
	"recs/internal/files/productfile"
	"recs/internal/lists/assortment"
	"recs/internal/lists/basket"
	"recs/internal/lists/catalog"
	"recs/internal/lists/freshness"
	"recs/internal/lists/learn"
	"recs/internal/lists/model"
	"recs/internal/lists/rank"
	"recs/internal/lists/recommend"
	"recs/internal/lists/returns"
	"recs/internal/lists/settings"
	"recs/internal/storage"
)

// Shop is a shop's orders and products.
type Shop struct {
	Set      *basket.Set
	Products *assortment.Assortment
	Catalog  map[string]catalog.Product
}

// Loader reads the orders that keep wants.
type Loader func(keep func(order string) bool) (*Shop, error)

// EveryOrder is what a Loader is given to read them all.
func EveryOrder(string) bool { return true }

func newShop(baskets *returns.Baskets, listed map[string]catalog.Product, coverage assortment.Coverage) *Shop {
	shop := &Shop{Set: baskets.Set, Products: assortment.New(), Catalog: listed}
	shop.Products.SetCatalog(listed, coverage)
	for id, sale := range baskets.Builder.Sales() {
		shop.Products.NoteSale(id, sale)
	}
	baskets.Builder.Finish(shop.Products.Parents(), true)
	return shop
}

// Files are a shop's exports.
type Files struct {
	Orders *input.File
	// Catalog may be nil.
	Catalog *input.File
	Options input.Options
	// Rejected is told of each bad row, once.
	Rejected func(file string, line int, reason error)
}

// FromFiles reads the catalogue at once, and the orders each time that they are loaded.
func FromFiles(files Files) (Loader, error) {
	reader, err := orderfile.Open(files.Orders, files.Options)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", files.Orders.Name, err)
	}
	listed, err := files.readCatalog()
	if err != nil {
		return nil, fmt.Errorf("%s: %w", files.Catalog.Name, err)
	}
	reject := func(line *orderfile.Line) { files.Rejected(files.Orders.Name, line.Row.Line, line.Err) }
	return func(keep func(string) bool) (*Shop, error) {
		grouped, err := reader.Group(keep, reject)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", files.Orders.Name, err)
		}
		reject = func(*orderfile.Line) {}
		all := grouped.Descriptions.Products()
		for id, product := range listed {
			all[id] = product.Over(all[id])
		}
		return newShop(grouped.Baskets, all, assortment.Partial), nil
	}, nil
}

func (f Files) readCatalog() (map[string]catalog.Product, error) {
	if f.Catalog == nil {
		return map[string]catalog.Product{}, nil
	}
	// These describe the order file.
	f.Options.Columns = nil
	f.Options.Sheet = ""
	f.Options.Layout = ""
	reader, err := productfile.Open(f.Catalog, f.Options)
	if err != nil {
		return nil, err
	}
	return reader.ReadAll(func(entry *productfile.Entry) error {
		f.Rejected(f.Catalog.Name, entry.Row.Line, entry.Err)
		return nil
	})
}

// FromCluster reads the stored catalogue at once, and the order lines each time that they are loaded.
func FromCluster(ctx context.Context, lines storage.OrderLines, products *storage.Catalog) (Loader, error) {
	version, err := products.Version(ctx)
	if err != nil {
		return nil, err
	}
	listed, err := products.Read(ctx, storage.ProductRequest{})
	if err != nil {
		return nil, err
	}
	return func(keep func(string) bool) (*Shop, error) {
		read := func(visit func(*basket.Line)) error {
			return lines.Each(ctx, cluster.Query{}, func(line *storage.StoredLine) {
				if keep(line.Order) {
					visit(&line.Line)
				}
			})
		}
		baskets := returns.NewBaskets()
		if err := read(baskets.Add); err != nil {
			return nil, err
		}
		if err := baskets.Settle(read); err != nil {
			return nil, err
		}
		return newShop(baskets, listed, version.Coverage), nil
	}, nil
}

// Need says what a recommender will be asked for.
type Need bool

// Products alone need less learning than carts and customers.
const (
	OnlyProducts Need = true
	AnyList      Need = false
)

// Recommender ranks the orders as a first sync at that time would. It makes the shop's earlier recommenders stale.
func (s *Shop) Recommender(chosen settings.Settings, now time.Time, need Need) *recommend.Recommender {
	s.Products.Model = model.Model{}
	offer := s.Products.Offer(chosen.Choices())
	// Memory cannot fail.
	ranked, _ := learn.Rank(context.Background(), learn.Memory{Set: s.Set}, learn.Job{
		Request:      rank.Request{Options: chosen.Options, Length: rank.ListLength, Visibility: offer, Now: now},
		Offer:        offer,
		Orders:       int64(len(s.Set.Orders)),
		Options:      freshness.Digest(chosen.Options),
		OnlyProducts: need == OnlyProducts,
	})
	s.Products.SetSales(ranked.Sales())
	s.Products.SetReturnedWith(ranked)
	tables := map[storage.ListKind]rank.Table{storage.BoughtTogether: ranked.Lists}
	recommender := recommend.New(recommend.Memory{Tables: tables, Catalog: s.Catalog}, offer, chosen)
	return recommender.WithCustomers(newCustomers(s.Set, chosen.Options, now))
}
