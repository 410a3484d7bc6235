// Package recommend turns stored lists into the list that a shop shows:
// merged for a cart, filtered, pinned, and filled where it is short.
package recommend

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"recs/internal/catalog"
	"recs/internal/input"
	"recs/internal/rank"
	"recs/internal/settings"
	"recs/internal/shelf"
)

// The reasons for an entry.
const (
	Pinned         = "pinned"
	BoughtTogether = "bought_together"
	ViewedTogether = "viewed_together"
	SameSeller     = "same_seller"
	SameCategory   = "same_category"
	BestSeller     = "best_seller"
	New            = "new"
)

// The limits of a request.
const (
	DefaultLimit = 10
	MaxLimit     = 100
	MaxCart      = 200
	// maxCandidates bounds the search for products that pass a narrow filter.
	maxCandidates = 5000
)

// The failures that are the caller's.
var (
	ErrUnknownProduct = errors.New("is in neither the orders nor the catalogue")
	ErrBadRequest     = errors.New("bad request")
)

// Request asks for one list.
type Request struct {
	// Products are one product, or a cart.
	Products   []string
	Limit      int
	NoFallback bool
	Explain    bool
	Exclude    []string
	// Filters are each FIELD=VALUE on the catalogue. Those on one field are alternatives.
	Filters []string
}

// Check refuses a request past the limits.
func (r Request) Check() error {
	if r.Limit < 1 || r.Limit > MaxLimit || len(r.Products) > MaxCart || len(r.Exclude) > 5*MaxCart || len(r.Filters) > MaxCart {
		return fmt.Errorf("%w: the limit must be from 1 to %d, with up to %d products, as many filters, and %d exclusions", ErrBadRequest, MaxLimit, MaxCart, 5*MaxCart)
	}
	for _, filter := range r.Filters {
		if strings.Index(filter, "=") < 1 {
			return fmt.Errorf("%w: the filter %q is not FIELD=VALUE", ErrBadRequest, filter)
		}
	}
	return nil
}

// Item is one entry of a list.
type Item struct {
	ID     string  `json:"id"`
	Name   string  `json:"name"`
	Count  int64   `json:"count"`
	Score  float64 `json:"score"`
	Source string  `json:"source"`
	Why    string  `json:"why,omitempty"`
}

// Response is a list.
type Response struct {
	Recommendations []Item `json:"recommendations"`
	// Why explains a list that has no real pairs, if that was asked for.
	Why string `json:"why,omitempty"`
}

// Lists are a product's stored lists.
type Lists struct{ Bought, Viewed []rank.Entry }

// Source is where lists and products are read from. Each answer is in the order of ids, with zero values for what is absent.
type Source interface {
	Lists(ctx context.Context, ids []string) ([]Lists, error)
	// Products gives Product.Fields too if whole is set.
	Products(ctx context.Context, ids []string, whole bool) ([]catalog.Product, error)
}

// Recommender is safe for concurrent use.
type Recommender struct {
	source   Source
	shelf    shelf.Shelf
	settings settings.Settings
	hidden   map[string]bool
	// variantOf has, for each parent, the variant that stands in for it where the catalogue is silent.
	variantOf map[string]string
	fillers   func() *fillers
}

// NewRecommender does not copy the shelf.
func NewRecommender(source Source, products shelf.Shelf, rules settings.Settings) *Recommender {
	r := &Recommender{source: source, shelf: products, settings: rules, hidden: make(map[string]bool), variantOf: make(map[string]string)}
	for _, id := range slices.Concat(products.Hidden(rules.Hide), rules.ExcludeProducts) {
		r.hidden[id] = true
	}
	for variant, parent := range products.Parents() {
		r.variantOf[parent] = min(variant, cmp.Or(r.variantOf[parent], variant))
	}
	r.fillers = sync.OnceValue(r.newFillers)
	return r
}

// anchor is a product that a list is for.
type anchor struct {
	id, category, seller string
	Lists
}

// Recommend gives one list. Of a cart, products that are unknown are passed over unless all are.
func (r *Recommender) Recommend(ctx context.Context, request Request) (Response, error) {
	if err := request.Check(); err != nil {
		return Response{}, err
	}
	anchors, err := r.anchors(ctx, request.Products)
	if err != nil {
		return Response{}, err
	}
	list := &picker{Recommender: r, request: request, anchors: anchors, items: make([]Item, 0, request.Limit)}
	if err := list.fill(ctx); err != nil {
		return Response{}, err
	}
	response := Response{Recommendations: list.items}
	if request.Explain {
		response.Why = list.explain()
	}
	return response, nil
}

// counted is the product that an id counts as.
func (r *Recommender) counted(id string) string {
	if len(r.variantOf) > 0 && r.shelf[id] != nil {
		return cmp.Or(r.shelf[id].Parent, id)
	}
	return id
}

// place is a product's category and seller as of the last sync.
func (r *Recommender) place(id string) (category, seller string) {
	for _, item := range [2]*shelf.Item{r.shelf[id], r.shelf[r.variantOf[id]]} {
		if item != nil {
			category, seller = cmp.Or(category, item.Category), cmp.Or(seller, item.SoldBy())
		}
	}
	return category, seller
}

func (r *Recommender) anchors(ctx context.Context, asked []string) (anchors []anchor, err error) {
	ids := make([]string, 0, len(asked))
	for _, id := range asked {
		if id = r.counted(strings.TrimSpace(id)); id != "" && len(id) <= input.MaxIDBytes && !slices.Contains(ids, id) {
			ids = append(ids, id)
		}
	}
	lists, err := r.source.Lists(ctx, ids)
	if err != nil {
		return nil, err
	}
	for i, id := range ids {
		a := anchor{id: id, Lists: lists[i]}
		if a.category, a.seller = r.place(id); !r.shelf[id].Known() && r.variantOf[id] == "" && len(a.Bought)+len(a.Viewed) == 0 {
			// It may have joined the catalogue since the last sync.
			found, err := r.source.Products(ctx, ids[i:i+1], false)
			if err != nil {
				return nil, err
			} else if found[0].ID == "" || found[0].FromOrders {
				continue
			}
			a.category, a.seller = found[0].Category, found[0].Seller
		}
		anchors = append(anchors, a)
	}
	if anchors == nil {
		return nil, fmt.Errorf("the product %.200q %w as of the last sync; ids are compared exactly", strings.Join(asked, ", "), ErrUnknownProduct)
	}
	return anchors, nil
}

// merged adds up the anchors' lists.
func merged(anchors []anchor, of func(Lists) []rank.Entry) []rank.Entry {
	if len(anchors) == 1 {
		return of(anchors[0].Lists)
	}
	var all []rank.Entry
	places := make(map[string]int)
	for _, a := range anchors {
		for _, entry := range of(a.Lists) {
			if place, ok := places[entry.ID]; ok {
				all[place].Count, all[place].Score = all[place].Count+entry.Count, all[place].Score+entry.Score
			} else {
				places[entry.ID], all = len(all), append(all, entry)
			}
		}
	}
	slices.SortFunc(all, func(a, b rank.Entry) int { return cmp.Or(cmp.Compare(b.Score, a.Score), strings.Compare(a.ID, b.ID)) })
	return all
}

// Products is the sorted ids of every product in the orders or the catalogue, as of the last sync.
func (r *Recommender) Products() []string {
	ids := make([]string, 0, len(r.shelf))
	for id, item := range r.shelf {
		if item.Known() {
			ids = append(ids, id)
		}
	}
	slices.Sort(ids)
	return ids
}

// Count is the number of Products.
func (r *Recommender) Count() (count int) {
	for _, item := range r.shelf {
		if item.Known() {
			count++
		}
	}
	return count
}

// BestSellers are the shop's, up to limit.
func (r *Recommender) BestSellers(limit int) []string {
	best := r.fillers().sellers[group{}]
	return slices.Clone(best[:min(limit, len(best))])
}
