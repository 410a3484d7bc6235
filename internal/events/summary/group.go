package summary

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"

	"recs/internal/cluster"
	"recs/internal/events/event"
	"recs/internal/storage"
)

// group gathers the events of one visit, search or visitor, in any order.
type group struct {
	time             int64
	events, checksum int64
	inEpoch          cluster.Totals
	purchased        bool
	values           valueSet
	// search is nil for a visit.
	search *searchFacts
	// visitor is set only for a visitor, of whom nothing else is kept but the audit's totals.
	visitor *visitorFacts
	// conversion is empty for a search.
	conversion conversion
}

// searchFacts are what only a search needs.
type searchFacts struct {
	text             wording
	clicks, lastPage int64
	// mostHits is event.Absent until an event reports any number.
	mostHits int64
	// clicksAt is sorted by position.
	clicksAt []positionClicks
	// claims are the customers of public events, each with the query that their event had.
	claims valueSet
}

type positionClicks struct {
	position, clicks int64
}

// wording is an event's query, and what decides whether it is the search's.
type wording struct {
	query  string
	public bool
	time   int64
}

// precedes prefers a trusted event, then the earlier one. Ties go by the text.
func (w wording) precedes(other wording) bool {
	if other.query == "" || w.public != other.public {
		return other.query == "" || other.public
	}
	return cmp.Or(compareTimes(w.time, other.time), strings.Compare(w.query, other.query)) < 0
}

// compareTimes puts 0, which is no time, last.
func compareTimes(a, b int64) int {
	return cmp.Compare(cmp.Or(a, math.MaxInt64), cmp.Or(b, math.MaxInt64))
}

func newGroup(kind storage.SummaryKind) *group {
	if kind == storage.SearchKind {
		return &group{search: &searchFacts{lastPage: 1, mostHits: event.Absent}}
	}
	if kind == storage.VisitorKind {
		return &group{visitor: &visitorFacts{}}
	}
	return &group{}
}

func (g *group) add(e *storage.StoredEvent) {
	g.events++
	g.checksum += e.SeqNo
	if g.visitor != nil {
		g.visitor.add(&e.Event)
		return
	}
	if compareTimes(e.Time, g.time) < 0 {
		g.time = e.Time
	}
	g.purchased = g.purchased || e.Type == event.Purchase
	g.addDimensions(&e.Event)
	g.addCustomer(&e.Event)
	if g.search == nil {
		g.conversion.add(&e.Event)
		return
	}
	g.search.add(&e.Event)
	if e.IsView() {
		g.values.add(storage.SummaryClicked, e.ProductID)
	}
}

func (g *group) addDimensions(e *event.Event) {
	g.values.add(storage.EventType, e.Type)
	g.values.add(storage.EventQuery, e.Query)
	g.values.add(storage.EventProduct, e.ProductID)
	g.values.add(storage.EventCategory, e.Category)
	g.values.add(storage.EventShop, e.Shop)
	g.values.add(storage.EventSession, e.SessionID)
	g.values.add(storage.EventSort, e.Sort)
	for _, item := range e.Items {
		g.values.add(storage.EventProduct, item.ProductID)
		g.values.add(storage.EventCategory, item.Category)
		g.values.add(storage.EventShop, item.Shop)
	}
	for _, filter := range e.Filters {
		g.values.add(storage.EventFilters, filter)
	}
	for _, field := range e.Extra {
		g.values.add(storage.EventExtra+field.Name, field.Value)
	}
	if e.Page != event.Absent {
		g.values.add(storage.EventPage, strconv.FormatInt(e.Page, 10))
	}
	// An impression has a position too, but only a click's tells anything.
	if e.Position != event.Absent && e.IsView() {
		g.values.add(storage.EventPosition, strconv.FormatInt(e.Position, 10))
	}
}

// claimSeparator cannot be in a query, which is folded to one line.
const claimSeparator = "\n"

// addCustomer lets a public event make a search its customer's only by naming the search's own query.
// Otherwise a guessed query id would show one customer what another searched for.
func (g *group) addCustomer(e *event.Event) {
	switch {
	case e.CustomerID == "" || e.Unsigned:
	case g.search != nil && e.IsPublic():
		g.search.claims.add(storage.EventCustomer, e.Query+claimSeparator+e.CustomerID)
	default:
		g.values.add(storage.EventCustomer, e.CustomerID)
	}
}

func (s *searchFacts) add(e *event.Event) {
	candidate := wording{query: e.Query, public: e.IsPublic(), time: e.Time}
	if e.Query != "" && candidate.precedes(s.text) {
		candidate.query = strings.Clone(e.Query)
		s.text = candidate
	}
	s.lastPage = max(s.lastPage, e.Page)
	s.mostHits = max(s.mostHits, e.Hits)
	if !e.IsView() {
		return
	}
	s.clicks++
	if e.Position != event.Absent {
		s.addClickAt(e.Position)
	}
}

func (s *searchFacts) addClickAt(position int64) {
	place, found := slices.BinarySearchFunc(s.clicksAt, position, func(known positionClicks, position int64) int {
		return cmp.Compare(known.position, position)
	})
	if found {
		s.clicksAt[place].clicks++
		return
	}
	s.clicksAt = slices.Insert(s.clicksAt, place, positionClicks{position: position, clicks: 1})
	s.clicksAt = s.clicksAt[:min(len(s.clicksAt), MaxValues)]
}

// bytes is about the memory that the group's texts take.
func (g *group) bytes() int {
	if g.visitor != nil {
		return len(g.visitor.purchases.lines) * purchaseLineBytes
	}
	if g.search == nil {
		return g.values.bytes + g.conversion.bytes
	}
	return g.values.bytes + g.search.claims.bytes
}

func (g *group) summary(key event.Key) storage.Summary {
	summary := storage.Summary{Key: key, Time: g.time, Events: g.events, Checksum: g.checksum, Purchased: g.purchased}
	if g.visitor != nil {
		g.visitor.describe(&summary)
	}
	if g.search != nil {
		g.search.describe(&summary)
		for _, claim := range g.search.claims.settle() {
			query, customer, _ := strings.Cut(claim.Value, claimSeparator)
			if query == summary.Text {
				g.values.add(storage.EventCustomer, customer)
			}
		}
	}
	summary.Values = g.conversion.withConverted(g.values.settle())
	return summary
}

func (s *searchFacts) describe(summary *storage.Summary) {
	summary.Text = s.text.query
	summary.Clicks = s.clicks
	summary.LastPage = s.lastPage
	summary.ReportsHits = s.mostHits != event.Absent
	// A shop may report 0 hits for the requests that only fetch a search's facets.
	summary.ZeroResults = s.mostHits == 0 && s.clicks == 0
	for _, at := range s.clicksAt {
		if at.clicks > 1 {
			repeat := storage.RepeatClicks{Position: at.position, Clicks: at.clicks - 1}
			summary.RepeatClicks = append(summary.RepeatClicks, repeat)
		}
	}
}
