package storage

import (
	"reflect"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"recs/internal/cluster"
	"recs/internal/events/event"
	"recs/internal/lists/basket"
	"recs/internal/lists/catalog"
	"recs/internal/lists/rank"
)

const (
	// awkwardText needs every kind of escaping.
	awkwardText = "a \"b\"\\\n\x01 Löffel カップ"
	exampleTime = 1_772_442_300_123
)

// requireAllSet makes a field that is added to a type fail its round trip until the example has it.
func requireAllSet(t *testing.T, example any, except ...string) {
	t.Helper()
	value := reflect.ValueOf(example)
	for i := range value.NumField() {
		if value.Field(i).IsZero() {
			require.Contains(t, except, value.Type().Field(i).Name, "the example of %T lacks a field", example)
		}
	}
}

func fullEvent() *event.Event {
	return &event.Event{
		GivenID:    "e1",
		Time:       exampleTime,
		Type:       event.View,
		Query:      awkwardText,
		QueryID:    "q1",
		ProductID:  "MUG",
		Category:   "mugs",
		Shop:       "north",
		CustomerID: "7",
		SessionID:  "s1",
		Sort:       "price",
		Filters:    []string{"colour=red", awkwardText},
		Page:       2,
		Position:   3,
		Hits:       40,
		Extra:      []event.Field{{Name: "device_type", Value: awkwardText}},
		List:       event.List{Placement: "home", Anchor: "TEA", Source: "pinned", Holdout: true},
		Sale:       event.Sale{OrderID: "1001", Currency: "EUR", Quantity: 2, Price: 4.5, Total: 9},
		Visitor:    1<<62 + 1,
		Visit:      1<<63 - 1,
		Search:     1<<53 + 1,
		PostedAt:   exampleTime + 1,
		Unsigned:   true,
		ImportID:   "i1",
	}
}

func eventOfItems() *event.Event {
	written := fullEvent()
	written.Items = []event.Item{
		{ProductID: "MUG", Category: "mugs", Shop: "north", Position: 3, Source: "new", Quantity: 2, Price: 4.5},
		{ProductID: awkwardText, Position: event.Absent},
	}
	return written
}

func TestAnEventsItemsAreReadBackAsTheyWereWritten(t *testing.T) {
	written := eventOfItems()
	requireAllSet(t, written.Items[0])
	var stored StoredEvent
	stored.decode(string(AppendEvent(nil, written)))
	assert.Equal(t, *written, stored.Event)
}

func TestAnEventIsReadBackAsItWasWritten(t *testing.T) {
	requireAllSet(t, *fullEvent(), "Location", "VisitorID", "Items")
	bare := fullEvent()
	bare.Reset()
	bare.Type = event.Other
	zeros := *bare
	zeros.Position, zeros.Hits, zeros.Visit, zeros.Search = 0, 0, 0, 0

	// One is used for all, as in a scan, where nothing may be left of the event before.
	var stored StoredEvent
	for _, written := range []*event.Event{fullEvent(), bare, &zeros} {
		stored.decode(string(AppendEvent(nil, written)))
		assert.Equal(t, *written, stored.Event)
	}
}

func fullOrder() *Order {
	return &Order{
		ID: awkwardText,
		Totals: basket.Order{
			Time:     exampleTime,
			Customer: basket.CustomerOf("7"),
			Size:     2,
			Lines:    4,
			Checksum: 1 << 40,
		},
		CustomerID: "7",
		Kept:       []string{"007", awkwardText},
		Returned:   []string{"TEA"},
	}
}

func TestAnOrderIsReadBackAsItWasWritten(t *testing.T) {
	requireAllSet(t, *fullOrder())
	bare := &Order{ID: "2", Totals: basket.Order{Lines: 1}, Kept: []string{}, Returned: []string{}}
	var stored Order
	for _, written := range []*Order{fullOrder(), bare} {
		stored.decode(written.ID, string(AppendOrder(nil, written)))
		assert.Equal(t, *written, stored)
	}
}

func fullStoredLine() *StoredLine {
	const source = `{"ingested_at":1,"order_id":"1001","product_id":"LÖFFEL","quantity":2.5,"price":4.5,
		"currency":"EUR","seller_id":"north","customer_id":"7","@timestamp":"2026-03-02T09:05:00.123Z",
		"cancelled":true,"order_cancelled":true,"returned":true,"credited":1,"import_id":"i1"}`
	return new(lineDecoder).decode(&cluster.Hit{SeqNo: 9, Source: source})
}

func TestALineIsReadBackWithOnlyItsCreditChanged(t *testing.T) {
	want := basket.Line{
		Order:          "1001",
		Product:        "LÖFFEL",
		Customer:       "7",
		Seller:         "north",
		Quantity:       2.5,
		Time:           exampleTime,
		Cancelled:      true,
		OrderCancelled: true,
		Returned:       true,
		SeqNo:          9,
	}
	requireAllSet(t, want, "Credited")
	for _, credited := range []float64{0, 1.5} {
		line := fullStoredLine()
		line.Credited = credited
		want.Credited = credited
		rewritten := &cluster.Hit{SeqNo: 9, Source: string(line.appendWithCredit(nil))}
		assert.Equal(t, want, new(lineDecoder).decode(rewritten).Line)
	}
}

func TestAnotherProgramsLineIsReadAsTheClusterIndexesIt(t *testing.T) {
	hit := &cluster.Hit{Source: `{"order_id":1001,"product_id":7,"quantity":null,"@timestamp":1772442300123}`}
	want := basket.Line{Order: "1001", Product: "7", Quantity: 1, Time: exampleTime}
	assert.Equal(t, want, new(lineDecoder).decode(hit).Line)
}

func fullList() List {
	tea := rank.Entry{ID: awkwardText, Count: 3, Score: 1.0 / 3}
	return List{
		Product:  "MUG",
		Partners: []rank.Entry{tea, rank.Counted("POT", 2)},
		Shown:    []ListEntry{{Entry: tea, Source: "pinned", Variant: "TEA-1"}},
	}
}

func TestAListIsReadBackAsItWasWritten(t *testing.T) {
	list := fullList()
	requireAllSet(t, list)
	requireAllSet(t, list.Shown[0])
	source := AppendList(nil, list)
	assert.Equal(t, list.Partners, decodePartners(string(source)))
	assert.Equal(t, list.Shown, DecodeShown(string(source)))
	assert.True(t, DigestOfList(source).Paired())

	justPartners := AppendList(nil, List{Product: "MUG", Partners: list.Partners})
	assert.Equal(t, list.Partners, decodePartners(string(justPartners)))

	justPins := AppendList(nil, List{Product: "MUG", Shown: list.Shown})
	assert.Empty(t, decodePartners(string(justPins)))
	assert.False(t, DigestOfList(justPins).Paired())
}

func describedProduct(t *testing.T) string {
	t.Helper()
	description := productDescription{ID: "MUG", Name: "Red mug", Category: "mugs", FromOrders: true}
	requireAllSet(t, description)
	source, err := json.Marshal(description)
	require.NoError(t, err)
	return string(source)
}

func TestAProductThatOrdersDescribedIsReadBack(t *testing.T) {
	want := catalog.Product{ID: "MUG", Name: "Red mug", Category: "mugs", FromOrders: true}
	assert.Equal(t, []catalog.Product{want}, catalog.Location{}.Parse("MUG", describedProduct(t)))
}

func fullSummary() *Summary {
	summary := &Summary{
		Key:          5,
		Time:         exampleTime,
		Events:       3,
		Checksum:     1 << 40,
		Epoch:        9,
		InEpoch:      cluster.Totals{Count: 1, Checksum: 7},
		Purchased:    true,
		Text:         "red mug",
		Clicks:       3,
		LastPage:     2,
		RepeatClicks: []RepeatClicks{{Position: 4, Clicks: 2}},
		ReportsHits:  true,
		ZeroResults:  true,
	}
	fields := []string{EventExtra + "device", SummaryClicked, SummaryConverted}
	for _, field := range append(fields, EventDimensions...) {
		summary.Values = append(summary.Values, event.Field{Name: field, Value: "1"})
	}
	return summary
}

// Only aggregations read summaries, so they have no decoder.
func TestASummaryHasTheFieldsOfItsKind(t *testing.T) {
	summary := fullSummary()
	requireAllSet(t, *summary, "Visitor")
	summary.Values = []event.Field{
		{Name: EventProduct, Value: "MUG"},
		{Name: EventProduct, Value: "TEA"},
		{Name: EventType, Value: event.View},
	}
	const shared = `"events":3,"checksum":1099511627776,"generation":"g","@timestamp":"2026-03-02T09:05:00.123Z",
		"key":5,"epoch":9,"epoch_events":1,"epoch_checksum":7,"product_id":["MUG","TEA"],"type":["view"]`
	assert.JSONEq(t, `{`+shared+`,"purchased":true}`, string(AppendSummary(nil, VisitKind, summary, "g")))
	assert.JSONEq(t, `{`+shared+`,"text":"red mug","clicks":3,"last_page":2,"zero_results":true,
		"repeat_clicks":["4+2"]}`, string(AppendSummary(nil, SearchKind, summary, "g")))

	summary.ReportsHits = false
	assert.NotContains(t, string(AppendSummary(nil, SearchKind, summary, "g")), SummaryZeroResults)

	repeat, err := ParseRepeatClicks("4+2")
	require.NoError(t, err)
	assert.Equal(t, summary.RepeatClicks[0], repeat)
}
