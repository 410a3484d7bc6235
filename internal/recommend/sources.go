package recommend

import (
	"context"
	"slices"
	"time"

	"github.com/tidwall/gjson"
	"golang.org/x/sync/errgroup"

	"recs/internal/catalog"
	"recs/internal/cluster"
	"recs/internal/rank"
	"recs/internal/settings"
	"recs/internal/setup"
	"recs/internal/shelf"
	"recs/internal/store"
)

// Memory is a Source that holds everything.
type Memory struct {
	Bought, Viewed rank.Table
	Catalog        map[string]catalog.Product
}

// Lists implements Source.
func (m Memory) Lists(_ context.Context, ids []string) ([]Lists, error) {
	lists := make([]Lists, len(ids))
	for i, id := range ids {
		lists[i] = Lists{m.Bought[id], m.Viewed[id]}
	}
	return lists, nil
}

// Products implements Source.
func (m Memory) Products(_ context.Context, ids []string, _ bool) ([]catalog.Product, error) {
	products := make([]catalog.Product, len(ids))
	for i := 0; i < len(ids) && len(m.Catalog) > 0; i++ {
		products[i] = m.Catalog[ids[i]]
	}
	return products, nil
}

// Stored is the Source that asks the cluster each time.
type Stored struct {
	store.Store
	Settings settings.Settings
	Shelf    shelf.Shelf
}

// Open reads the settings and the shelf that the last sync left.
func Open(ctx context.Context, s store.Store, change settings.Change) (stored Stored, err error) {
	if _, stored.Settings, err = setup.OpenWithSettings(ctx, s); err != nil {
		return stored, err
	}
	if stored.Settings, err = stored.Settings.With(change); err != nil {
		return stored, err
	}
	stored.Settings, err = stored.Settings.Disguised(ctx, s)
	if err != nil {
		return stored, err
	}
	stored.Store = s
	stored.Shelf, _, err = shelf.Load(ctx, s)
	return stored, err
}

// Recommender reads through source, which may be the Stored itself.
func (s Stored) Recommender(source Source) *Recommender {
	return NewRecommender(source, s.Shelf, s.Settings)
}

// Lists implements Source.
func (s Stored) Lists(ctx context.Context, ids []string) ([]Lists, error) {
	hits, err := s.Get(ctx, slices.Concat(cluster.Refs(s.Store.Lists(), ids), cluster.Refs(s.ViewedLists(), ids))...)
	if err != nil {
		return nil, err
	}
	read := func(hit *cluster.Hit) []rank.Entry {
		if hit == nil {
			return nil
		}
		return rank.ParseList(gjson.Get(hit.Source, catalog.ListField))
	}
	lists := make([]Lists, len(ids))
	for i := range ids {
		lists[i] = Lists{read(hits[i]), read(hits[len(ids)+i])}
	}
	return lists, nil
}

// Products implements Source.
func (s Stored) Products(ctx context.Context, ids []string, whole bool) ([]catalog.Product, error) {
	found, err := s.Settings.Products.Read(ctx, s.Store, catalog.Request{IDs: ids, Whole: whole})
	if err != nil {
		return nil, err
	}
	return Memory{Catalog: found}.Products(ctx, ids, whole)
}

// All reads every list and product, which beats asking once most of them are wanted.
func (s Stored) All(ctx context.Context, whole bool) (m Memory, err error) {
	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() (err error) {
		m.Bought, err = s.ReadLists(ctx, s.Store.Lists(), nil)
		return err
	})
	group.Go(func() (err error) {
		if m.Viewed, err = s.ReadLists(ctx, s.ViewedLists(), nil); err == nil {
			m.Catalog, err = s.Settings.Products.Read(ctx, s.Store, catalog.Request{Whole: whole})
		}
		return err
	})
	return m, group.Wait()
}

// Live is a Source whose pairs are plain counts from the orders index as it is now.
type Live struct{ Stored }

// Lists implements Source.
func (l Live) Lists(ctx context.Context, ids []string) ([]Lists, error) {
	lists, err := l.Stored.Lists(ctx, ids)
	hidden := l.Shelf.Hidden(l.Settings.Hide)
	for i := 0; i < len(ids) && err == nil; i++ {
		lists[i].Bought, err = l.Settings.LiveList(ctx, l.Store, ids[i], hidden, time.Now())
	}
	return lists, err
}
