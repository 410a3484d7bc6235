package summary

import (
	"cmp"
	"slices"

	"recs/internal/events/event"
	"recs/internal/storage"
)

// visitorFacts gather a visitor's lists and purchases, in any order.
type visitorFacts struct {
	// firstHeldOut and firstServed are the first meetings with a list's place in each group, or 0.
	firstHeldOut, firstServed int64
	purchases                 purchases
}

func (v *visitorFacts) add(e *event.Event) {
	at := cmp.Or(e.Time, storage.AfterAllDates)
	switch {
	case e.Type == event.Purchase:
		v.purchases.add(e, at)
	case e.Holdout:
		v.firstHeldOut = earlier(v.firstHeldOut, at)
	default:
		v.firstServed = earlier(v.firstServed, at)
	}
}

// earlier takes 0 for never.
func earlier(a, b int64) int64 {
	if compareTimes(a, b) < 0 {
		return a
	}
	return b
}

// describe adds nothing for a visitor who has met no list's place.
func (v *visitorFacts) describe(summary *storage.Summary) {
	met := earlier(v.firstHeldOut, v.firstServed)
	if met == 0 {
		return
	}
	if met != storage.AfterAllDates {
		summary.Time = met
	}
	visitor := &storage.Visitor{HeldOut: met == v.firstHeldOut}
	if v.firstHeldOut != 0 && v.firstServed != 0 {
		visitor.MixedAt = max(v.firstHeldOut, v.firstServed)
	}
	orders := slices.DeleteFunc(v.purchases.orders(), func(o order) bool { return o.at < met })
	if len(orders) > 0 {
		visitor.BoughtAt = orders[0].at
		visitor.Steps = revenueSteps(orders)
	}
	summary.Visitor = visitor
}

// revenueSteps takes the orders by time.
func revenueSteps(orders []order) []storage.RevenueStep {
	var steps []storage.RevenueStep
	spent := make(map[string]float64)
	for _, o := range orders {
		if o.revenue == 0 {
			continue
		}
		before := spent[o.currency]
		after := before + o.revenue
		spent[o.currency] = after
		step := storage.RevenueStep{
			At:       o.at,
			Currency: o.currency,
			Revenue:  o.revenue,
			Squares:  after*after - before*before,
		}
		if before == 0 {
			step.Buyers = 1
		}
		steps = append(steps, step)
	}
	return steps
}
