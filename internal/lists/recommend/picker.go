package recommend

import (
	"cmp"
	"context"
	"slices"
	"sync"

	"recs/internal/lists/catalog"
	"recs/internal/lists/rules"
)

const (
	// maxCandidates bounds the search for products that pass a narrow filter.
	maxCandidates = 5000
	// maxSpare bounds the candidates that the catalogue is asked about beyond those that a list needs.
	maxSpare = 500
	// A list that is shorter has no place to give to a new product.
	shortestWithNew = 3
)

// picker builds one list from the candidates of its sources.
type picker struct {
	query   *query
	variety variety
	// taken are the products that may not be picked (again), each as it counts.
	taken map[string]bool
	// items past checked are candidates that the catalogue has not yet been asked about.
	items   []Item
	checked int

	// These are the buffers of a look-up.
	ids      []string
	products []catalog.Product
	lookups  []lookup
}

// pickers are reused for their buffers, which would otherwise cost an export a third of its time.
var pickers = sync.Pool{New: func() any { return &picker{taken: make(map[string]bool)} }}

func pick(ctx context.Context, q *query, buffer []Item) ([]Item, error) {
	limit := q.request.Limit
	if len(q.sources) == 0 {
		return []Item{}, nil
	}
	p := pickers.Get().(*picker)
	defer pickers.Put(p)
	clear(p.taken)
	p.query = q
	p.variety.reset(q)
	p.items = slices.Grow(buffer[:0], limit+1)
	p.checked = 0
	for _, a := range q.anchors {
		p.taken[a.id] = true
	}
	for id := range q.unwanted {
		p.taken[id] = true
	}
	for _, id := range q.request.Exclude {
		p.taken[q.offer.CountedAs(id)] = true
	}
	if err := p.fill(ctx, q.sources, limit); err != nil {
		return nil, err
	}
	if len(p.items) < max(limit, shortestWithNew) || !isWeakGuess(p.items[limit-1]) || len(q.anchors) == 0 {
		return p.items, nil
	}
	if err := p.fill(ctx, []source{newInCategory}, limit+1); err != nil {
		return nil, err
	}
	if len(p.items) > limit {
		p.items = slices.Delete(p.items, limit-1, limit)
	}
	return p.items, nil
}

func isWeakGuess(item Item) bool {
	return item.Source == SameCategory || item.Source == BestSeller
}

// fill adds candidates until the list has the wanted length. It asks the catalogue
// about them in batches, which grow while a filter turns most away.
func (p *picker) fill(ctx context.Context, from []source, wanted int) error {
	var current source
	var spare, tried int
	var failure error
	wantsMore := func() bool { return failure == nil && p.checked < wanted && tried < maxCandidates }
	consider := func(item Item) bool {
		tried++
		item.Source = cmp.Or(item.Source, current.name)
		allowed := current.always || !p.query.wasReturnedWith(item.ID)
		if allowed && p.take(item) && len(p.items) >= wanted+spare {
			failure = p.check(ctx, wanted)
			spare = min(4*spare+4, maxSpare)
		}
		return wantsMore()
	}
	for _, source := range from {
		if wantsMore() && (source.always || !p.query.request.NoFallback) {
			current = source
			source.candidates(p.query, consider)
		}
	}
	if failure != nil {
		return failure
	}
	return p.check(ctx, wanted)
}

// take adds a candidate, unless what is known without the catalogue rules it out.
func (p *picker) take(item Item) bool {
	q := p.query
	product := q.offer.CountedAs(item.ID)
	if p.taken[product] || !q.mayShow(product) || product != item.ID && !q.mayShow(item.ID) {
		return false
	}
	if q.isBlockedByHint(product, item.Source) || !p.variety.allows(&item) {
		return false
	}
	p.taken[product] = true
	p.items = append(p.items, item)
	return true
}

func (q *query) wasReturnedWith(id string) bool {
	return slices.ContainsFunc(q.anchors, func(a anchor) bool { return slices.Contains(a.returnedWith, id) })
}

func (q *query) mayShow(id string) bool {
	if q.offer.Hidden(id) && !q.offer.MayBeNew(id) {
		return false
	}
	if q.rules.IsEmpty() {
		return true
	}
	if len(q.anchors) == 0 {
		return q.RulesAllow(rules.EveryList, id)
	}
	return !slices.ContainsFunc(q.anchors, func(a anchor) bool { return !q.RulesAllow(a.id, id) })
}

// check names the candidates, and drops those that cannot be bought or are filtered out.
func (p *picker) check(ctx context.Context, wanted int) error {
	candidates := p.items[p.checked:]
	if len(candidates) == 0 {
		return nil
	}
	if err := p.lookUp(ctx, candidates); err != nil {
		return err
	}
	p.items = p.items[:p.checked]
	for i, item := range candidates {
		if len(p.items) == wanted {
			// It was not needed, and may be offered again.
			delete(p.taken, p.query.offer.CountedAs(item.ID))
		} else if p.variety.allows(&item) && p.query.describe(&item, p.lookups[i]) {
			p.variety.note(&item)
			p.items = append(p.items, item)
		}
	}
	p.checked = len(p.items)
	return nil
}
