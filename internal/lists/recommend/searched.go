package recommend

import (
	"context"
	"fmt"
	"slices"

	"recs/internal/lists/searched"
	"recs/internal/lists/words"
)

// Searched is the source of what people went on to after a search.
const Searched = "searched"

const (
	// A name matches a search if it has leastMatch of its words, by weight.
	leastMatch = 0.3
	// forFewOtherWords puts "Teapot" before "Teapot cleaning brush".
	forFewOtherWords = 0.2
)

// Searches is where a shop's searches are read from.
type Searches interface {
	Searches(ctx context.Context) (*searched.Table, error)
}

// WithSearches is the same recommender, but one that knows what followed the shop's searches.
func (r *Recommender) WithSearches(searches Searches) *Recommender {
	knowing := *r
	knowing.searches = searches
	return &knowing
}

var afterSearch = plan{
	takesQuery: true,
	prepare:    findSearches,
	sources:    []source{pinned, sameSearch, matchingName, relatedSearch, bestSeller, newProduct},
	whyEmpty: fmt.Sprintf("No product that may be shown was chosen by %d people after this search or a near spelling.",
		searched.LeastPeople),
}

func findSearches(ctx context.Context, q *query) error {
	// A pasted page is cut short and not refused, since a shop passes on whatever was typed.
	q.request.Query = q.request.Query[:min(len(q.request.Query), searched.MaxQueryBytes)]
	if q.searches == nil {
		return nil
	}
	table, err := q.searches.Searches(ctx)
	if err != nil {
		return err
	}
	// A word of a product's name is spelt as it was meant: "boots" is no slip for "books".
	q.found = table.Find(q.request.Query, func(stem string) bool { return q.names().isUnknown(stem) })
	return nil
}

var sameSearch = source{
	name:   Searched,
	always: true,
	candidates: func(q *query, yield func(Item) bool) {
		offerAll(searched.Products(q.found.Same), yield)
	},
	reason: whySearched,
}

var relatedSearch = source{
	name: Searched,
	candidates: func(q *query, yield func(Item) bool) {
		offerAll(searched.Products(q.found.Related), yield)
	},
	reason: whySearched,
}

func whySearched(q *query, item Item) string {
	for _, search := range slices.Concat(q.found.Same, q.found.Related) {
		place := slices.IndexFunc(search.Choices, func(c searched.Choice) bool { return c.Product == item.ID })
		if place >= 0 {
			return fmt.Sprintf("%d people who searched for %q went on to view or buy it.",
				search.Choices[place].People, search.Text)
		}
	}
	return ""
}

var matchingName = source{
	name:       Similar,
	candidates: offerMatchingNames,
	reason:     because("Its name has words of the search, or words spelt nearly like them."),
}

func offerMatchingNames(q *query, yield func(Item) bool) {
	known := q.names()
	var matches []words.Match
	for _, text := range append(known.index.Respaced(q.request.Query), q.request.Query) {
		question := words.Question{Text: text, MayBeSlip: known.isUnknown, Effort: namesCompared}
		matches = append(matches, known.index.Find(question)...)
	}
	var candidates []scored
	for _, match := range matches {
		if match.Asked < leastMatch {
			continue
		}
		// Popularity runs from 1 for the best seller to 0, and counts as much as having no other words.
		popularity := 1 - float64(match.Text)/float64(len(known.products))
		score := match.Asked + forFewOtherWords*(match.Own+popularity)/2
		candidates = append(candidates, scored{id: known.products[match.Text].ID, score: score})
	}
	sortScored(candidates)
	offerScored(candidates, yield)
}
