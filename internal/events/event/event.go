// Package event is the one model of a shopper's action, with the rules that say when two records
// are one event, and which visit and search an event belongs to. It does no I/O.
package event

import (
	"cmp"
	"strings"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"
)

// The types of event.
const (
	Search    = "search"
	View      = "view"
	Favourite = "favourite"
	Cart      = "cart"
	Purchase  = "purchase"
	Other     = "other"
)

// Types are all the types.
var Types = []string{Search, View, Favourite, Cart, Purchase, Other}

// Absent stands for a number that the event does not report.
const Absent = -1

// Event is a normalised event. Its strings may share the memory of the record that it was read from.
type Event struct {
	Location
	// GivenID is the record's own id, if it has one.
	GivenID string
	// Time is in epoch milliseconds: the event's own if that is believed, else that of its receipt, else 0.
	Time int64

	Type, Query, QueryID      string
	ProductID, Category, Shop string
	CustomerID, SessionID     string
	Sort                      string
	// VisitorID is a tracker's id of a browser. It gives the event its visit, and is not stored.
	VisitorID string
	// Items are the products of an event that has several. ProductID is then the first one's.
	Items []Item
	// Filters are each "name=value".
	Filters []string
	// Page counts from 1.
	Page, Position, Hits int64
	// Extra are the fields that the shop asked to keep.
	Extra []Field

	// Visit and Search are the keys of the groups that the event belongs to, or NoKey.
	Visit, Search Key
	// PostedAt is when a public event was received, in epoch milliseconds. It is 0 for a trusted one.
	PostedAt int64
	// Unsigned says that a public event names a customer without the signature that the shop asks for.
	Unsigned bool
	ImportID string
}

// Item is one of an event's several products.
type Item struct {
	ProductID, Category, Shop string
	// Position may be Absent.
	Position int64
}

// Location is where an event is stored.
type Location struct {
	ID string
	// Partition ends the name of the index.
	Partition string
}

// Field is a named text.
type Field struct {
	Name, Value string
}

// Reset empties the event for the next record, and keeps the memory of its slices.
func (e *Event) Reset() {
	*e = Event{
		Filters:  e.Filters[:0],
		Items:    e.Items[:0],
		Extra:    e.Extra[:0],
		Page:     Absent,
		Position: Absent,
		Hits:     Absent,
		Visit:    NoKey,
		Search:   NoKey,
	}
}

// IsView reports whether the event counts as a view, as a favourite does too.
func (e *Event) IsView() bool {
	return e.Type == View || e.Type == Favourite
}

// Place gives the event and its items the categories and shops that they lack.
func (e *Event) Place(placeOf func(product string) (category, shop string)) {
	for i := range e.Items {
		item := &e.Items[i]
		category, shop := placeOf(item.ProductID)
		item.Category = cmp.Or(item.Category, category)
		item.Shop = cmp.Or(item.Shop, shop)
	}
	category, shop := placeOf(e.ProductID)
	e.Category = cmp.Or(e.Category, category)
	e.Shop = cmp.Or(e.Shop, shop)
}

// IsPublic reports whether anyone could have sent the event.
func (e *Event) IsPublic() bool {
	return e.PostedAt != 0
}

// FoldQuery is the form in which queries are compared.
func FoldQuery(query string) string {
	if isTidyASCII(query) {
		return strings.ToLower(query)
	}
	folded := norm.NFKC.String(cases.Fold().String(norm.NFKC.String(query)))
	return strings.Join(strings.Fields(folded), " ")
}

func isTidyASCII(text string) bool {
	for i := range len(text) {
		if text[i] < ' ' || text[i] >= 0x80 {
			return false
		}
	}
	return !strings.HasPrefix(text, " ") && !strings.HasSuffix(text, " ") && !strings.Contains(text, "  ")
}
