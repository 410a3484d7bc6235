package rank

import (
	"runtime"
	"sync"
	"sync/atomic"

	"recs/internal/lists/basket"
	"recs/internal/lists/returns"
)

// Lists ranks the partners of every product in the given orders.
func Lists(set *basket.Set, orders []uint32, options Options, shape Shape) Table {
	r := newRanker(set, orders, options, shape)
	lists := make([][]Entry, set.Products.Len())
	var next atomic.Int64
	var workers sync.WaitGroup
	for range runtime.GOMAXPROCS(0) {
		workers.Go(func() {
			t := newTally(len(lists))
			for product := next.Add(1) - 1; product < int64(len(lists)); product = next.Add(1) - 1 {
				lists[product] = r.listOf(uint32(product), t)
			}
		})
	}
	workers.Wait()

	table := make(Table, len(lists))
	for product, list := range lists {
		if len(list) > 0 {
			table[set.Products.At(uint32(product))] = list
		}
	}
	return table
}

// ranker holds all that is the same for every product's list. It is only read once it is made.
type ranker struct {
	*index
	options Options
	shape   Shape
	// These are by product.
	hidden    []bool
	placeByID []uint32

	// weights are by order, under ByWeight or a weighing. boosts are by product, under ByWeight.
	weights []int64
	boosts  []float64
	// voters is how many baskets, or customers, hold each product,
	// and allVoters how many there are, under ByLikelihood.
	voters    []float64
	allVoters float64
}

func newRanker(set *basket.Set, orders []uint32, options Options, shape Shape) *ranker {
	r := &ranker{
		index:     newIndex(set, orders, options.OncePerCustomer),
		options:   options,
		shape:     shape,
		hidden:    make([]bool, set.Products.Len()),
		placeByID: placesByID(set),
	}
	for product := range r.hidden {
		r.hidden[product] = shape.Visibility.Hidden(set.Products.At(uint32(product)))
	}
	switch {
	case !shape.Weighing.IsPlain():
		r.weights = scaledWeights(set, orders, shape.Weighing.Scales())
	case options.Ranking == ByWeight:
		today := Today(set, orders)
		r.weights = basketWeights(set, orders, options, today)
		r.boosts = trendBoosts(set, orders, r.weights, options.TrendBoost, today)
	case options.Ranking == ByLikelihood:
		r.countAllVoters(orders)
	}
	return r
}

func (r *ranker) countAllVoters(orders []uint32) {
	if r.byCustomer {
		orders = sortedByCustomer(r.set, orders)
	}
	r.allVoters = r.countVoters(orders)
	r.voters = make([]float64, len(r.hidden))
	for product := range r.voters {
		r.voters[product] = r.countVoters(r.ordersOf(uint32(product)))
	}
}

// tally is one worker's scratch space, indexed by partner and left clean after each product.
type tally struct {
	counts []uint32
	// Baskets add up in weights, or in votes where customers count once.
	weights []int64
	votes   []vote
	touched []uint32
	best    []candidate
}

// vote adds up weights. Of one voter's baskets only the heaviest counts.
type vote struct {
	total, heaviest int64
	voter           int
}

func (v *vote) add(voter int, weight int64) {
	if v.voter != voter {
		*v = vote{total: v.total + weight, heaviest: weight, voter: voter}
	} else if weight > v.heaviest {
		v.total += weight - v.heaviest
		v.heaviest = weight
	}
}

type candidate struct {
	score   float64
	product uint32
}

func newTally(products int) *tally {
	return &tally{counts: make([]uint32, products), weights: make([]int64, products), votes: make([]vote, products)}
}

func (r *ranker) listOf(product uint32, t *tally) []Entry {
	id := r.set.Products.At(product)
	isWanted := r.shape.Only == nil || r.shape.Only[id]
	if !isWanted || len(r.ordersOf(product)) == 0 || r.shape.Visibility.Excluded(id) {
		return nil
	}
	switch {
	case r.byCustomer:
		r.count(product, t)
		r.countVotes(product, t)
	case r.weights != nil:
		r.countAndWeigh(product, t)
	default:
		r.count(product, t)
	}
	r.pickBest(product, r.shape.Returned[id], t)

	list := make([]Entry, len(t.best))
	for i, c := range t.best {
		list[i] = Entry{ID: r.set.Products.At(c.product), Count: int64(t.counts[c.product]), Score: c.score}
		if r.options.Ranking == ByWeight || r.options.Ranking == ByLikelihood {
			list[i].Score = Significant(c.score)
		}
	}
	for _, partner := range t.touched {
		t.counts[partner] = 0
		t.weights[partner] = 0
		if r.byCustomer {
			t.votes[partner] = vote{}
		}
	}
	return list
}

func (r *ranker) count(product uint32, t *tally) {
	counts, touched := t.counts, t.touched[:0]
	for _, order := range r.ordersOf(product) {
		for _, partner := range r.set.Basket(order) {
			if counts[partner] == 0 {
				touched = append(touched, partner)
			}
			counts[partner]++
		}
	}
	t.touched = touched
}

func (r *ranker) countAndWeigh(product uint32, t *tally) {
	counts, weights, touched := t.counts, t.weights, t.touched[:0]
	for _, order := range r.ordersOf(product) {
		weight := r.weights[order]
		for _, partner := range r.set.Basket(order) {
			if counts[partner] == 0 {
				touched = append(touched, partner)
			}
			counts[partner]++
			weights[partner] += weight
		}
	}
	t.touched = touched
}

func (r *ranker) countVotes(product uint32, t *tally) {
	orders := r.ordersOf(product)
	voter := 0
	for i, order := range orders {
		if !r.sameVoter(orders, i) {
			voter++
		}
		weight := int64(fullWeight)
		if r.weights != nil {
			weight = r.weights[order]
		}
		for _, partner := range r.set.Basket(order) {
			t.votes[partner].add(voter, weight)
		}
	}
}

// pickBest keeps the best partners in order, by insertion. losses are the product's share of Shape.Returned.
func (r *ranker) pickBest(product uint32, losses map[string]int64, t *tally) {
	best, length := t.best[:0], r.shape.Length
	for _, partner := range t.touched {
		if partner == product || r.hidden[partner] || int(t.counts[partner]) < r.options.MinCount {
			continue
		}
		c := candidate{score: r.score(product, partner, t), product: partner}
		if c.score <= 0 || len(best) == length && !r.beats(c, best[length-1]) {
			continue
		}
		if losses != nil && returns.Often(int64(t.counts[partner]), losses[r.set.Products.At(partner)]) {
			continue
		}
		best = append(best[:min(len(best), length-1)], c)
		for i := len(best) - 1; i > 0 && r.beats(c, best[i-1]); i-- {
			best[i], best[i-1] = best[i-1], c
		}
	}
	t.best = best
}

func (r *ranker) beats(a, b candidate) bool {
	return a.score > b.score || a.score == b.score && r.placeByID[a.product] < r.placeByID[b.product]
}

func (r *ranker) score(product, partner uint32, t *tally) float64 {
	together := float64(t.counts[partner])
	if r.byCustomer {
		together = float64(t.votes[partner].total) / fullWeight
	} else if r.weights != nil {
		together = float64(t.weights[partner]) / fullWeight
	}
	switch {
	case r.voters != nil:
		return Likelihood(together, r.voters[product], r.voters[partner], r.allVoters)
	case r.boosts != nil:
		return together * r.boosts[partner]
	}
	return together
}

// All answers a request from orders in memory.
func All(set *basket.Set, request Request) Result {
	options := request.Options
	counted := options.Counted(set, request.Now)
	shape := request.Shape(options.ReturnedPairs(set, request.Now))
	result := Result{Only: request.Only, Today: Today(set, counted), Returned: shape.Returned}
	result.Lists = Lists(set, counted, options, shape)
	result.Sold = SoldIn(set, counted, result.Today)
	return result
}
