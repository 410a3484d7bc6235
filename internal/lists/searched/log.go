package searched

import (
	"cmp"
	"iter"
	"slices"
	"time"

	"github.com/zeebo/xxh3"

	"recs/internal/base/intern"
	"recs/internal/events/event"
)

const (
	// After a search that found nothing, the next few products count, if they come soon.
	productsAfterNothing = 3
	soon                 = 30 * time.Minute
	// mostSteps is more than a shopper takes in one visit.
	mostSteps = 1000
	// MaxQueryBytes is more than anyone types.
	MaxQueryBytes = 200
)

// strengths say how much each type of event speaks for its product.
var strengths = map[string]float32{event.View: 1, event.Favourite: 2, event.Cart: 3, event.Purchase: 5}

// Types are those of the events that choose a product.
func Types() []string {
	return []string{event.View, event.Favourite, event.Cart, event.Purchase}
}

// none is the number of the empty text.
const none = 0

// step is an event, with its texts as numbers.
type step struct {
	// person is the customer where the visit names one, and else the visit.
	person         uint64
	visit, search  event.Key
	time           int64
	query, product uint32
	// strength is 0 for the search itself.
	strength                 float32
	foundNothing, hasSession bool
}

// Log gathers events, in any order.
type Log struct {
	steps             []step
	queries, products intern.Table
	// trusted are the products that a trusted event named.
	trusted map[uint32]bool
	// customers has one of those that each visit names, and queryOf one of the texts of each search with an id.
	customers map[event.Key]uint64
	queryOf   map[event.Key]uint32
	countedAs func(id string) string
}

// NewLog counts each product as countedAs gives it.
func NewLog(countedAs func(id string) string) *Log {
	l := &Log{
		trusted:   make(map[uint32]bool),
		customers: make(map[event.Key]uint64),
		queryOf:   make(map[event.Key]uint32),
		countedAs: countedAs,
	}
	l.queries.Add("")
	l.products.Add("")
	return l
}

// Add copies what it keeps of an event.
func (l *Log) Add(e *event.Event) {
	if len(e.Query) > MaxQueryBytes {
		return
	}
	s := step{
		visit:        e.Visit,
		search:       e.Search,
		time:         e.Time,
		query:        l.queries.Add(event.FoldQuery(e.Query)),
		foundNothing: e.Type == event.Search && e.Hits == 0 && e.Page <= 1,
		hasSession:   e.SessionID != "",
	}
	if e.ProductID != "" && strengths[e.Type] > 0 {
		s.product = l.products.Add(l.countedAs(e.ProductID))
		s.strength = strengths[e.Type]
		l.trusted[s.product] = l.trusted[s.product] || !e.IsPublic()
	}
	if e.QueryID != "" && s.query != none {
		l.noteQuery(e.Search, s.query)
	}
	if e.CustomerID != "" {
		l.customers[e.Visit] = max(l.customers[e.Visit], xxh3.HashString(e.CustomerID))
	}
	// Events that name neither a session nor a customer may all be one person's.
	isSomeones := e.SessionID != "" || e.CustomerID != ""
	if isSomeones && (s.product != none || s.foundNothing) {
		l.steps = append(l.steps, s)
	}
}

// noteQuery keeps the same text in whatever order the events come.
func (l *Log) noteQuery(search event.Key, query uint32) {
	known, has := l.queryOf[search]
	if !has || l.queries.At(query) < l.queries.At(known) {
		l.queryOf[search] = query
	}
}

// people yields each person's steps, the earliest first.
func (l *Log) people() iter.Seq[[]step] {
	stepsIn := make(map[event.Key]int)
	for i := range l.steps {
		s := &l.steps[i]
		s.person = cmp.Or(l.customers[s.visit], uint64(s.visit))
		s.query = cmp.Or(s.query, l.queryOf[s.search])
		stepsIn[s.visit]++
	}
	l.steps = slices.DeleteFunc(l.steps, func(s step) bool { return stepsIn[s.visit] > mostSteps })
	slices.SortFunc(l.steps, l.inOrder)
	return func(yield func([]step) bool) {
		for rest := l.steps; len(rest) > 0; {
			end := slices.IndexFunc(rest, func(s step) bool { return s.person != rest[0].person })
			if end < 0 {
				end = len(rest)
			}
			if !yield(rest[:end]) {
				return
			}
			rest = rest[end:]
		}
	}
}

func (l *Log) inOrder(a, b step) int {
	order := cmp.Or(cmp.Compare(a.person, b.person), cmp.Compare(a.time, b.time), cmp.Compare(a.strength, b.strength))
	if order != 0 {
		return order
	}
	return cmp.Or(
		cmp.Compare(l.products.At(a.product), l.products.At(b.product)),
		cmp.Compare(l.queries.At(a.query), l.queries.At(b.query)),
	)
}

// sighting is a product within a visit.
type sighting struct {
	visit   event.Key
	product uint32
}

// follow calls credit for each of one person's steps, with each query that led to it.
func follow(steps []step, credit func(query uint32, chosen step)) {
	// A cart or a purchase seldom names the search in which its product was found.
	foundBy := make(map[sighting][]uint32)
	var failed []failedSearch
	for _, s := range steps {
		if s.foundNothing {
			failed = append(failed[max(len(failed)-productsAfterNothing, 0):], failedSearch{step: s})
			continue
		}
		seen := sighting{visit: s.visit, product: s.product}
		queries := foundBy[seen]
		queries = append(queries, s.query)
		for i := range failed {
			if failed[i].take(s) {
				queries = append(queries, failed[i].step.query)
			}
		}
		slices.Sort(queries)
		foundBy[seen] = slices.Compact(queries)
		for _, query := range foundBy[seen] {
			credit(query, s)
		}
	}
}

// failedSearch is one that found nothing, with the products that came next.
type failedSearch struct {
	step step
	next []uint32
}

// take reports whether a later step is one of those that came next.
func (f *failedSearch) take(s step) bool {
	// A shop's search engine may log the customer alone, where its pages log the session too.
	sameVisit := s.visit == f.step.visit || !f.step.hasSession
	isSoon := f.step.time != 0 && s.time-f.step.time <= soon.Milliseconds()
	if !sameVisit || !isSoon || len(f.next) == productsAfterNothing || slices.Contains(f.next, s.product) {
		return false
	}
	f.next = append(f.next, s.product)
	return true
}
