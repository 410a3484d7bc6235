// Package evaluate measures lists on a shop's own later orders.
package evaluate

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"recs/internal/lists/offline"
	"recs/internal/lists/rank"
	"recs/internal/lists/recommend"
	"recs/internal/lists/settings"
)

const (
	// depth is the length of the lists that are judged.
	depth = 10
	// Below enoughOrders, the interval of a recall is about as wide as the differences between rankings.
	enoughOrders = 300
	z95          = 1.959964
)

// Row is how one way of making lists did.
type Row struct {
	Name       string  `json:"name"`
	Recall     float64 `json:"recall"`
	RecallLow  float64 `json:"recall_low"`
	RecallHigh float64 `json:"recall_high"`
	// Gain is the recall less that of plain counts, order by order.
	Gain        float64 `json:"gain"`
	GainLow     float64 `json:"gain_low"`
	GainHigh    float64 `json:"gain_high"`
	HitRate     float64 `json:"hit_rate"`
	HitRateLow  float64 `json:"hit_rate_low"`
	HitRateHigh float64 `json:"hit_rate_high"`
	// Coverage is the share of products that are in some list.
	Coverage float64 `json:"coverage"`
	// Popularity is the share of baskets that hold the average entry.
	Popularity float64 `json:"popularity"`
}

// Report is an evaluation.
type Report struct {
	TrainOrders int `json:"train_orders"`
	// TestOrders are the later orders that have two products or more.
	TestOrders int    `json:"test_orders"`
	EnoughData bool   `json:"enough_data"`
	Advice     string `json:"advice"`
	Rows       []Row  `json:"rows"`
	// Tuned is the settings that tuning chose, and Config the same for recs.yaml.
	Tuned  *Tuned `json:"tuned,omitempty"`
	Config string `json:"config,omitempty"`
}

// split is earlier orders to learn from, and the baskets that came after.
type split struct {
	train *offline.Shop
	at    time.Time
	test  [][]string
	// share is the share of the earlier baskets that holds each product.
	share map[string]float64
}

// Run judges each ranking on the last tenth of the orders. Tuning never sees those.
func Run(ctx context.Context, load offline.Loader, rules settings.Settings, tune bool) (Report, error) {
	all, err := load(offline.EveryOrder)
	if err != nil {
		return Report{}, err
	}
	s, err := newSplit(load, all, rules)
	if err != nil {
		return Report{}, err
	}
	report := Report{
		TrainOrders: s.train.Set.WithSale(),
		TestOrders:  len(s.test),
		EnoughData:  len(s.test) >= enoughOrders,
	}
	report.Advice = "There are enough orders to compare rankings; trust a gain whose interval is above 0."
	if !report.EnoughData {
		report.Advice = fmt.Sprintf("Only %d of the later orders have two products or more, and about %d are needed "+
			"to compare rankings. Import more history, or keep the defaults.", len(s.test), enoughOrders)
	}
	plain := rules
	plain.Ranking, plain.OncePerCustomer, plain.MinCount, plain.Pins = rank.ByCount, false, 1, nil
	baseline, err := s.lists(ctx, plain, true)
	if err != nil {
		return report, err
	}
	plainRecalls, _ := s.score(baseline)
	report.Rows = []Row{s.row("best_sellers", s.bestSellers(plain), plainRecalls),
		s.row("plain_counts", baseline, plainRecalls)}
	judge := func(name string, candidate settings.Settings) error {
		lists, err := s.lists(ctx, candidate, false)
		report.Rows = append(report.Rows, s.row(name, lists, plainRecalls))
		return err
	}
	for _, ranking := range rank.Rankings {
		candidate := rules
		candidate.Ranking = ranking
		if err := judge(ranking, candidate); err != nil {
			return report, err
		}
	}
	if !tune {
		return report, nil
	}
	best, err := search(ctx, load, s.train, rules)
	if err != nil {
		return report, err
	}
	report.Tuned = tunedOf(best)
	report.Config = report.Tuned.config()
	return report, judge("tuned", best)
}

// newSplit cuts a shop's orders at nine tenths, by time, or by position where they have none.
func newSplit(load offline.Loader, shop *offline.Shop, rules settings.Settings) (*split, error) {
	set := shop.Set
	orders := make([]uint32, len(set.Orders))
	for number := range orders {
		orders[number] = uint32(number)
	}
	slices.SortStableFunc(orders, func(a, b uint32) int {
		if set.Orders[a].Time == set.Orders[b].Time && set.Orders[a].Time != 0 {
			return strings.Compare(set.OrderIDs.At(a), set.OrderIDs.At(b))
		}
		return cmp.Compare(set.Orders[a].Time, set.Orders[b].Time)
	})
	cut := len(orders) * 9 / 10
	early := make([]bool, len(orders))
	for _, number := range orders[:cut] {
		early[number] = true
	}
	s := &split{share: make(map[string]float64)}
	unlimited := rules.Options
	unlimited.WindowDays = 0
	offer := shop.Products.Offer(rules.Choices())
	for _, number := range unlimited.Counted(set, time.Time{}) {
		ids := slices.DeleteFunc(set.AppendIDs(nil, set.Basket(number)), offer.Excluded)
		if !early[number] && len(ids) > 1 {
			s.test = append(s.test, ids)
		}
		for i := 0; early[number] && i < len(ids); i++ {
			s.share[ids[i]] += 1 / float64(cut)
		}
	}
	if cut == 0 || len(s.test) == 0 {
		return nil, fmt.Errorf("%w: none of the last tenth of the %d orders has two products; "+
			"import more history", ErrTooFewOrders, len(orders))
	}
	s.at = time.UnixMilli(set.Orders[orders[cut-1]].Time)
	var err error
	s.train, err = load(func(order string) bool {
		number, known := set.OrderIDs.Find(order)
		return known && early[number]
	})
	return s, err
}

// ErrTooFewOrders means that there is nothing to test on.
var ErrTooFewOrders = errors.New("there is not enough data to evaluate")

// lists are what `recs export` would give after training.
func (s *split) lists(ctx context.Context, rules settings.Settings, noFallback bool) (map[string][]string, error) {
	recommender := s.train.Recommender(rules, s.at, offline.OnlyProducts)
	lists := make(map[string][]string)
	for _, id := range recommender.Offer().Products() {
		response, err := recommender.Recommend(ctx, recommend.Request{
			Products:   []string{id},
			Limit:      depth,
			NoFallback: noFallback,
		})
		if err != nil {
			return nil, err
		}
		ids := make([]string, len(response.Recommendations))
		for i, item := range response.Recommendations {
			ids[i] = item.ID
		}
		lists[id] = ids
	}
	return lists, ctx.Err()
}

func (s *split) bestSellers(rules settings.Settings) map[string][]string {
	recommender := s.train.Recommender(rules, s.at, offline.OnlyProducts)
	best := recommender.BestSellers(depth + 1)
	lists := make(map[string][]string)
	for _, anchor := range recommender.Offer().Products() {
		others := slices.DeleteFunc(slices.Clone(best), func(id string) bool { return id == anchor })
		lists[anchor] = others[:min(len(others), depth)]
	}
	return lists
}

// score gives each test order its recall and hit rate: each
// product in turn is the anchor, and the others are to be found.
func (s *split) score(lists map[string][]string) (recalls, hits []float64) {
	inOrder := make(map[string]bool)
	for _, products := range s.test {
		clear(inOrder)
		for _, id := range products {
			inOrder[id] = true
		}
		var found, lucky float64
		for _, anchor := range products {
			before := found
			for _, id := range lists[anchor] {
				if inOrder[id] {
					found++
				}
			}
			lucky += min(found-before, 1)
		}
		size := float64(len(products))
		recalls, hits = append(recalls, found/size/min(size-1, depth)), append(hits, lucky/size)
	}
	return recalls, hits
}

func (s *split) row(name string, lists map[string][]string, plainRecalls []float64) Row {
	recalls, hits := s.score(lists)
	gains := make([]float64, len(recalls))
	for i := range gains {
		gains[i] = recalls[i] - plainRecalls[i]
	}
	row := Row{Name: name}
	row.Recall, row.RecallLow, row.RecallHigh = estimate(recalls, 0)
	row.Gain, row.GainLow, row.GainHigh = estimate(gains, -1)
	row.HitRate, row.HitRateLow, row.HitRateHigh = estimate(hits, 0)
	shown, entries := make(map[string]bool), 0.0
	for _, list := range lists {
		for _, id := range list {
			shown[id], entries, row.Popularity = true, entries+1, row.Popularity+s.share[id]
		}
	}
	row.Coverage, row.Popularity = round(float64(len(shown))/max(float64(len(lists)),
		1)), round(row.Popularity/max(entries, 1))
	return row
}

// estimate is a mean and its 95% interval, within [least, 1].
func estimate(values []float64, least float64) (mean, low, high float64) {
	n, squares := float64(len(values)), 0.0
	for _, value := range values {
		mean += value / n
	}
	for _, value := range values {
		squares += (value - mean) * (value - mean)
	}
	margin := 1.0
	if n > 1 {
		margin = z95 * math.Sqrt(squares/(n-1)/n)
	}
	return round(mean), round(max(mean-margin, least)), round(min(mean+margin, 1))
}

func round(value float64) float64 { return math.Round(value*1e6) / 1e6 }
