// Package serving reads what the last sync left, for those who ask for lists.
package serving

import (
	"context"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"recs/internal/lists/assortment"
	"recs/internal/lists/catalog"
	"recs/internal/lists/customers"
	"recs/internal/lists/kinds"
	"recs/internal/lists/live"
	"recs/internal/lists/rank"
	"recs/internal/lists/recommend"
	"recs/internal/lists/rules"
	"recs/internal/lists/searched"
	"recs/internal/lists/settings"
	"recs/internal/storage"
	"recs/internal/storage/install"
)

// Stored is a shop's lists and products. As a recommend.Reader it asks the cluster each time.
type Stored struct {
	Shop *storage.Shop
	// Settings are Kept with the change that was given.
	Settings, Kept settings.Settings
	Book           rules.Book
	Offer          *assortment.Offer
	Catalog        *storage.Catalog

	searches atomic.Pointer[searched.Table]
}

// Open reads the settings, the rules and the assortment. The change is not kept.
func Open(ctx context.Context, shop *storage.Shop, change settings.Change) (*Stored, error) {
	if _, err := install.Open(ctx, shop); err != nil {
		return nil, err
	}
	s := &Stored{Shop: shop}
	var products *assortment.Assortment
	var reads errgroup.Group
	reads.Go(func() (err error) {
		products, err = shop.Assortment.Load(ctx)
		return err
	})
	reads.Go(func() (err error) {
		s.Book, err = shop.Rules.Load(ctx)
		return err
	})
	reads.Go(func() error { return s.readSettings(ctx, change) })
	if err := reads.Wait(); err != nil {
		return nil, err
	}
	s.Offer = products.Offer(s.Settings.Choices())
	s.Catalog = shop.Catalog(s.Settings.Products)
	return s, nil
}

func (s *Stored) readSettings(ctx context.Context, change settings.Change) (err error) {
	s.Kept, err = s.Shop.Settings.Load(ctx)
	if err != nil {
		return err
	}
	s.Settings, err = s.Shop.Settings.Changed(ctx, s.Kept, change)
	return err
}

// Recommender applies the rules as they stand now. It reads through reader, which may be s itself.
func (s *Stored) Recommender(reader recommend.Reader) *recommend.Recommender {
	known := customers.Stored{Shop: s.Shop, Options: s.Settings.Options}
	recommender := recommend.New(reader, s.Offer, s.Settings).WithCustomers(known).WithSearches(s)
	return recommender.WithRules(s.Book.Active(time.Now()))
}

// Lists implements recommend.Reader.
func (s *Stored) Lists(ctx context.Context, ids []string) ([]storage.ProductLists, error) {
	return s.Shop.ListsOf(ctx, kinds.Names(), ids)
}

// Products implements recommend.Reader.
func (s *Stored) Products(ctx context.Context, ids []string, whole bool) ([]catalog.Product, error) {
	if len(ids) == 0 {
		return nil, nil
	}
	found, err := s.Catalog.Read(ctx, storage.ProductRequest{IDs: ids, Whole: whole})
	if err != nil {
		return nil, err
	}
	return recommend.Memory{Catalog: found}.Products(ctx, ids, whole)
}

// All reads every list and product, which beats asking once most of them are wanted.
func (s *Stored) All(ctx context.Context, whole bool) (recommend.Memory, error) {
	all := recommend.Memory{Tables: make(map[storage.ListKind]rank.Table)}
	reads, ctx := errgroup.WithContext(ctx)
	reads.Go(func() (err error) {
		all.Catalog, err = s.Catalog.Read(ctx, storage.ProductRequest{Whole: whole})
		return err
	})
	reads.Go(func() (err error) {
		for _, kind := range kinds.Names() {
			all.Tables[kind], err = s.Shop.Lists(kind).AllPartners(ctx)
			if err != nil {
				return err
			}
		}
		return nil
	})
	err := reads.Wait()
	return all, err
}

// Live is a recommender whose pairs are plain counts from the orders index as it is now.
func (s *Stored) Live() *recommend.Recommender {
	return s.Recommender(liveReader{Reader: s, stored: s})
}

type liveReader struct {
	recommend.Reader
	stored *Stored
}

func (l liveReader) Lists(ctx context.Context, ids []string) ([]storage.ProductLists, error) {
	lists, err := l.stored.Lists(ctx, ids)
	if err != nil {
		return nil, err
	}
	request := rank.Request{
		Options:    l.stored.Settings.Options,
		Length:     rank.ListLength,
		Visibility: l.stored.Offer,
		Now:        time.Now(),
	}
	for i, id := range ids {
		partners, err := live.List(ctx, l.stored.Shop.Orders, request, id)
		if err != nil {
			return nil, err
		}
		lists[i] = lists[i].With(storage.BoughtTogether, partners)
	}
	return lists, nil
}
