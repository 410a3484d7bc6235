package server

import (
	"context"
	"sync/atomic"

	"recs/internal/analytics/facet"
	"recs/internal/analytics/report"
	"recs/internal/cluster"
	"recs/internal/events/collector"
	"recs/internal/lists/assortment"
	"recs/internal/lists/basket"
	"recs/internal/lists/catalog"
	"recs/internal/lists/listcache"
	"recs/internal/lists/rank"
	"recs/internal/lists/recommend"
	"recs/internal/lists/rulebook"
	"recs/internal/lists/rules"
	"recs/internal/lists/settings"
	"recs/internal/ops/status"
	"recs/internal/storage"
)

// fakeShop stands for every feature. It gives the answers that a test sets, and notes what it was asked.
type fakeShop struct {
	// failure is the answer of every feature, if it is set.
	failure   error
	outage    error
	products  recommend.Memory
	customers recommend.Customers
	matches   []catalog.Product
	receipt   collector.Receipt
	health    collector.Health
	result    report.Result
	facets    facet.Result
	status    status.Status
	rules     []rules.Rule

	bodies         []string
	senders        []collector.Sender
	reportRequests []report.Request
	facetRequests  []facet.Request
	recentRequests []report.RecentRequest
}

func newFakeShop() *fakeShop {
	return &fakeShop{
		products: recommend.Memory{
			Catalog: map[string]catalog.Product{
				"MUG":  {ID: "MUG", Name: "Mug"},
				"TEA":  {ID: "TEA", Name: "Tea", Fields: `{"colour":"green"}`},
				"POT":  {ID: "POT", Name: "Teapot", Fields: `{"colour":"red"}`},
				"MILK": {ID: "MILK", Name: "Milk"},
			},
			Tables: map[storage.ListKind]rank.Table{
				storage.BoughtTogether: {"MUG": {rank.Counted("TEA", 3), rank.Counted("POT", 2)}},
			},
		},
		receipt: collector.Receipt{Accepted: 1},
		result:  report.Result{Table: &report.Table{Rows: []report.Row{{Key: "tea", Name: "tea", Count: 7}}}},
	}
}

func (s *fakeShop) features() features {
	const cacheBytes = 1 << 20
	// The cache is never run, so it only keeps replies and its client needs no address.
	unconnected := storage.NewShop(new(cluster.Client), "tea")
	return features{
		names:     unconnected.Names,
		lists:     s,
		replies:   listcache.New(unconnected, cacheBytes),
		catalog:   s,
		rules:     s,
		collector: s,
		eventCounters: eventCounters{
			accepted:      counterAt(30),
			rejected:      counterAt(20),
			undeliverable: counterAt(10),
		},
		analytics: s,
		history:   s,
		status:    s,
		signedOut: new(signedOut),
	}
}

func counterAt(value int64) *atomic.Int64 {
	counter := new(atomic.Int64)
	counter.Store(value)
	return counter
}

func (s *fakeShop) Recommender(context.Context) (*recommend.Recommender, error) {
	if s.failure != nil {
		return nil, s.failure
	}
	sales := map[string]int64{"MILK": 9, "MUG": 6, "TEA": 5, "POT": 4}
	stock := assortment.New()
	stock.SetCatalog(s.products.Catalog, assortment.WholeImport)
	for id := range sales {
		stock.NoteSale(id, basket.Sale{})
	}
	stock.SetSales(sales)
	recommender := recommend.New(s.products, stock.Offer(assortment.Choices{}), settings.Defaults())
	return recommender.WithCustomers(s.customers), nil
}

func (s *fakeShop) Outage() error {
	return s.outage
}

func (s *fakeShop) FindProducts(context.Context, string, int) ([]catalog.Product, error) {
	return s.matches, s.failure
}

func (s *fakeShop) Products(ctx context.Context, ids []string) ([]catalog.Product, error) {
	return s.products.Products(ctx, ids, false)
}

func (s *fakeShop) ListRules(context.Context) (rulebook.Listing, error) {
	return rulebook.Listing{Rules: s.rules}, s.failure
}

func (s *fakeShop) AddRule(ctx context.Context, known rulebook.Products, draft rulebook.Draft) (rules.Rule, error) {
	if err := known.CheckKnown(ctx, draft.Product); err != nil {
		return rules.Rule{}, err
	}
	return rules.Rule{ID: "r1", Kind: draft.Kind, Product: draft.Product}, nil
}

func (s *fakeShop) RemoveRule(_ context.Context, id string) (rules.Rule, error) {
	return rules.Rule{ID: id}, s.failure
}

func (s *fakeShop) Accept(body string, sender collector.Sender) (collector.Receipt, error) {
	s.bodies = append(s.bodies, body)
	s.senders = append(s.senders, sender)
	return s.receipt, s.failure
}

func (s *fakeShop) Health() collector.Health {
	return s.health
}

func (s *fakeShop) Report(_ context.Context, request report.Request) (report.Result, error) {
	s.reportRequests = append(s.reportRequests, request)
	return s.result, s.failure
}

func (s *fakeShop) Facets(_ context.Context, request facet.Request) (facet.Result, error) {
	s.facetRequests = append(s.facetRequests, request)
	return s.facets, s.failure
}

func (s *fakeShop) DataVersion(context.Context) (string, error) {
	return "1", nil
}

func (s *fakeShop) RecentlyViewed(_ context.Context, request report.RecentRequest) (report.Recent, error) {
	s.recentRequests = append(s.recentRequests, request)
	return report.Recent{}, s.failure
}

func (s *fakeShop) Status(context.Context) (status.Status, error) {
	return s.status, s.failure
}
