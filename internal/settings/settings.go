// Package settings holds the choices that shape a shop's lists. They are kept
// in the cluster, so that a sync typed by hand does not undo cron's.
package settings

import (
	"bytes"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/go-json-experiment/json"

	"recs/internal/basket"
	"recs/internal/catalog"
	"recs/internal/cluster"
	"recs/internal/rank"
	"recs/internal/store"
)

// The engines.
const (
	EngineAuto      = "auto"
	EngineBuiltin   = "builtin"
	EngineTransform = "transform"
)

// Settings shape lists and say where they go.
type Settings struct {
	rank.Options
	Products catalog.Location `json:"products"`
	Engine   string           `json:"engine"`
	// NoPatch leaves stored products alone, for shops that take lists from the pipeline only.
	NoPatch bool     `json:"no_patch"`
	Hide    []string `json:"hide"`
	Pins    []Pin    `json:"pins"`
}

// Pin puts products at the top of one product's list, or of every list if For is "*".
type Pin struct {
	For      string   `json:"for"`
	Products []string `json:"products"`
}

// Change applies the settings that a command was given over those that are kept. Nil changes nothing.
type Change func(*Settings)

// Kept is the settings of the last sync.
const Kept store.Doc[Settings] = "settings"

// Defaults are the settings of a new shop.
func Defaults() Settings { return Settings{Options: rank.Defaults(), Engine: EngineAuto} }

// Load reads the kept settings, or the defaults, and applies change.
func Load(ctx context.Context, s store.Store, change Change) (Settings, error) {
	kept, err := Kept.Load(ctx, s)
	if err != nil {
		return kept, err
	}
	if kept.Engine == "" {
		kept = Defaults()
	}
	changed, err := kept.With(change)
	if err != nil {
		return changed, err
	}
	return changed.Disguised(ctx, s)
}

// Disguised names the excluded customers as documents do. It drops those who
// were forgotten, whose orders carry the exclusion themselves.
func (s Settings) Disguised(ctx context.Context, shop store.Store) (Settings, error) {
	if len(s.ExcludeCustomers) == 0 {
		return s, nil
	}
	tombstones, err := shop.Shop().Tombstones.Load(ctx)
	s.ExcludeCustomers = tombstones.Remembered(s.ExcludeCustomers)
	return s, err
}

// Disguise applies Disguised to the kept settings.
func Disguise(ctx context.Context, s store.Store) error {
	kept, err := Kept.Load(ctx, s)
	if err != nil || len(kept.ExcludeCustomers) == 0 {
		return err
	}
	tombstones, err := s.Shop().Tombstones.Load(ctx)
	if err != nil {
		return err
	}
	return Kept.Update(ctx, s, func(kept *Settings) {
		kept.ExcludeCustomers = tombstones.Remembered(kept.ExcludeCustomers)
	})
}

// With applies a change and checks the result.
func (s Settings) With(change Change) (Settings, error) {
	if change != nil {
		change(&s)
	}
	if !slices.Contains([]string{EngineAuto, EngineBuiltin, EngineTransform}, s.Engine) {
		return s, fmt.Errorf("--engine %q is not one of auto, builtin and transform", s.Engine)
	}
	for _, pin := range s.Pins {
		if pin.For == "" || len(pin.Products) == 0 {
			return s, fmt.Errorf(`each of the pins needs "for" and "products", but one is %+v`, pin)
		}
	}
	if err := s.Products.Check(); err != nil {
		return s, err
	}
	return s, s.Check()
}

// CountedOrders is rank.Options.Counted as a query on the orders index, for baskets of at least minSize.
func (s Settings) CountedOrders(now time.Time, minSize int) cluster.Query {
	filters := []cluster.Query{cluster.Range("products.length", cluster.Bounds{From: minSize, Below: basket.MaxProducts + 1})}
	for _, span := range s.LeftOut(now) {
		filters = append(filters, cluster.Not(cluster.Between("@timestamp", span.From, span.Below)))
	}
	excluded := append([]string{basket.ExcludedCustomer}, s.ExcludeCustomers...)
	for customers := range slices.Chunk(excluded, cluster.MaxTerms) {
		filters = append(filters, cluster.Not(cluster.Terms("customer_id", customers)))
	}
	return cluster.All(filters...)
}

// LiveList counts a product's partners in the orders index now.
func (s Settings) LiveList(ctx context.Context, shop store.Store, product string, hidden []string, now time.Time) (list []rank.Entry, err error) {
	if slices.Contains(s.ExcludeProducts, product) {
		return nil, nil
	}
	over := cluster.Over{Index: shop.Orders(), Query: cluster.All(cluster.Term("products.ids", product), s.CountedOrders(now, 2))}
	buckets, _, err := shop.TopTerms(ctx, over, cluster.Top{
		Field:   "products.ids",
		Limit:   rank.ListLength,
		Exclude: slices.Concat([]string{product}, hidden, s.ExcludeProducts),
	})
	for _, bucket := range buckets {
		if bucket.Count >= int64(s.MinCount) {
			list = append(list, rank.Entry{ID: bucket.Key, Count: bucket.Count, Score: float64(bucket.Count)})
		}
	}
	return list, err
}

// Equal compares settings as they are stored, where an empty list is no list.
func (s Settings) Equal(other Settings) bool {
	a, _ := json.Marshal(s, json.Deterministic(true))
	b, _ := json.Marshal(other, json.Deterministic(true))
	return bytes.Equal(a, b)
}
