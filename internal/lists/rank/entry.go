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
	// Weight is what those baskets weigh, where a Weighing applies and the score is more than that. Otherwise it is 0.
	Weight float64 `json:"-"`
}

// WeightOrCount is what the baskets that hold both products weigh.
func (e *Entry) WeightOrCount() float64 {
	if e.Weight == 0 {
		return float64(e.Count)
	}
	return e.Weight
}

// Counted is an entry that is ranked by its plain count.
func Counted(id string, count int64) Entry {
	return Entry{ID: id, Count: count, Score: float64(count)}
}

// Compare puts the higher score first, and ties in the byte order of their ids.
func Compare(a, b Entry) int {
	if a.Score != b.Score {
		return cmp.Compare(b.Score, a.Score)
	}
	return strings.Compare(a.ID, b.ID)
}

// Sum adds up the scores of the leaders of some lists. Counts are not added, since one order can be in several.
func Sum(lists [][]Entry) []Entry {
	var sums []Entry
	places := make(map[string]int)
	for _, list := range lists {
		for _, entry := range list[:min(len(list), ListLength)] {
			place, met := places[entry.ID]
			if !met {
				place = len(sums)
				places[entry.ID] = place
				sums = append(sums, Entry{ID: entry.ID})
			}
			sums[place].Count = max(sums[place].Count, entry.Count)
			sums[place].Score += entry.Score
		}
	}
	slices.SortFunc(sums, Compare)
	return sums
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
	// Weighing and Only are as in a Request.
	Weighing Weighing
	Only     map[string]bool
}

func (s Shape) allows(product string, partner Entry, options Options) bool {
	return partner.ID != product && partner.Count >= int64(options.MinCount) && !s.Visibility.Hidden(partner.ID) &&
		!returns.Often(partner.Count, s.Returned[product][partner.ID])
}

// Trim makes a list of a product's best partners, of which up to depth were counted. It reuses
// their memory. The list is not complete if it is short and partners that were not counted could fill it.
func (s Shape) Trim(product string, partners []Entry, depth int, options Options) (list []Entry, complete bool) {
	mayHaveMore := len(partners) > 0 && len(partners) >= depth &&
		(partners[len(partners)-1].Count >= int64(options.MinCount) || !s.Weighing.IsPlain())
	list = slices.DeleteFunc(partners, func(partner Entry) bool { return !s.allows(product, partner, options) })
	return list[:min(len(list), s.Length)], len(list) >= s.Length || !mayHaveMore
}

// Request asks an engine for every product's list.
type Request struct {
	Options    Options
	Length     int
	Visibility Visibility
	// Weighing makes a score the weight of the baskets that hold both, where it would be their count.
	Weighing Weighing
	// Only has the products whose lists are wanted, or is nil for all.
	Only map[string]bool
	// Now is where a window ends.
	Now time.Time
}

// Shape is that of the lists, given the returned pairs of the orders that count.
func (r Request) Shape(returned returns.Pairs) Shape {
	return Shape{Length: r.Length, Visibility: r.Visibility, Returned: returned, Weighing: r.Weighing, Only: r.Only}
}

// Result is what an engine makes of the orders that count.
type Result struct {
	Lists Table
	// Only has the products that were ranked, or is nil for all.
	Only map[string]bool
	// Sold has each product that is in some basket. Its spans end Today.
	Sold  map[string]Sold
	Today int64
	// Returned are the pairs of the orders that count.
	Returned returns.Pairs
}

// Covers reports whether a product was ranked.
func (r Result) Covers(product string) bool {
	return r.Only == nil || r.Only[product]
}

// Sales are those of each product that has sold.
func (r Result) Sales() map[string]int64 {
	sales := make(map[string]int64, len(r.Sold))
	for id, sold := range r.Sold {
		sales[id] = sold.Sales()
	}
	return sales
}

// ReturnedWith has, for each product whose list is short, those that it lacks and was returned with, the most
// often first. Filling the list must not bring them back. Neither engine counts all the pairs of a long list.
func (r Result) ReturnedWith() map[string][]string {
	returnedWith := make(map[string][]string)
	for product, losses := range r.Returned {
		list := r.Lists[product]
		if len(list) >= ListLength || !r.Covers(product) {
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
