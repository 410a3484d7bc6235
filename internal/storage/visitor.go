package storage

import (
	"slices"

	"recs/internal/base/rawjson"
	"recs/internal/cluster"
	"recs/internal/events/event"
)

// The fields of a visitor's summary. Its TimeField is when the visitor first met a list's place.
const (
	// VisitorHeldOut is missing from one who has met none.
	VisitorHeldOut  = "held_out"
	VisitorMixedAt  = "mixed_at"
	VisitorBoughtAt = "bought_at"
	// VisitorSteps is nested, and has the fields of a RevenueStep.
	VisitorSteps = "steps"

	StepAt       = "steps.at"
	StepCurrency = "steps.currency"
	StepBuyers   = "steps.buyers"
	StepRevenue  = "steps.revenue"
	StepSquares  = "steps.squares"
)

// AfterAllDates is the time, in a Visitor, of an event that has none.
const AfterAllDates int64 = 1 << 52

// VisitorKind summarises the lists that a visitor met, and what they bought.
var VisitorKind = SummaryKind{KeyField: EventVisitor}

var visitorEventTypes = []string{event.Shown, event.Purchase}

func visitorKeyOf(e *event.Event) event.Key {
	if !slices.Contains(visitorEventTypes, e.Type) {
		return event.NoKey
	}
	return e.Visitor
}

// Events matches the events that are in some summary of this kind.
func (k SummaryKind) Events() cluster.Query {
	if k == VisitorKind {
		return cluster.All(cluster.Terms(EventType, visitorEventTypes), cluster.Exists(k.KeyField))
	}
	return cluster.Exists(k.KeyField)
}

// Visitor is what became of one who met a list's place. It dates everything, so that a report can
// tell how things stood at any time. Times are in epoch milliseconds, and 0 is never.
type Visitor struct {
	// HeldOut is the group of the first meeting.
	HeldOut bool
	// MixedAt is the first meeting in the other group.
	MixedAt int64
	// BoughtAt is the first order from the first meeting on.
	BoughtAt int64
	Steps    []RevenueStep
}

// RevenueStep is what an order adds to the visitor's sums in its currency.
type RevenueStep struct {
	At       int64
	Currency string
	// Buyers is 1 for the visitor's first order in the currency, and otherwise 0.
	Buyers  int64
	Revenue float64
	// Squares is by how much the square of the visitor's revenue grew.
	Squares float64
}

func (v *Visitor) addFields(source *rawjson.Object) {
	source.Bool(VisitorHeldOut, v.HeldOut)
	if v.MixedAt != 0 {
		source.Int(VisitorMixedAt, v.MixedAt)
	}
	if v.BoughtAt != 0 {
		source.Int(VisitorBoughtAt, v.BoughtAt)
	}
	if len(v.Steps) > 0 {
		source.Append(VisitorSteps, v.appendSteps)
	}
}

func (v *Visitor) appendSteps(dst []byte) []byte {
	dst = append(dst, '[')
	for i, step := range v.Steps {
		if i > 0 {
			dst = append(dst, ',')
		}
		object := rawjson.NewObject(dst)
		object.Int("at", step.At)
		object.String("currency", step.Currency)
		object.Int("buyers", step.Buyers)
		object.Float("revenue", step.Revenue)
		object.Float("squares", step.Squares)
		dst = object.Close()
	}
	return append(dst, ']')
}
