// Package trend finds the products that sell clearly above their own past. It does no I/O.
package trend

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"recs/internal/lists/rank"
)

const (
	// leastBaskets keeps a few buyers from making a trend.
	leastBaskets = 5
	// leastLift is how many times its expected baskets a product must be in. Large sellers stray further than chance.
	leastLift = 1.5
	// margin is added to the evidence that the luckiest of all steady products would show.
	margin = 2
	// A rise is over once the last week has less than this part of its due share of it.
	fading = 0.7
)

// recentSpans are each set against the rest of the quarter. A slow shop needs the longer ones.
var recentSpans = []int{rank.Week, rank.Fortnight, rank.Month}

// Product is one that has sold.
type Product struct {
	ID   string
	Sold rank.Sold
}

// Rise is a product's trend.
type Rise struct {
	ID string
	// Baskets held it in the last Days, where its past and the shop's growth gave reason for Expected.
	Baskets, Days int64
	Expected      float64
	// evidence is the log-likelihood ratio against its having kept its pace.
	evidence float64
}

// strength is less for a product without a past, since launches would otherwise lead every list.
func (r Rise) strength() float64 {
	if r.Expected == 0 {
		return r.evidence / 2
	}
	return r.evidence
}

// Rises are the clearest first. A shop without dates has none.
func Rises(products []Product, today int64) []Rise {
	s := shop{today: today, first: today}
	tests := 0
	for _, product := range products {
		s.add(product.Sold)
		if product.Sold.Within[rank.Quarter] >= leastBaskets {
			tests += len(recentSpans)
		}
	}
	leastEvidence := math.Log(float64(max(tests, 1))) + margin

	var rises []Rise
	for _, product := range products {
		var best Rise
		for _, span := range recentSpans {
			if rise := s.riseOf(product, span); rise.evidence > best.evidence {
				best = rise
			}
		}
		if best.evidence >= leastEvidence {
			rises = append(rises, best)
		}
	}
	slices.SortFunc(rises, func(a, b Rise) int {
		return cmp.Or(cmp.Compare(b.strength(), a.strength()), strings.Compare(a.ID, b.ID))
	})
	return rises
}

// shop is the sales of all products together.
type shop struct {
	sold         rank.Sold
	today, first int64
}

func (s *shop) add(sold rank.Sold) {
	for span, baskets := range sold.Within {
		s.sold.Within[span] += baskets
	}
	if sold.First != 0 {
		s.first = min(s.first, sold.First)
	}
}

// daysSince includes both that day and today, and ends at a quarter.
func (s *shop) daysSince(time int64) int64 {
	return min((s.today-rank.DayOf(time))/rank.Day+1, rank.SpanDays[rank.Quarter])
}

// othersWithin estimates what all other products sold in some last days, as if evenly from one span's end to the next.
func (s *shop) othersWithin(days int64, own rank.Sold) float64 {
	var daysBefore, soldBefore int64
	for span, spanDays := range rank.SpanDays {
		spanDays = min(spanDays, s.daysSince(s.first))
		sold := s.sold.Within[span] - own.Within[span]
		if days <= spanDays {
			part := float64(days-daysBefore) / float64(spanDays-daysBefore)
			return float64(soldBefore) + part*float64(sold-soldBefore)
		}
		daysBefore = spanDays
		soldBefore = sold
	}
	return float64(soldBefore)
}

// dueShare is the part of a product's baskets of some days that the last of those days would have at a steady
// pace. It follows the shop's growth but not its decline, since to fall more slowly than the rest is no rise.
func (s *shop) dueShare(last, days int64, own rank.Sold) float64 {
	byTime := float64(last) / float64(days)
	others := s.othersWithin(days, own)
	if others == 0 {
		return byTime
	}
	return max(byTime, s.othersWithin(last, own)/others)
}

// riseOf is zero unless the product sold well above its past within a span, and still does.
func (s *shop) riseOf(product Product, span int) Rise {
	sold := product.Sold
	if sold.Within[span] < leastBaskets || sold.First == 0 {
		return Rise{}
	}
	// A product's past begins with its first sale. Only one that is just taking off is set against having sold nothing.
	days := s.daysSince(sold.First)
	if days <= rank.SpanDays[rank.Fortnight] {
		days = s.daysSince(s.first)
	}
	last := rank.SpanDays[span]
	if days <= last {
		return Rise{}
	}
	due := s.dueShare(last, days, sold)
	if due >= 1 {
		return Rise{}
	}
	recent := float64(sold.Within[span])
	past := float64(sold.Within[rank.Quarter]) - recent
	expected := past * due / (1 - due)
	weeksDue := recent * s.dueShare(rank.SpanDays[rank.Week], last, sold)
	if recent < leastLift*expected || float64(sold.Within[rank.Week]) < fading*weeksDue {
		return Rise{}
	}
	return Rise{
		ID:       product.ID,
		Baskets:  sold.Within[span],
		Days:     last,
		Expected: expected,
		evidence: surprise(recent, due*(recent+past)) + surprise(past, (1-due)*(recent+past)),
	}
}

// surprise is one count's term of a log-likelihood ratio.
func surprise(seen, expected float64) float64 {
	if seen == 0 {
		return 0
	}
	return seen * math.Log(seen/expected)
}
