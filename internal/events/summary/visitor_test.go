package summary

import (
	"slices"
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"
	"pgregory.net/rapid"

	"recs/internal/events/event"
	"recs/internal/storage"
	"recs/internal/testkit/seeded"
)

func meeting(at int64, heldOut bool) event.Event {
	return event.Event{Type: event.Shown, Time: at, List: event.List{Holdout: heldOut}}
}

func purchase(at int64, sale event.Sale, items ...event.Item) event.Event {
	location := event.Location{ID: strconv.FormatInt(at, 10)}
	return event.Event{Location: location, Type: event.Purchase, Time: at, Sale: sale, Items: items}
}

func visitorOf(events ...event.Event) *storage.Visitor {
	builder := NewBuilder(storage.VisitorKind)
	for _, e := range events {
		builder.Add(&storage.StoredEvent{Event: e})
	}
	for summary := range builder.Summaries {
		return summary.Visitor
	}
	return nil
}

func TestAVisitorsOrdersCountFromTheFirstMeeting(t *testing.T) {
	visitor := visitorOf(
		purchase(5, event.Sale{OrderID: "before", Currency: "EUR", Total: 99}),
		meeting(10, true),
		purchase(11, event.Sale{OrderID: "before", Currency: "EUR", Total: 99}),
		purchase(12, event.Sale{}),
		purchase(13, event.Sale{Currency: "EUR", Total: 3}),
		purchase(14, event.Sale{Currency: "USD", Total: 5}),
		purchase(15, event.Sale{Currency: "EUR", Total: 3}),
		meeting(20, false),
	)
	assert.Equal(t, &storage.Visitor{HeldOut: true, MixedAt: 20, BoughtAt: 12, Steps: []storage.RevenueStep{
		{At: 13, Currency: "EUR", Buyers: 1, Revenue: 3, Squares: 9},
		{At: 14, Currency: "USD", Buyers: 1, Revenue: 5, Squares: 25},
		{At: 15, Currency: "EUR", Revenue: 3, Squares: 27},
	}}, visitor)
	assert.Nil(t, visitorOf(purchase(1, event.Sale{Total: 3})), "one who met no list is in no group")
}

func TestAnOrderCountsOnceHoweverItIsReported(t *testing.T) {
	sale := event.Sale{OrderID: "1", Currency: "EUR"}
	tea := event.Item{ProductID: "TEA", Quantity: 2, Price: 4}
	mug := event.Item{ProductID: "MUG", Price: 2}
	whole := purchase(2, sale, tea, mug)
	public := purchase(3, event.Sale{OrderID: "1", Currency: "USD", Total: 500})
	public.PostedAt = 3
	for name, reports := range map[string][]event.Event{
		"twice":               {whole, purchase(3, sale, tea, mug)},
		"a product at a time": {purchase(2, sale, tea), purchase(3, sale, mug)},
		"with shipping":       {whole, purchase(3, event.Sale{OrderID: "1", Currency: "EUR", Total: 15})},
		"first with no money": {purchase(2, event.Sale{OrderID: "1"}), purchase(3, sale, tea, mug)},
		"also by anyone":      {whole, public},
	} {
		want := []storage.RevenueStep{{At: 2, Currency: "EUR", Buyers: 1, Revenue: 10, Squares: 100}}
		assert.Equal(t, want, visitorOf(append(reports, meeting(1, false))...).Steps, name)
	}
}

func TestAVisitorIsTheSameInAnyOrderAndWithRepeats(t *testing.T) {
	anyEvent := rapid.Custom(func(t *rapid.T) event.Event {
		at := rapid.Int64Range(0, 20).Draw(t, "at")
		if rapid.Bool().Draw(t, "shown") {
			return meeting(at, rapid.Bool().Draw(t, "held out"))
		}
		sale := event.Sale{
			OrderID:  rapid.SampledFrom([]string{"", "1", "2", "3"}).Draw(t, "order"),
			Currency: rapid.SampledFrom([]string{"", "EUR", "USD"}).Draw(t, "currency"),
			Total:    float64(rapid.IntRange(0, 3).Draw(t, "total")),
		}
		e := purchase(at, sale, event.Item{
			ProductID: rapid.SampledFrom([]string{"TEA", "MUG"}).Draw(t, "product"),
			Price:     rapid.SampledFrom([]float64{0, 0.1, 0.7}).Draw(t, "price"),
		})
		e.PostedAt = rapid.Int64Range(0, 1).Draw(t, "posted")
		return e
	})
	seeded.Check(t, func(t *rapid.T) {
		events := rapid.SliceOfN(anyEvent, 1, 60).Draw(t, "events")
		again := append(rapid.Permutation(events).Draw(t, "shuffled"), events...)
		assert.Equal(t, visitorOf(events...), visitorOf(again...))
	})
}

func TestNoScriptCanGrowAVisitorPastTheLimit(t *testing.T) {
	events := []event.Event{meeting(1, false)}
	for i := range int64(3 * maxPurchaseLines) {
		events = append(events, purchase(2+i, event.Sale{Total: 1}))
	}
	forwards := visitorOf(events...)
	slices.Reverse(events)
	assert.Len(t, forwards.Steps, maxPurchaseLines)
	assert.Equal(t, forwards, visitorOf(events...))
}
