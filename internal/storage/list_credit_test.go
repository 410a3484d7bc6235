package storage

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/tidwall/gjson"

	"recs/internal/events/attribution"
	"recs/internal/events/event"
)

func fullListCredit(t *testing.T) *attribution.Credit {
	t.Helper()
	credit := attribution.Credit{
		Sale:      "order:1",
		Type:      event.Purchase,
		OrderID:   "1",
		Product:   "TEA",
		Time:      1_772_000_000_000,
		Placement: "home",
		Source:    "pinned",
		Extra:     []event.Field{{Name: "device", Value: "phone"}},
		Quantity:  2,
		Revenue:   9,
		Currency:  "EUR",
	}
	requireAllSet(t, credit)
	return &credit
}

func shownList() *event.Event {
	var shown event.Event
	shown.Reset()
	shown.Type = event.Shown
	shown.ProductID = "A"
	shown.Source = "a+b"
	shown.Items = []event.Item{{ProductID: "A", Source: "pinned"}, {ProductID: "B"}, {ProductID: "C"}, {ProductID: "C"}}
	return &shown
}

func TestAShownListCountsEachProductUnderItsSource(t *testing.T) {
	counted := make(map[string]int64)
	for _, stored := range gjson.GetBytes(AppendEvent(nil, shownList()), EventEntries).Array() {
		source, entries := ParseEntries(stored.Str)
		counted[source] += entries
	}
	assert.Equal(t, map[string]int64{"pinned": 1, "a+b": 2}, counted)
}
