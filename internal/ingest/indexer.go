// Package ingest puts events in the cluster and takes them out again: for imports,
// the collector, replay, retention and erasure.
package ingest

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"recs/internal/catalog"
	"recs/internal/cluster"
	"recs/internal/events/event"
	"recs/internal/input"
	"recs/internal/settings"
	"recs/internal/store"
)

// Indexer routes events, completes them from the catalogue, and writes them. It belongs to one goroutine.
type Indexer struct {
	store.Store
	// ImportID marks the events of one import.
	ImportID string
	// Forgotten is as of the last Reload.
	Forgotten store.Tombstones

	config     event.Config
	normalizer *event.Normalizer
	event      event.Event
	source     []byte

	forgottenVersion cluster.Version
	products         map[string]catalog.Product
	productsPrints   []store.Fingerprint
	productsDue      time.Time
}

// NewIndexer needs a Reload before its first event.
func NewIndexer(s store.Store, config event.Config, options input.Options) *Indexer {
	return &Indexer{Store: s, config: config, normalizer: event.NewNormalizer(config, options)}
}

// Reload reads the tombstones, and the catalogue, if they changed.
func (x *Indexer) Reload(ctx context.Context) error {
	version, err := store.Forgotten.Version(ctx, x.Store)
	if err == nil && version != x.forgottenVersion {
		var forgotten store.Tombstones
		if forgotten, version, err = store.Forgotten.LoadVersion(ctx, x.Store); err == nil {
			x.Forgotten, x.forgottenVersion = forgotten, version
		}
	}
	if err != nil || time.Now().Before(x.productsDue) {
		return err
	}
	began := time.Now()
	kept, err := settings.Load(ctx, x.Store, nil)
	if err != nil {
		return err
	}
	prints, err := kept.Products.Fingerprints(ctx, x.Store)
	if err == nil && !slices.EqualFunc(prints, x.productsPrints, store.Fingerprint.Equal) {
		var products map[string]catalog.Product
		if products, err = kept.Products.Read(ctx, x.Store, catalog.Request{}); err == nil {
			x.products, x.productsPrints = products, prints
		}
	}
	// Events must not wait for a shop's own index to come back.
	if cluster.IgnoreNotFound(err) != nil {
		return err
	}
	// A large catalogue that changes all day takes a twentieth of the time at most, up to minutes.
	x.productsDue = time.Now().Add(min(20*time.Since(began), 5*time.Minute))
	return nil
}

// BulkOptions are those of the writer that items need. refused sees each event that the cluster cannot take.
func (x *Indexer) BulkOptions(refused func(cluster.Outcome) error) cluster.BulkOptions {
	return cluster.BulkOptions{StampFrom: x.UndatedEvents(), OnRefusal: func(outcome cluster.Outcome) error {
		if !outcome.Err.BadDocument() {
			return outcome.Err
		}
		return refused(outcome)
	}}
}

// Item makes a record's write, which is valid until the next call. Routing or a tombstone may keep it from being indexed.
func (x *Indexer) Item(record string) (item cluster.Item, indexed bool, err error) {
	e := &x.event
	if err := x.normalizer.Parse(record, e); err != nil || !x.config.Indexes(e) || x.Forgotten.Has(e.CustomerID) {
		return item, false, err
	}
	if e.ProductID != "" {
		product := x.products[e.ProductID]
		e.Category, e.Shop = cmp.Or(e.Category, product.Category), cmp.Or(e.Shop, product.Seller)
	}
	x.source = e.AppendSource(x.source[:0], x.ImportID, x.config.IndexesType(event.Search))
	return cluster.Item{Index: x.Named("events-" + e.Partition()), ID: e.ID, Source: x.source}, true, nil
}

// Backfill gives stored events the category and shop that they lack and the catalogue now has,
// so that it does not matter which was imported first.
func Backfill(ctx context.Context, s store.Store) (filled int64, err error) {
	if err := s.Refresh(ctx, s.Events()); err != nil {
		return 0, err
	}
	lacking := func(field string) cluster.Query { return cluster.Not(cluster.Exists(field)) }
	count, err := s.Count(ctx, s.Events(), cluster.All(cluster.Exists("product_id"), cluster.Any(lacking("category"), lacking("shop"))))
	if err != nil || count == 0 {
		return 0, err
	}
	x := NewIndexer(s, event.Config{}, input.Options{})
	if err := x.Reload(ctx); err != nil {
		return 0, err
	}
	err = s.Write(ctx, cluster.BulkOptions{StampFrom: s.UndatedEvents()}, func(bulk *cluster.Bulk) error {
		for ids := range slices.Chunk(slices.Collect(maps.Keys(x.products)), cluster.MaxTerms) {
			having := func(field func(catalog.Product) string) cluster.Query {
				return cluster.Terms("product_id", slices.DeleteFunc(slices.Clone(ids), func(id string) bool { return field(x.products[id]) == "" }))
			}
			query := cluster.Any(
				cluster.All(lacking("category"), having(func(p catalog.Product) string { return p.Category })),
				cluster.All(lacking("shop"), having(func(p catalog.Product) string { return p.Seller })))
			err := s.Scan(ctx, s.Events(), cluster.Search{Query: query}, func(hit *cluster.Hit) error {
				filled++
				return bulk.Add(cluster.Item{Index: hit.Index, ID: hit.ID, Source: x.completed(hit.Source)})
			})
			if err != nil {
				return err
			}
		}
		return nil
	})
	return filled, err
}

func (x *Indexer) completed(source string) []byte {
	x.source = cluster.AppendWithout(x.source[:0], source, cluster.StampField)
	product := x.products[gjson.Get(source, "product_id").Str]
	for field, value := range map[string]string{"category": product.Category, "shop": product.Seller} {
		if !gjson.Get(source, field).Exists() {
			x.source = append(cluster.AppendField(x.source[:len(x.source)-1], field, value), '}')
		}
	}
	return x.source
}

// AddLines indexes lines of an archive, and returns how many were not events. It is for lines
// that passed the collector, so a bad one is damage or a changed configuration, and stays where it is.
func (x *Indexer) AddLines(bulk *cluster.Bulk, lines string) (bad int, err error) {
	for line := range strings.Lines(lines) {
		item, indexed, err := x.Item(strings.TrimSpace(line))
		if err != nil || !gjson.Valid(line) {
			bad++
		} else if indexed {
			if err := bulk.Add(item); err != nil {
				return bad, err
			}
		}
	}
	return bad, nil
}
