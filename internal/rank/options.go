// Package rank turns baskets into each product's list of partners. Its functions
// are pure, and their results do not depend on the order of the input.
package rank

import (
	"fmt"
	"slices"
	"time"

	"recs/internal/basket"
	"recs/internal/privacy/pseudonym"
)

// ListLength is the number of partners kept for a product.
const ListLength = 20

// Day is a day in milliseconds.
const Day = int64(24 * time.Hour / time.Millisecond)

// The rankings.
const (
	ByCount      = "count"
	ByWeight     = "weighted"
	ByLikelihood = "llr"
)

// Rankings are the names that Options.Ranking takes.
var Rankings = []string{ByCount, ByWeight, ByLikelihood}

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

// Defaults rank by plain counts. The weights apply only to ByWeight.
func Defaults() Options {
	return Options{Ranking: ByCount, HalfLifeDays: 60, SizePenalty: 0.5, MinCount: 1}
}

// Span is [From, Below) in epoch milliseconds.
type Span struct {
	From  int64 `json:"from"`
	Below int64 `json:"below"`
}

// Check names the option that is out of range.
func (o Options) Check() error {
	switch {
	case !slices.Contains(Rankings, o.Ranking):
		return fmt.Errorf("--ranking %q is not one of %v", o.Ranking, Rankings)
	case !(o.HalfLifeDays >= 0 && o.WindowDays >= 0 && o.MinCount >= 1):
		return fmt.Errorf("--half-life and --window cannot be negative, and --min-count (%d) must be 1 or more", o.MinCount)
	case !(o.SizePenalty >= 0 && o.SizePenalty <= 2 && o.TrendBoost >= 0 && o.TrendBoost <= 2):
		return fmt.Errorf("--size-penalty (%g) and --trend-boost (%g) must be from 0 to 2", o.SizePenalty, o.TrendBoost)
	}
	return nil
}

// Plain reports whether a score is simply the count.
func (o Options) Plain() bool { return o.Ranking == ByCount && !o.OncePerCustomer }

// LeftOut are the spans of time whose orders do not count. A Span's From may be 0, for no limit.
func (o Options) LeftOut(now time.Time) []Span {
	if o.WindowDays == 0 {
		return o.ExcludeDates
	}
	return append(slices.Clone(o.ExcludeDates), Span{Below: now.UnixMilli() - int64(o.WindowDays*float64(Day))})
}

// Counted are the numbers of the orders that count. Undated orders pass every test of time.
func (o Options) Counted(set *basket.Set, now time.Time) []uint32 {
	customers := map[basket.Customer]bool{basket.CustomerOf(basket.ExcludedCustomer): true}
	for _, id := range o.ExcludeCustomers {
		customers[basket.CustomerOf(pseudonym.Digest(id))] = id != ""
	}
	leftOut := o.LeftOut(now)
	counted := make([]uint32, 0, len(set.Orders))
	for number, order := range set.Orders {
		within := func(s Span) bool { return (s.From == 0 || s.From <= order.Time) && order.Time < s.Below }
		if len(set.Basket(uint32(number))) > 0 && !customers[order.Customer] && (order.Time == 0 || !slices.ContainsFunc(leftOut, within)) {
			counted = append(counted, uint32(number))
		}
	}
	return counted
}
