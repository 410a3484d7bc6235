package rank

import (
	"math"

	"recs/internal/lists/basket"
)

// Weighing says how much a basket counts under ByAuto. The zero value counts each in full.
type Weighing struct {
	// SizePenalty weighs a basket of n products by (n-1) to the power of minus this.
	SizePenalty float64 `json:"size_penalty"`
	// HalfLifeDays is the age at which a basket is halfway to the weight of an old one; 0 ignores age.
	HalfLifeDays float64 `json:"half_life_days"`
	// Today is the day from which ages count. It stands still, so that a day's passing changes no weight.
	Today int64 `json:"today"`
}

const (
	sizeUnit = 1 << 12
	ageUnit  = 1 << 8
	// WholeBasket is the weight of a basket that counts in full.
	WholeBasket = sizeUnit * ageUnit

	// oldWeight is what remains of a basket however old, since a slow seller has no others.
	oldWeight = 0.1
	// After so many half-lives a basket is simply old.
	halfLivesToOld = 8
)

// IsPlain reports whether a weight is simply a count.
func (w Weighing) IsPlain() bool {
	return w.SizePenalty == 0 && w.HalfLifeDays == 0
}

// Scales are a weighing as whole numbers, with which a cluster's script comes to the very sums that Go does.
type Scales struct {
	BySize []int64 `json:"by_size"`
	// ByAge is by whole days. The last is that of all older baskets, and an undated or later basket has the first.
	ByAge []int64 `json:"by_age"`
	// LastMoment is the last millisecond of the day from which ages count.
	LastMoment int64 `json:"last_moment"`
}

// Scales works out the numbers.
func (w Weighing) Scales() Scales {
	scales := Scales{ByAge: []int64{ageUnit}, LastMoment: w.Today + Day - 1}
	for size := range basket.MaxProducts + 1 {
		share := math.Pow(float64(max(size-1, 1)), -w.SizePenalty)
		scales.BySize = append(scales.BySize, max(int64(share*sizeUnit), 1))
	}
	for age := 1.0; age <= halfLivesToOld*w.HalfLifeDays; age++ {
		share := oldWeight + (1-oldWeight)*math.Exp2(-age/w.HalfLifeDays)
		scales.ByAge = append(scales.ByAge, int64(share*ageUnit))
	}
	return scales
}

// Of is the weight of an order that has a basket.
func (s *Scales) Of(order basket.Order) int64 {
	var age int64
	if order.Time != 0 {
		age = min(max((s.LastMoment-order.Time)/Day, 0), int64(len(s.ByAge)-1))
	}
	return s.BySize[order.Size] * s.ByAge[age]
}

// Weighed is an entry that is ranked by the sum of its baskets' weights.
func Weighed(id string, count, weight int64) Entry {
	return Entry{ID: id, Count: count, Score: float64(weight) / WholeBasket}
}
