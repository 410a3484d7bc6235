package summary

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"recs/internal/cluster"
	"recs/internal/events/event"
)

func (h *history) countCredits() int64 {
	credits, err := h.shop.ListCredits.Count(h.t.Context(), cluster.Query{})
	require.NoError(h.t, err)
	return credits
}

func TestCreditsAreTheSameInBatchesAsInOnePass(t *testing.T) {
	t.Parallel()
	h := newHistory(t, 8)
	onePass := h.summariser.credits.MostInOnePass
	h.summariser.credits.MostInOnePass = 0
	h.add(300)
	h.update()
	require.Greater(t, h.countCredits(), int64(20))

	h.summariser.credits.MostInOnePass = onePass
	h.requireAsIfRebuilt(nil)
}

// regularsEvent is about a mug, in a visit of its own, some days after the month's end. A view is a list click.
func (h *history) regularsEvent(eventType string, days int) event.Event {
	var e event.Event
	e.Reset()
	e.Time = monthsEnd.AddDate(0, 0, days).UnixMilli()
	e.Location = event.Location{ID: fmt.Sprint(eventType, days), Partition: event.PartitionOf(e.Time)}
	e.Type = eventType
	e.CustomerID = "regular"
	e.ProductID = "mug"
	e.SessionID = e.ID
	e.Visit = e.VisitKey()
	if eventType == event.View {
		e.Placement = "home"
	}
	return e
}

func TestANewClickLeavesItsCustomersCreditsOfOtherWeeksAlone(t *testing.T) {
	t.Parallel()
	h := newHistory(t, 1)
	h.put(h.regularsEvent(event.View, 0), h.regularsEvent(event.Cart, 1))
	h.put(h.regularsEvent(event.View, 20), h.regularsEvent(event.Purchase, 21))
	h.update()
	require.EqualValues(t, 2, h.countCredits())
	versions := func() cluster.Totals {
		totals, _, err := h.shop.ListCredits.Totals(t.Context(), cluster.Query{})
		require.NoError(t, err)
		return totals
	}
	before := versions()

	h.put(h.regularsEvent(event.View, 10))
	h.update()

	assert.Equal(t, before, versions())
}

func TestALateClickGetsAnOrderThatOnlyAMuchLaterReportGivesToItsCustomer(t *testing.T) {
	t.Parallel()
	h := newHistory(t, 1)
	nameless := h.regularsEvent(event.Purchase, 1)
	nameless.CustomerID = ""
	nameless.OrderID = "1"
	named := h.regularsEvent(event.Purchase, 20)
	named.OrderID = "1"
	// A shop's first click has every credit made anew, which would hide how a later one is followed up.
	h.put(h.regularsEvent(event.View, -20), nameless, named)
	h.update()
	require.Zero(t, h.countCredits())

	h.put(h.regularsEvent(event.View, 0))
	h.update()

	assert.EqualValues(t, 1, h.countCredits())
}
