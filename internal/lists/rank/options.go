// Package rank turns baskets into each product's list of partners. Its functions
// are pure, and their results do not depend on the order of the input.
package rank

import (
	"slices"
	"time"

	"recs/internal/base/advice"
	"recs/internal/lists/basket"
	"recs/internal/lists/returns"
	"recs/internal/privacy/pseudonym"
)

// ListLength is the number of partners kept for a product.
const ListLength = 20

// Day is a day in milliseconds.
const Day = int64(24 * time.Hour / time.Millisecond)

// The rankings.
const (
	// ByAuto is by count, until package learn finds something better.
	ByAuto       = "auto"
	ByCount      = "count"
	ByWeight     = "weighted"
	ByLikelihood = "llr"
)

// Rankings are the names that Options.Ranking takes.
var Rankings = []string{ByAuto, ByCount, ByWeight, ByLikelihood}

// Options say which orders count and how partners are ranked.
type Options struct {
	Ranking string `json:"ranking"`
	// HalfLifeDays is the age at which a basket weighs half; 0 ignores age.
	HalfLifeDays float64 `json:"half_life_days"`
	// SizePenalty weighs a basket of n products by (n-1) to the power of minus this.
	SizePenalty float64 `json:"size_penalty"`
	// TrendBoost multiplies a score by the partner's share of recent sales over its share of all sales, to this power.
	TrendBoost      float64 `json:"trend_boost"`
	OncePerCustomer bool    `json:"once_per_customer"`
	MinCount        int     `json:"min_count"`

	// WindowDays counts back from the clock; 0 is no window.
	WindowDays       float64  `json:"window_days"`
	ExcludeDates     []Span   `json:"exclude_dates"`
	ExcludeProducts  []string `json:"exclude_products"`
	ExcludeCustomers []string `json:"exclude_customers"`
}

// Defaults are those of a new shop. The weights apply only to ByWeight.
func Defaults() Options {
	return Options{Ranking: ByAuto, HalfLifeDays: 60, SizePenalty: 0.5, MinCount: 1}
}

// Span is [From, Below) in epoch milliseconds.
type Span struct {
	From  int64 `json:"from"`
	Below int64 `json:"below"`
}

// Check names the option that is out of range.
func (o Options) Check() error {
	// Each test is one that NaN fails.
	isPower := func(value float64) bool { return value >= 0 && value <= 2 }
	switch {
	case !slices.Contains(Rankings, o.Ranking):
		return advice.Errorf("%s %q is not one of %v", advice.Named("ranking"), o.Ranking, Rankings)
	case !(o.HalfLifeDays >= 0 && o.WindowDays >= 0 && o.MinCount >= 1):
		return advice.Errorf("%s and %s cannot be negative, and %s (%d) must be 1 or more",
			advice.Named("half-life"), advice.Named("window"), advice.Named("min-count"), o.MinCount)
	case !isPower(o.SizePenalty) || !isPower(o.TrendBoost):
		return advice.Errorf("%s (%g) and %s (%g) must be from 0 to 2",
			advice.Named("size-penalty"), o.SizePenalty, advice.Named("trend-boost"), o.TrendBoost)
	}
	return nil
}

// Plain reports whether an engine's score is simply the count, or a request's weighing of it.
func (o Options) Plain() bool {
	return (o.Ranking == ByCount || o.Ranking == ByAuto) && !o.OncePerCustomer
}

// LeftOut are the spans of time whose orders do not count. A Span's From may be 0, for no limit.
func (o Options) LeftOut(now time.Time) []Span {
	if o.WindowDays == 0 {
		return o.ExcludeDates
	}
	return append(slices.Clone(o.ExcludeDates), Span{Below: now.UnixMilli() - int64(o.WindowDays*float64(Day))})
}

// counter says which orders count, whatever their size. Undated orders pass every test of time.
type counter struct {
	excluded map[basket.Customer]bool
	leftOut  []Span
}

func (o Options) counter(now time.Time) counter {
	c := counter{
		excluded: map[basket.Customer]bool{basket.CustomerOf(basket.ExcludedCustomer): true},
		leftOut:  o.LeftOut(now),
	}
	for _, id := range o.ExcludeCustomers {
		c.excluded[basket.CustomerOf(pseudonym.Digest(id))] = id != ""
	}
	return c
}

func (c counter) counts(order basket.Order) bool {
	for _, span := range c.leftOut {
		if order.Time != 0 && (span.From == 0 || span.From <= order.Time) && order.Time < span.Below {
			return false
		}
	}
	return !c.excluded[order.Customer]
}

// Counted are the numbers of the orders that count and have a basket.
func (o Options) Counted(set *basket.Set, now time.Time) []uint32 {
	c := o.counter(now)
	counted := make([]uint32, 0, len(set.Orders))
	for number, order := range set.Orders {
		if len(set.Basket(uint32(number))) > 0 && c.counts(order) {
			counted = append(counted, uint32(number))
		}
	}
	return counted
}

// ReturnedPairs counts those of the orders that count.
func (o Options) ReturnedPairs(set *basket.Set, now time.Time) returns.Pairs {
	c := o.counter(now)
	var orders []returns.Order
	for number, returned := range set.Returned {
		if c.counts(set.Orders[number]) {
			kept := set.AppendIDs(nil, set.Basket(number))
			orders = append(orders, returns.Order{Kept: kept, Returned: set.AppendIDs(nil, returned)})
		}
	}
	return returns.CountPairs(orders)
}
