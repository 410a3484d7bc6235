package acceptance_test

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"strconv"
	"testing"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/stretchr/testify/require"
)

// modelEvent is an event as a shop sends it, and as the plain model of the reports counts it.
type modelEvent struct {
	ID string `json:"id"`
	// Time is in epoch milliseconds.
	Time     int64    `json:"timestamp"`
	Type     string   `json:"type"`
	Query    string   `json:"query,omitzero"`
	QueryID  string   `json:"query_id,omitzero"`
	Session  string   `json:"session_id,omitzero"`
	Customer string   `json:"customer_id,omitzero"`
	Product  string   `json:"product_id,omitzero"`
	Category string   `json:"category,omitzero"`
	Shop     string   `json:"shop,omitzero"`
	Sort     string   `json:"sort,omitzero"`
	Filters  []string `json:"filters,omitzero"`
	Page     int      `json:"page,omitzero"`
	Position int      `json:"position,omitzero"`
	Hits     *int     `json:"hits,omitzero"`
}

func (e modelEvent) isView() bool      { return e.Type == "view" || e.isFavourite() }
func (e modelEvent) isFavourite() bool { return e.Type == "favourite" }
func (e modelEvent) isPurchase() bool  { return e.Type == "purchase" }
func (e modelEvent) reportsHits() bool { return e.Hits != nil }

// showsResults means that the search of this event found something.
func (e modelEvent) showsResults() bool {
	return e.isView() || (e.reportsHits() && *e.Hits > 0)
}

func (e modelEvent) day() string {
	return time.UnixMilli(e.Time).UTC().Format(time.DateOnly)
}

// visit is the same for the events of one visit.
func (e modelEvent) visit() string {
	if e.Session == "" && e.Customer != "" {
		return "day " + e.Customer + " " + e.day()
	}
	return cmp.Or(e.Session, e.ID)
}

// search is the same for the events of one search, and empty for an event that is in none.
func (e modelEvent) search() string {
	if e.QueryID == "" && e.Query != "" {
		return e.visit() + "|" + e.Query
	}
	return e.QueryID
}

// clickedPosition is empty unless the event is a click with a position.
func (e modelEvent) clickedPosition() string {
	if !e.isView() || e.Position == 0 {
		return ""
	}
	return strconv.Itoa(e.Position)
}

// modelCategories names three of the events' six categories, and gives them the families that family knows.
const modelCategories = "category_id,name,family\nk0,Zero,low\nk1,Mobile Phones,low\nk2,Two,high\n"

func (e modelEvent) family() string {
	switch e.Category {
	case "k0", "k1":
		return "low"
	case "k2":
		return "high"
	}
	return ""
}

// modelStart is when random events begin. Their six days cross the end of a month.
var modelStart = time.Date(2026, time.January, 29, 0, 0, 0, 0, time.UTC)

func randomEvents(random *rand.Rand, count int) []modelEvent {
	events := make([]modelEvent, count)
	for number := range events {
		events[number] = randomEvent(random, number)
	}
	return events
}

// randomText is a field that some events have. Its low values are the commoner ones.
type randomText struct {
	percent int
	prefix  string
	values  int
}

func (r randomText) draw(random *rand.Rand) string {
	if random.IntN(100) >= r.percent {
		return ""
	}
	return r.prefix + strconv.Itoa(random.IntN(1+random.IntN(r.values)))
}

func randomEvent(random *rand.Rand, number int) modelEvent {
	const seconds = 6 * 24 * 60 * 60
	types := []string{"search", "search", "view", "view", "favourite", "cart", "purchase", "other"}
	e := modelEvent{
		ID:       fmt.Sprint("e", number),
		Time:     modelStart.UnixMilli() + int64(random.IntN(seconds))*1000 + int64(number%1000),
		Type:     oneOf(random, types),
		Query:    randomText{percent: 70, prefix: "q", values: 400}.draw(random),
		QueryID:  randomText{percent: 20, prefix: "qid", values: 300}.draw(random),
		Session:  randomText{percent: 70, prefix: "s", values: 900}.draw(random),
		Customer: randomText{percent: 60, prefix: "c", values: 200}.draw(random),
		Product:  randomText{percent: 80, prefix: "p", values: 2000}.draw(random),
		Category: randomText{percent: 70, prefix: "k", values: 6}.draw(random),
		Shop:     randomText{percent: 70, prefix: "m", values: 6}.draw(random),
		Sort:     randomText{percent: 30, prefix: "o", values: 4}.draw(random),
		Page:     random.IntN(4),
		Position: random.IntN(12),
	}
	filter := randomText{percent: 30, prefix: "f=", values: 5}.draw(random)
	if filter != "" {
		e.Filters = []string{filter}
	}
	if random.IntN(2) == 0 {
		e.Hits = new(random.IntN(4))
	}
	return e
}

func oneOf[Value any](random *rand.Rand, values []Value) Value {
	return values[random.IntN(len(values))]
}

func encodeEvents(t *testing.T, events []modelEvent) string {
	encoded, err := json.Marshal(events)
	require.NoError(t, err)
	return string(encoded)
}
