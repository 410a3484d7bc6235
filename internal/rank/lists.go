package rank

import (
	"cmp"
	"math"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"recs/internal/basket"
)

// unit is a basket's full weight. Weights are whole numbers so that sums do not depend on their order.
const unit = 1 << 30

// trendDays is the half-life of the sales that TrendBoost calls recent.
const trendDays = 14

// index lists the baskets of each product.
type index struct {
	Options
	set     *basket.Set
	hidden  []bool
	starts  []uint32
	orders  []uint32
	weights []int64
	// byID is each product's place in byte order.
	byID []uint32
	// voters is how many baskets, or customers, hold each product; electorate is how many there are.
	voters     []float64
	electorate float64
	boost      []float64
}

// Lists ranks the partners of every product in the given orders. Hidden products
// are in no list; excluded ones have none either.
func Lists(set *basket.Set, orders []uint32, options Options, hidden []string) Table {
	x := newIndex(set, orders, options, hidden)
	lists := make([][]Entry, set.Products.Len())
	var next atomic.Int64
	var workers sync.WaitGroup
	for range runtime.GOMAXPROCS(0) {
		workers.Go(func() {
			tally := newTally(len(lists))
			for product := next.Add(1) - 1; product < int64(len(lists)); product = next.Add(1) - 1 {
				lists[product] = x.best(uint32(product), tally)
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
	for _, id := range options.ExcludeProducts {
		delete(table, id)
	}
	return table
}

func newIndex(set *basket.Set, orders []uint32, options Options, hidden []string) *index {
	products := set.Products.Len()
	x := &index{Options: options, set: set, hidden: make([]bool, products), starts: make([]uint32, products+2), byID: make([]uint32, products)}
	for _, id := range slices.Concat(hidden, options.ExcludeProducts) {
		if product, ok := set.Products.Find(id); ok {
			x.hidden[product] = true
		}
	}
	if x.OncePerCustomer {
		orders = slices.SortedFunc(slices.Values(orders), func(a, b uint32) int { return cmp.Compare(set.Orders[a].Customer, set.Orders[b].Customer) })
	}
	for _, order := range orders {
		for _, product := range set.Basket(order) {
			x.starts[product+2]++
		}
	}
	for i := 2; i < len(x.starts); i++ {
		x.starts[i] += x.starts[i-1]
	}
	x.orders = make([]uint32, x.starts[products+1])
	for _, order := range orders {
		for _, product := range set.Basket(order) {
			x.orders[x.starts[product+1]] = order
			x.starts[product+1]++
		}
	}
	sorted := make([]uint32, products)
	for product := range sorted {
		sorted[product] = uint32(product)
	}
	slices.SortFunc(sorted, func(a, b uint32) int { return strings.Compare(set.Products.At(a), set.Products.At(b)) })
	for place, product := range sorted {
		x.byID[product] = uint32(place)
	}
	switch x.Ranking {
	case ByWeight:
		x.weigh(orders)
	case ByLikelihood:
		x.electorate, x.voters = x.countVoters(orders), make([]float64, products)
		for product := range x.voters {
			x.voters[product] = x.countVoters(x.ordersOf(uint32(product)))
		}
	}
	return x
}

func (x *index) ordersOf(product uint32) []uint32 {
	return x.orders[x.starts[product]:x.starts[product+1]]
}

// sameVoter reports whether orders[i] is by the customer of the order before it, and customers count once.
func (x *index) sameVoter(orders []uint32, i int) bool {
	if !x.OncePerCustomer || i == 0 {
		return false
	}
	customer := x.set.Orders[orders[i]].Customer
	return customer != 0 && customer == x.set.Orders[orders[i-1]].Customer
}

func (x *index) countVoters(orders []uint32) (voters float64) {
	for i := range orders {
		if !x.sameVoter(orders, i) {
			voters++
		}
	}
	return voters
}

func (x *index) weigh(orders []uint32) {
	today := Today(x.set, orders)
	x.weights = make([]int64, len(x.set.Orders))
	recent, all := make([]int64, len(x.hidden)), make([]int64, len(x.hidden))
	var allRecent, allWeight int64
	for _, number := range orders {
		order := x.set.Orders[number]
		weight, age := math.Pow(max(float64(order.Size-1), 1), -x.SizePenalty), 0.0
		if order.Time != 0 {
			age = float64(max(today-DayOf(order.Time), 0) / Day)
		}
		if x.HalfLifeDays > 0 {
			weight *= math.Exp2(-age / x.HalfLifeDays)
		}
		x.weights[number] = max(int64(weight*unit), 1)
		if x.TrendBoost > 0 {
			fresh := int64(float64(x.weights[number]) * math.Exp2(-age/trendDays))
			for _, product := range x.set.Basket(number) {
				recent[product], allRecent = recent[product]+fresh, allRecent+fresh
				all[product], allWeight = all[product]+x.weights[number], allWeight+x.weights[number]
			}
		}
	}
	if allRecent == 0 {
		return
	}
	x.boost = make([]float64, len(all))
	usual := float64(allRecent) / float64(allWeight)
	for product := range x.boost {
		// One made-up usual basket keeps a product with few sales near 1.
		x.boost[product] = math.Pow((float64(recent[product])/usual+unit)/float64(all[product]+unit), x.TrendBoost)
	}
}

// tally is one worker's scratch space, indexed by partner and left clean after each product.
type tally struct {
	counts  []uint32
	votes   []vote
	touched []uint32
	best    []candidate
}

// vote adds up weights. Of one voter's baskets only the heaviest counts.
type vote struct {
	total, heaviest int64
	voter           int
}

type candidate struct {
	score   float64
	product uint32
}

func newTally(products int) *tally {
	return &tally{counts: make([]uint32, products), votes: make([]vote, products)}
}

func (x *index) count(product uint32, t *tally) {
	orders, plain, voter := x.ordersOf(product), x.weights == nil && !x.OncePerCustomer, 0
	counts, touched := t.counts, t.touched[:0]
	for i, order := range orders {
		partners := x.set.Basket(order)
		for _, partner := range partners {
			if counts[partner]++; counts[partner] == 1 {
				touched = append(touched, partner)
			}
		}
		if plain {
			continue
		}
		if !x.sameVoter(orders, i) {
			voter++
		}
		weight := int64(unit)
		if x.weights != nil {
			weight = x.weights[order]
		}
		for _, partner := range partners {
			if v := &t.votes[partner]; v.voter != voter {
				*v = vote{v.total + weight, weight, voter}
			} else if weight > v.heaviest {
				*v = vote{v.total + weight - v.heaviest, weight, voter}
			}
		}
	}
	t.touched = touched
}

func (x *index) best(product uint32, t *tally) []Entry {
	x.count(product, t)
	best := t.best[:0]
	for _, partner := range t.touched {
		if partner == product || x.hidden[partner] || int(t.counts[partner]) < x.MinCount {
			continue
		}
		c := candidate{x.score(product, partner, t), partner}
		if c.score <= 0 || len(best) == ListLength && !x.beats(c, best[ListLength-1]) {
			continue
		}
		best = append(best[:min(len(best), ListLength-1)], c)
		for i := len(best) - 1; i > 0 && x.beats(c, best[i-1]); i-- {
			best[i], best[i-1] = best[i-1], c
		}
	}
	t.best = best
	list := make([]Entry, len(best))
	for i, c := range best {
		list[i] = Entry{ID: x.set.Products.At(c.product), Count: int64(t.counts[c.product]), Score: c.score}
		if x.Ranking != ByCount {
			list[i].Score = significant(c.score)
		}
	}
	for _, partner := range t.touched {
		t.counts[partner], t.votes[partner] = 0, vote{}
	}
	return list
}

func (x *index) beats(a, b candidate) bool {
	return a.score > b.score || a.score == b.score && x.byID[a.product] < x.byID[b.product]
}

func (x *index) score(product, partner uint32, t *tally) float64 {
	together := float64(t.counts[partner])
	if x.weights != nil || x.OncePerCustomer {
		together = float64(t.votes[partner].total) / unit
	}
	switch {
	case x.Ranking == ByLikelihood:
		return Likelihood(together, x.voters[product], x.voters[partner], x.electorate)
	case x.boost != nil:
		return together * x.boost[partner]
	}
	return together
}

// Likelihood is the G statistic of two products that are in a and b of all baskets, and together
// in some. It is 0 for a pair that meets no more often than chance would have it.
func Likelihood(together, a, b, all float64) float64 {
	if together*all <= a*b {
		return 0
	}
	cell := func(seen, row, column float64) float64 {
		if seen <= 0 {
			return 0
		}
		return seen * math.Log(seen*all/(row*column))
	}
	return 2 * (cell(together, a, b) + cell(a-together, a, all-b) + cell(b-together, all-a, b) + cell(all-a-b+together, all-a, all-b))
}

// significant keeps four digits, so that one more order does not change every stored score.
func significant(score float64) float64 {
	digits := 3 - int(math.Floor(math.Log10(score)))
	if digits < 0 {
		return math.Round(score/math.Pow10(-digits)) * math.Pow10(-digits)
	}
	return math.Round(score*math.Pow10(digits)) / math.Pow10(digits)
}
