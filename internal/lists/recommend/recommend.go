// Package recommend turns stored lists into the list that a shop shows: merged for a cart,
// filtered, pinned, and filled where it is short. It reads only through its Reader.
package recommend

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"recs/internal/lists/assortment"
	"recs/internal/lists/catalog"
	"recs/internal/lists/model"
	"recs/internal/lists/rules"
	"recs/internal/lists/searched"
	"recs/internal/lists/settings"
	"recs/internal/storage"
)

// maxIDBytes is the longest id that a cluster stores.
const maxIDBytes = 512

// Reader is where lists and products are read from. Each answer is in the order of ids, which it must not keep.
type Reader interface {
	Lists(ctx context.Context, ids []string) ([]storage.ProductLists, error)
	// Products gives Product.Fields too if whole is set. A product that the catalogue
	// lacks is marked as missing, and one that could not be looked up is zero.
	Products(ctx context.Context, ids []string, whole bool) ([]catalog.Product, error)
}

// Recommender is safe for concurrent use.
type Recommender struct {
	reader   Reader
	offer    *assortment.Offer
	settings settings.Settings
	rules    rules.Index
	// customers is nil where all are strangers.
	customers Customers
	fillers   func() *fillers
	scorer    func() *model.Scorer
	charts    *charts
	names     func() *names
	findables func() []findable
	// searches is nil where none are known.
	searches Searches
}

// New does not copy the offer, which must be that of the settings. Its only rules are the settings' pins.
func New(reader Reader, offer *assortment.Offer, chosen settings.Settings) *Recommender {
	r := &Recommender{reader: reader, offer: offer, settings: chosen}
	r.fillers = sync.OnceValue(func() *fillers { return newFillers(offer) })
	r.names = sync.OnceValue(func() *names { return newNames(offer) })
	r.findables = sync.OnceValue(func() []findable { return newFindables(offer) })
	r.scorer = sync.OnceValue(offer.Scorer)
	r.charts = newCharts(offer, r.fillers)
	return r.WithRules(nil)
}

// WithCustomers is the same recommender, but one that knows the shop's customers.
func (r *Recommender) WithCustomers(customers Customers) *Recommender {
	knowing := *r
	knowing.customers = customers
	return &knowing
}

// WithRules is the same recommender under other rules, which is cheap. The settings' pins come after theirs.
func (r *Recommender) WithRules(active []rules.Rule) *Recommender {
	ruled := *r
	ruled.rules = rules.NewIndex(slices.Concat(active, r.settings.PinRules()), r.offer)
	return &ruled
}

// Offer is the shop's products as of the last sync. It must not be changed.
func (r *Recommender) Offer() *assortment.Offer {
	return r.offer
}

// BestSellers are the shop's, up to limit.
func (r *Recommender) BestSellers(limit int) []string {
	best := r.fillers().bestSellers[group{}]
	return slices.Clone(best[:min(limit, len(best))])
}

// Recommend gives one list. Of a cart, products that are unknown are passed over unless all are.
func (r *Recommender) Recommend(ctx context.Context, request Request) (Response, error) {
	return r.recommendInto(ctx, request, nil)
}

// recommendInto may overwrite a buffer with the list.
func (r *Recommender) recommendInto(ctx context.Context, request Request, buffer []Item) (Response, error) {
	if err := request.Check(); err != nil {
		return Response{}, err
	}
	q := &query{Recommender: r, request: request, fields: request.FieldNames()}
	// Check has read them.
	q.filters, _ = catalog.ParseFilters(request.Filters)
	err := q.prepare(ctx)
	if errors.Is(err, ErrUnknownProduct) && request.Unknown == ListBestSellers {
		return r.bestSellersInstead(ctx, request)
	}
	if err != nil {
		return Response{}, err
	}
	items, err := pick(ctx, q, buffer)
	if err != nil {
		return Response{}, err
	}
	response := Response{Recommendations: items}
	if request.Explain {
		q.explain(items)
		response.Why = q.whyShort(items)
	}
	return response, nil
}

// query is a request with its products looked up.
type query struct {
	*Recommender
	request Request
	filters []catalog.Filter
	fields  []string
	// asked are the request's products, and anchors those of them that may have a list.
	asked, anchors []anchor
	// sources are those of the kind of list that was asked for.
	sources []source
	// found are the searches like the request's.
	found searched.Found

	// hints are the anchors of question.Hints, of which the first viewsHinted were viewed and the rest bought.
	hints       []anchor
	viewsHinted int
	question    model.Question
	// blend is nil unless candidates are blended.
	blend      *model.Blend
	candidates []model.Candidate
}

// prepare reads what the sources need.
func (q *query) prepare(ctx context.Context) error {
	p, err := q.request.plan()
	if err != nil {
		return err
	}
	if p.takesProducts {
		if err := q.findCart(ctx); err != nil {
			return err
		}
		if len(q.anchors) == 0 && q.request.Customer == "" {
			// Only things that have no list were named.
			return nil
		}
	}
	q.sources = p.sources
	if p.prepare == nil {
		return nil
	}
	return p.prepare(ctx, q)
}

func (q *query) findCart(ctx context.Context) (err error) {
	hasCustomer := q.request.Customer != ""
	if hasCustomer && len(q.request.Products) == 0 {
		return nil
	}
	q.asked, err = q.findAnchors(ctx, q.request.Products)
	if hasCustomer && errors.Is(err, ErrUnknownProduct) {
		// The customer is still something to go by.
		return nil
	}
	q.anchors = q.asked
	isExcluded := func(a anchor) bool { return q.offer.Excluded(a.id) }
	if slices.ContainsFunc(q.asked, isExcluded) {
		q.anchors = slices.DeleteFunc(slices.Clone(q.asked), isExcluded)
	}
	return err
}

// guides are the products that a short list is filled by: the cart's, or else those that hint at a customer's wants.
func (q *query) guides() []anchor {
	if len(q.anchors) > 0 {
		return q.anchors
	}
	return q.hints
}

// anchor is a product that a list is for.
type anchor struct {
	id    string
	name  string
	place group
	lists storage.ProductLists
	// returnedWith may not fill its list.
	returnedWith []string
}

func (r *Recommender) anchorOf(id string, lists storage.ProductLists) anchor {
	a := anchor{id: id, name: r.offer.Name(id), place: placeOf(r.offer, id), lists: lists}
	if item := r.offer.Items[id]; item != nil {
		a.returnedWith = item.ReturnedWith
	}
	return a
}

func (r *Recommender) findAnchors(ctx context.Context, asked []string) ([]anchor, error) {
	ids := make([]string, 0, len(asked))
	for _, id := range asked {
		id = r.offer.CountedAs(strings.TrimSpace(id))
		if id != "" && len(id) <= maxIDBytes && !slices.Contains(ids, id) {
			ids = append(ids, id)
		}
	}
	lists, err := r.reader.Lists(ctx, ids)
	if err != nil {
		return nil, err
	}
	var anchors []anchor
	var strangers []string
	for i, id := range ids {
		if r.offer.Knows(id) || len(lists[i]) > 0 {
			anchors = append(anchors, r.anchorOf(id, lists[i]))
		} else {
			strangers = append(strangers, id)
		}
	}
	newcomers, err := r.findUnsynced(ctx, strangers)
	if err == nil && len(anchors)+len(newcomers) == 0 {
		return nil, UnknownProduct(strings.Join(asked, ", "))
	}
	return append(anchors, newcomers...), err
}

// UnknownProduct is ErrUnknownProduct for an id.
func UnknownProduct(id string) error {
	return fmt.Errorf("the product %.200q %w as of the last sync; ids are compared exactly", id, ErrUnknownProduct)
}

// findUnsynced finds the products that have joined the catalogue since the last sync.
func (r *Recommender) findUnsynced(ctx context.Context, ids []string) ([]anchor, error) {
	if len(ids) == 0 {
		return nil, nil
	}
	products, err := r.reader.Products(ctx, ids, false)
	var anchors []anchor
	for _, product := range products {
		if product.ID != "" && !product.FromOrders {
			place := group{seller: product.Seller, category: product.Category}
			anchors = append(anchors, anchor{id: product.ID, name: product.Name, place: place})
		}
	}
	return anchors, err
}

// CheckKnown fails with ErrUnknownProduct for an id that no list can be asked for.
func (r *Recommender) CheckKnown(ctx context.Context, id string) error {
	_, err := r.findAnchors(ctx, []string{id})
	return err
}

// RulesAllow reports whether no rule keeps a product out of another's list.
func (r *Recommender) RulesAllow(list, product string) bool {
	if r.rules.Hides(product) || r.rules.Blocks(list, product) {
		return false
	}
	variants := r.offer.Variants(product)
	return len(variants) == 0 || slices.ContainsFunc(variants, func(id string) bool { return !r.rules.Hides(id) })
}
