package recommend

import (
	"cmp"
	"context"
	"fmt"
	"iter"
	"slices"
	"strings"

	"github.com/zeebo/xxh3"

	"recs/internal/catalog"
	"recs/internal/rank"
)

// picker builds one list.
type picker struct {
	*Recommender
	request Request
	anchors []anchor
	// items past `checked` are candidates that the catalogue has not yet been asked about.
	items   []Item
	checked int
	ids     []string
}

func (p *picker) fill(ctx context.Context) error {
	if err := p.take(ctx, p.candidates, p.request.Limit); err != nil {
		return err
	}
	// The last place goes to a new product where it would hold a weak guess anyway.
	const shortest = 3
	last := p.request.Limit - 1
	if len(p.items) < max(p.request.Limit, shortest) || p.items[last].Source != SameCategory && p.items[last].Source != BestSeller {
		return nil
	}
	err := p.take(ctx, p.newcomers(p.anchors[0].category), p.request.Limit+1)
	if len(p.items) > p.request.Limit {
		p.items = slices.Delete(p.items, last, last+1)
	}
	return err
}

// take adds candidates until the list has the wanted length. It asks the catalogue about
// them in batches, which grow while a filter turns most away.
func (p *picker) take(ctx context.Context, candidates iter.Seq[Item], wanted int) error {
	spare, tried := 0, 0
	for item := range candidates {
		if tried++; tried > maxCandidates {
			break
		}
		if !p.allowed(item.ID) {
			continue
		}
		if p.items = append(p.items, item); len(p.items) < wanted+spare {
			continue
		}
		if err := p.check(ctx, wanted); err != nil || len(p.items) == wanted {
			return err
		}
		spare = min(4*spare+4, 500)
	}
	return p.check(ctx, wanted)
}

func (p *picker) allowed(id string) bool {
	return !p.hidden[id] &&
		!slices.ContainsFunc(p.anchors, func(a anchor) bool { return a.id == id }) &&
		!slices.ContainsFunc(p.items, func(item Item) bool { return item.ID == id }) &&
		!slices.ContainsFunc(p.request.Exclude, func(excluded string) bool { return p.counted(excluded) == id })
}

// check names the candidates, and drops those that are unavailable or filtered out.
func (p *picker) check(ctx context.Context, wanted int) error {
	candidates := p.items[p.checked:]
	if len(candidates) == 0 {
		return nil
	}
	p.ids = slices.Grow(p.ids[:0], len(candidates))
	for _, item := range candidates {
		p.ids = append(p.ids, item.ID)
	}
	for i := 0; i < len(candidates) && len(p.variantOf) > 0; i++ {
		p.ids = append(p.ids, cmp.Or(p.variantOf[candidates[i].ID], candidates[i].ID))
	}
	products, err := p.source.Products(ctx, p.ids, len(p.request.Filters) > 0)
	if err != nil {
		return err
	}
	p.items = p.items[:p.checked]
	for i, item := range candidates {
		product := &products[i]
		if p.variantOf[item.ID] != "" {
			// Whether any of its variants is available was settled by the sync.
			*product = product.Over(products[len(candidates)+i])
			product.Unavailable = false
		}
		if item.Name = product.Name; len(p.items) < wanted && !product.Unavailable && p.passes(item.ID, product) {
			p.items = append(p.items, item)
		}
	}
	p.checked = len(p.items)
	return nil
}

func (p *picker) passes(id string, product *catalog.Product) bool {
	if len(p.request.Filters) == 0 {
		return true
	}
	_, seller := p.place(id)
	product.Seller = cmp.Or(product.Seller, seller)
	met := make(map[string]bool)
	for _, filter := range p.request.Filters {
		field, value, _ := strings.Cut(filter, "=")
		met[field] = met[field] || product.Has(field, value)
	}
	for _, ok := range met {
		if !ok {
			return false
		}
	}
	return true
}

// candidates yields products from the strongest reason to the weakest.
func (p *picker) candidates(yield func(Item) bool) {
	offer := func(source string, ids []string) bool {
		return !slices.ContainsFunc(ids, func(id string) bool { return !yield(Item{ID: id, Source: source}) })
	}
	for _, pin := range p.settings.Pins {
		applies := pin.For == "*" || slices.ContainsFunc(p.anchors, func(a anchor) bool { return a.id == p.counted(pin.For) })
		if applies && !offer(Pinned, pin.Products) {
			return
		}
	}
	for _, entry := range merged(p.anchors, func(l Lists) []rank.Entry { return l.Bought }) {
		if !yield(Item{ID: entry.ID, Count: entry.Count, Score: entry.Score, Source: BoughtTogether}) {
			return
		}
	}
	if p.request.NoFallback {
		return
	}
	for _, entry := range merged(p.anchors, func(l Lists) []rank.Entry { return l.Viewed }) {
		if !yield(Item{ID: entry.ID, Source: ViewedTogether}) {
			return
		}
	}
	sellers := p.fillers().sellers
	for tier, source := range [...]string{SameSeller, SameSeller, SameCategory} {
		for _, a := range p.anchors {
			g := [...]group{{a.seller, a.category}, {seller: a.seller}, {category: a.category}}[tier]
			known := [...]bool{a.seller != "" && a.category != "", a.seller != "", a.category != ""}[tier]
			if known && !offer(source, sellers[g]) {
				return
			}
		}
	}
	if offer(BestSeller, sellers[group{}]) {
		p.newcomers("")(yield)
	}
}

// newcomers starts at a different product for each anchor, so that all get shown somewhere.
func (p *picker) newcomers(category string) iter.Seq[Item] {
	ids := p.fillers().newcomers[category]
	start := int(xxh3.HashString(p.anchors[0].id) >> 33)
	return func(yield func(Item) bool) {
		for i := range ids {
			if !yield(Item{ID: ids[(start+i)%len(ids)], Source: New}) {
				return
			}
		}
	}
}

// explain gives each item its reason, and returns why there are no real pairs, if there are none.
func (p *picker) explain() string {
	for i := range p.items {
		p.items[i].Why = p.why(p.items[i])
	}
	has := func(test func(anchor) bool) bool { return slices.ContainsFunc(p.anchors, test) }
	switch {
	case slices.ContainsFunc(p.items, func(item Item) bool { return item.Source == BoughtTogether }):
		return ""
	case has(func(a anchor) bool { return len(a.Bought) > 0 }):
		return "Its partners were all left out by pins, rules, exclusions or filters."
	case has(func(a anchor) bool { return slices.Contains(p.settings.ExcludeProducts, a.id) }):
		return "It is one of the excluded products."
	case !has(func(a anchor) bool { return p.shelf[a.id] != nil && p.shelf[a.id].Sales > 0 }):
		return "It is in no order that counts: it has not sold, or its orders were cancelled, returned, excluded or outside the window."
	case p.settings.MinCount > 1:
		return fmt.Sprintf("No product that may be shown is in %d or more of its orders.", p.settings.MinCount)
	}
	return "It has sold, but never with a product that may be shown."
}

func (p *picker) why(item Item) string {
	category, seller := p.place(item.ID)
	switch item.Source {
	case Pinned:
		return "Pinned by a rule."
	case BoughtTogether:
		orders := fmt.Sprint(item.Count, " orders")
		if item.Count == 1 {
			orders = "1 order"
		}
		if p.settings.Plain() {
			return "Bought together in " + orders + "."
		}
		return fmt.Sprintf("Bought together in %s; its %s score is %.4g.", orders, p.settings.Ranking, item.Score)
	case ViewedTogether:
		return "Viewed in the same visits."
	case SameSeller:
		return "A recent best seller of the same seller, " + seller + "."
	case SameCategory:
		return "A recent best seller in the same category, " + category + "."
	case New:
		return "In the catalogue, and not sold yet."
	}
	return "One of the shop's recent best sellers."
}
