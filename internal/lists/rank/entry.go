package rank

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"recs/internal/lists/returns"
)

// Entry is one partner in a list.
type Entry struct {
	ID string `json:"id"`
	// Count is the number of baskets that hold both products.
	Count int64   `json:"count"`
	Score float64 `json:"score"`
}

// Counted is an entry that is ranked by its plain count.
func Counted(id string, count int64) Entry {
	return Entry{ID: id, Count: count, Score: float64(count)}
}

// Compare puts the higher score first, and ties in the byte order of their ids.
func Compare(a, b Entry) int {
	return cmp.Or(cmp.Compare(b.Score, a.Score), strings.Compare(a.ID, b.ID))
}

// Table has the list of each product that has partners, best first.
type Table map[string][]Entry

// Visibility says which products lists may hold.
type Visibility interface {
	// Hidden products are in no list.
	Hidden(id string) bool
	// Excluded products have none either.
	Excluded(id string) bool
}

// Shape says what lists may hold, besides what Options say of counts.
type Shape struct {
	Length     int
	Visibility Visibility
	// Returned are the pairs that may be left out for being often returned.
	Returned returns.Pairs
}

func (s Shape) allows(product string, partner Entry, options Options) bool {
	return partner.ID != product && partner.Count >= int64(options.MinCount) && !s.Visibility.Hidden(partner.ID) &&
		!returns.Often(partner.Count, s.Returned[product][partner.ID])
}

// Trim makes a list of a product's commonest partners, of which up to depth were counted. It reuses
// their memory. The list is not complete if it is short and partners that were not counted could fill it.
func (s Shape) Trim(product string, partners []Entry, depth int, options Options) (list []Entry, complete bool) {
	mayHaveMore := len(partners) > 0 && len(partners) >= depth &&
		partners[len(partners)-1].Count >= int64(options.MinCount)
	list = slices.DeleteFunc(partners, func(partner Entry) bool { return !s.allows(product, partner, options) })
	return list[:min(len(list), s.Length)], len(list) >= s.Length || !mayHaveMore
}

// Request asks an engine for every product's list.
type Request struct {
	Options    Options
	Length     int
	Visibility Visibility
	// Now is where a window ends.
	Now time.Time
}

// Shape is that of the lists, given the returned pairs of the orders that count.
func (r Request) Shape(returned returns.Pairs) Shape {
	return Shape{Length: r.Length, Visibility: r.Visibility, Returned: returned}
}

// Result is what an engine makes of the orders that count.
type Result struct {
	Lists Table
	// Sales are as the function of that name gives them.
	Sales map[string]int64
	// Returned are the pairs of the orders that count.
	Returned returns.Pairs
}

// ReturnedWith has, for each product whose list is short, those that it lacks and was returned with, the most
// often first. Filling the list must not bring them back. Neither engine counts all the pairs of a long list.
func (r Result) ReturnedWith() map[string][]string {
	returnedWith := make(map[string][]string)
	for product, losses := range r.Returned {
		list := r.Lists[product]
		if len(list) >= ListLength {
			continue
		}
		var lacking []Entry
		for partner, lost := range losses {
			isListed := slices.ContainsFunc(list, func(entry Entry) bool { return entry.ID == partner })
			if partner != product && !isListed {
				lacking = append(lacking, Counted(partner, lost))
			}
		}
		slices.SortFunc(lacking, Compare)
		for _, entry := range lacking[:min(len(lacking), ListLength)] {
			returnedWith[product] = append(returnedWith[product], entry.ID)
		}
	}
	return returnedWith
}
