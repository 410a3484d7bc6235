package searched

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"time"

	"recs/internal/base/intern"
	"recs/internal/lists/words"
)

const (
	// LeastPeople keeps one visitor from putting a product in a list, and from being seen in one.
	LeastPeople = 3
	// mostChoices are kept for each search.
	mostChoices = 30
	// halfLife lets a new edition overtake the old one.
	halfLife = 14 * 24 * time.Hour
	// leastFreshness keeps old choices in the order of their numbers.
	leastFreshness = 0.01
)

// Shown says which products may be listed.
type Shown interface {
	// Knows reports whether the catalogue or the orders have an id.
	Knows(id string) bool
	Hidden(id string) bool
}

// pair is a product after the searches that have one key.
type pair struct{ key, product uint32 }

// tally adds up people's choices.
type tally struct {
	log *Log
	// keyOf has the number of each query's words.Key.
	keyOf []uint32
	// uses counts each query's choices.
	uses    []int
	choices map[pair]Choice
	newest  int64
}

// Rank gives the searches that enough people agree on, the most used first. No event counts as later than now.
func (l *Log) Rank(shown Shown, now time.Time) []Search {
	t := tally{log: l, uses: make([]int, l.queries.Len()), choices: make(map[pair]Choice)}
	var keys intern.Table
	for _, query := range l.queries.All() {
		t.keyOf = append(t.keyOf, keys.Add(words.Key(query)))
	}
	for _, s := range l.steps {
		t.newest = max(t.newest, min(s.time, now.UnixMilli()))
	}
	for steps := range l.people() {
		t.addPerson(steps)
	}
	return t.searches(shown)
}

// addPerson counts a person once for each pair, by the most that they did.
func (t *tally) addPerson(steps []step) {
	votes := make(map[pair]float64)
	follow(steps, func(query uint32, chosen step) {
		if t.keyOf[query] == none {
			return
		}
		p := pair{key: t.keyOf[query], product: chosen.product}
		t.uses[query]++
		votes[p] = max(votes[p], float64(chosen.strength)*t.freshness(chosen.time))
	})
	for p, vote := range votes {
		choice := t.choices[p]
		choice.People++
		choice.Score += vote
		t.choices[p] = choice
	}
}

// freshness takes an undated event for a new one.
func (t *tally) freshness(at int64) float64 {
	if at == 0 || at > t.newest {
		return 1
	}
	return max(math.Exp2(-float64(t.newest-at)/float64(halfLife.Milliseconds())), leastFreshness)
}

func (t *tally) searches(shown Shown) []Search {
	byKey := make(map[uint32][]Choice)
	for p, choice := range t.choices {
		choice.Product = t.log.products.At(p.product)
		isReal := t.log.trusted[p.product] || shown.Knows(choice.Product)
		if choice.People >= LeastPeople && isReal && !shown.Hidden(choice.Product) {
			choice.Score = math.Round(choice.Score*1000) / 1000
			byKey[p.key] = append(byKey[p.key], choice)
		}
	}
	spellings := t.commonestSpellings()
	searches := make([]Search, 0, len(byKey))
	for key, choices := range byKey {
		slices.SortFunc(choices, func(a, b Choice) int {
			return cmp.Or(cmp.Compare(b.Score, a.Score), strings.Compare(a.Product, b.Product))
		})
		text := t.log.queries.At(spellings[key])
		searches = append(searches, Search{Text: text, Choices: choices[:min(len(choices), mostChoices)]})
	}
	slices.SortFunc(searches, byUse)
	return searches
}

// commonestSpellings has a query for each key.
func (t *tally) commonestSpellings() map[uint32]uint32 {
	spellings := make(map[uint32]uint32)
	for number, key := range t.keyOf {
		query, best := uint32(number), spellings[key]
		order := cmp.Or(cmp.Compare(t.uses[best], t.uses[query]),
			strings.Compare(t.log.queries.At(query), t.log.queries.At(best)))
		if order < 0 {
			spellings[key] = query
		}
	}
	return spellings
}
