package server

import (
	"context"
	"fmt"
	"time"

	"recs/internal/analytics/facet"
	"recs/internal/analytics/report"
	"recs/internal/events/collector"
	"recs/internal/lists/catalog"
	"recs/internal/lists/listcache"
	"recs/internal/lists/recommend"
	"recs/internal/lists/rulebook"
	"recs/internal/lists/rules"
	"recs/internal/ops/status"
	"recs/internal/storage"
)

// features are all that the handlers see of a shop.
type features struct {
	names storage.Names

	lists   listSource
	replies *listcache.Cache
	catalog productCatalog
	rules   ruleBook

	collector     eventCollector
	eventCounters eventCounters
	analytics     analytics
	history       customerHistory

	status    statusReader
	signedOut *signedOut
}

func featuresOf(shop *storage.Shop, cache *listcache.Cache, events *collector.Collector, ended *signedOut) features {
	// No caller should be kept waiting while the cluster is down.
	stored := storedShop{shop: shop.Impatient()}
	cached := cachedShop{cache: cache}
	return features{
		names:     shop.Names,
		lists:     cached,
		replies:   cache,
		catalog:   cached,
		rules:     stored,
		collector: events,
		eventCounters: eventCounters{
			accepted:      &events.Accepted,
			rejected:      &events.Rejected,
			undeliverable: &events.Undeliverable,
		},
		analytics: stored,
		history:   stored,
		status:    stored,
		signedOut: ended,
	}
}

// cachedShop gives the features that go by the last sync that could be read.
type cachedShop struct {
	cache *listcache.Cache
}

func (c cachedShop) Recommender(ctx context.Context) (*recommend.Recommender, error) {
	view, err := c.cache.Current(ctx)
	if err != nil {
		return nil, err
	}
	return view.Recommender, nil
}

func (c cachedShop) Outage() error {
	return c.cache.Outage()
}

func (c cachedShop) FindProducts(ctx context.Context, text string, limit int) ([]catalog.Product, error) {
	view, err := c.cache.Current(ctx)
	if err != nil {
		return nil, err
	}
	return view.Stored.Catalog.Find(ctx, text, limit)
}

func (c cachedShop) Products(ctx context.Context, ids []string) ([]catalog.Product, error) {
	return c.cache.Products(ctx, ids, false)
}

// storedShop gives the features that ask the cluster each time.
type storedShop struct {
	shop *storage.Shop
}

func (s storedShop) ListRules(ctx context.Context) (rulebook.Listing, error) {
	return rulebook.List(ctx, s.shop)
}

func (s storedShop) AddRule(ctx context.Context, known rulebook.Products, draft rulebook.Draft) (rules.Rule, error) {
	return rulebook.Add(ctx, s.shop, known, draft, time.UTC)
}

func (s storedShop) RemoveRule(ctx context.Context, id string) (rules.Rule, error) {
	return rulebook.Remove(ctx, s.shop, id)
}

func (s storedShop) Report(ctx context.Context, request report.Request) (report.Result, error) {
	return report.Run(ctx, s.shop, request)
}

func (s storedShop) Facets(ctx context.Context, request facet.Request) (facet.Result, error) {
	return facet.Run(ctx, s.shop, request)
}

func (s storedShop) DataVersion(ctx context.Context) (string, error) {
	imports, err := s.shop.Imports.Version(ctx)
	if err != nil {
		return "", err
	}
	erasures, err := s.shop.Tombstones.Version(ctx)
	if err != nil {
		return "", err
	}
	return fmt.Sprint(imports, erasures), nil
}

func (s storedShop) RecentlyViewed(ctx context.Context, request report.RecentRequest) (report.Recent, error) {
	return report.RecentlyViewed(ctx, s.shop, request)
}

// Status does not queue behind the reports: it is light, and is wanted most when they are piling up.
func (s storedShop) Status(ctx context.Context) (status.Status, error) {
	const timeout = 5 * time.Second
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	return status.Read(ctx, s.shop, status.DefaultLimits, spellForOperator)
}
