package searched_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"pgregory.net/rapid"

	"recs/internal/events/event"
	"recs/internal/lists/searched"
	"recs/internal/testkit/seeded"
)

var noon = time.Date(2026, 5, 1, 12, 0, 0, 0, time.UTC)

// shop knows the products whose ids are in capitals.
type shop struct{}

func (shop) Knows(id string) bool  { return id == strings.ToUpper(id) }
func (shop) Hidden(id string) bool { return id == "HIDDEN" }

func view(query, product string) event.Event {
	return event.Event{Type: event.View, Query: query, ProductID: product}
}

func search(query string, hits int64) event.Event {
	return event.Event{Type: event.Search, Query: query, Hits: hits}
}

// visits has some sessions each take the same steps, a minute apart.
func visits(name string, count int, steps ...event.Event) []event.Event {
	var events []event.Event
	for visit := range count {
		for i, e := range steps {
			e.SessionID = fmt.Sprint(name, visit)
			e.Time += noon.Add(time.Duration(i) * time.Minute).UnixMilli()
			events = append(events, e)
		}
	}
	return events
}

func changed(events []event.Event, change func(*event.Event)) []event.Event {
	for i := range events {
		change(&events[i])
	}
	return events
}

func rank(events ...[]event.Event) []searched.Search {
	log := searched.NewLog(func(id string) string { return strings.TrimSuffix(id, "-XL") })
	for i, e := range slices.Concat(events...) {
		e.ID = fmt.Sprint(i)
		e.Visit = e.VisitKey()
		e.Search = e.SearchKey()
		log.Add(&e)
	}
	return log.Rank(shop{}, noon.Add(time.Hour))
}

func anyWord(string) bool { return true }

func after(text string, searches []searched.Search) string {
	return strings.Join(searched.Products(searched.NewTable(searches).Find(text, anyWord).Same), " ")
}

func TestBuyingCountsForMoreThanViewing(t *testing.T) {
	searches := rank(
		visits("a", 5, view("mug", "SEEN"), view("", "ELSEWHERE")),
		visits("b", 3, view("mug", "BOUGHT"), event.Event{Type: event.Purchase, ProductID: "BOUGHT-XL"}),
	)
	assert.Equal(t, "BOUGHT SEEN", after("mug", searches))
}

func TestAClickFindsItsSearchByItsID(t *testing.T) {
	asked := event.Event{Type: event.Search, Query: "mug", QueryID: "q", Hits: 4}
	click := event.Event{Type: event.View, QueryID: "q", ProductID: "MUG"}
	assert.Equal(t, "MUG", after("mug", rank(visits("a", 3, asked, click))))
}

func TestASearchThatFoundNothingGetsWhatCameNext(t *testing.T) {
	late := view("", "LATE")
	late.Time = time.Hour.Milliseconds()
	searches := rank(visits("a", 3,
		view("", "BEFORE"), search("beaker", 0), search("mug", 9), view("mug", "MUG"), view("", "CUP"), late))
	assert.Equal(t, "CUP MUG", after("beaker", searches))
	assert.Equal(t, "MUG", after("mug", searches))
}

func TestFewPeopleAndMadeUpIDsLeaveNoTrace(t *testing.T) {
	click := view("mug", "MUG")
	for name, events := range map[string][]event.Event{
		"two visits":   visits("a", 2, click, click, click),
		"one customer": changed(visits("a", 9, click), func(e *event.Event) { e.CustomerID = "ann" }),
		"no one":       changed(visits("a", 9, click), func(e *event.Event) { e.SessionID = "" }),
		"one session": changed(visits("a", 9, click), func(e *event.Event) {
			e.CustomerID, e.SessionID = e.SessionID, "same"
		}),
		"made up": changed(visits("a", 9, view("mug", "spam")), func(e *event.Event) { e.PostedAt = 1 }),
		"hidden":  visits("a", 9, view("mug", "HIDDEN")),
	} {
		assert.Empty(t, rank(events), name)
	}
}

func TestNearSpellings(t *testing.T) {
	searches := rank(visits("a", 3, view("café kettle 2", "KETTLE")), visits("b", 3, view("boots", "BOOT")),
		visits("c", 3, view("books", "BOOK")))
	for _, text := range []string{"Kettles CAFE 2", "cafe ketle 2", "cafekettle2", "cafek ettlr 2"} {
		assert.Equal(t, "KETTLE", after(text, searches), text)
	}
	assert.Empty(t, after("cafe kettle 3", searches))
	assert.Empty(t, after("?", searches))
	assert.Equal(t, "BOOT", after("boots", searches))

	table := searched.NewTable(searches)
	assert.Empty(t, table.Find("boats", func(string) bool { return false }).Same)
	assert.Equal(t, []string{"KETTLE"}, searched.Products(table.Find("cafe kettle", anyWord).Related))
}

func TestTheOrderOfEventsDoesNotMatter(t *testing.T) {
	events := rapid.Custom(func(t *rapid.T) event.Event {
		return event.Event{
			Type:      rapid.SampledFrom([]string{event.Search, event.View, event.Cart}).Draw(t, "type"),
			Query:     rapid.SampledFrom([]string{"", "mug", "mugs", "pot"}).Draw(t, "query"),
			QueryID:   rapid.SampledFrom([]string{"", "q"}).Draw(t, "id"),
			ProductID: rapid.SampledFrom([]string{"A", "B"}).Draw(t, "product"),
			SessionID: rapid.SampledFrom([]string{"a", "b", "c", "d"}).Draw(t, "session"),
			Time:      rapid.Int64Range(0, 3).Draw(t, "time"),
		}
	})
	seeded.Check(t, func(t *rapid.T) {
		given := rapid.SliceOfN(events, 20, 40).Draw(t, "events")
		assert.Equal(t, rank(given), rank(rapid.Permutation(given).Draw(t, "shuffled")))
	})
}
