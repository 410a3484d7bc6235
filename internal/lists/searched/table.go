// Package searched works out what people went on to after each search, and finds it for a text. It does no I/O.
package searched

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"recs/internal/lists/words"
)

const (
	// searchesCompared bounds the searches that a text is compared with, and searchesUsed those that it is answered by.
	searchesCompared = 2000
	searchesUsed     = 20
	// A related search has at least this likeness, so that one common word relates nothing.
	leastLikeness = 0.5
)

// Search is all the searches that have the same words.
type Search struct {
	// Text is their commonest spelling.
	Text string `json:"text"`
	// Choices are never empty, and the best is first.
	Choices []Choice `json:"choices"`
}

// Key is the same whichever spelling is the commonest.
func (s Search) Key() string {
	return words.Key(s.Text)
}

// Choice is a product that people went on to.
type Choice struct {
	Product string `json:"id"`
	People  int    `json:"people"`
	// Score counts a person for more if they bought it, and if they came lately.
	Score float64 `json:"score"`
}

// byUse puts first the search that says most.
func byUse(a, b Search) int {
	return cmp.Or(cmp.Compare(b.Choices[0].Score, a.Choices[0].Score), strings.Compare(a.Text, b.Text))
}

// Table is a shop's searches. It is safe for concurrent use.
type Table struct {
	searches []Search
	lookup   func() *lookup
}

// lookup has the places of searches.
type lookup struct {
	byKey, byJoined map[string]int
	index           *words.Index
	phrases         *words.Phrases
}

// NewTable takes over the searches.
func NewTable(searches []Search) *Table {
	t := &Table{searches: slices.DeleteFunc(searches, func(s Search) bool { return len(s.Choices) == 0 })}
	t.lookup = sync.OnceValue(t.newLookup)
	return t
}

func (t *Table) newLookup() *lookup {
	slices.SortFunc(t.searches, byUse)
	l := &lookup{byKey: make(map[string]int), byJoined: make(map[string]int)}
	texts := make([]string, len(t.searches))
	for place, search := range slices.Backward(t.searches) {
		texts[place] = search.Text
		l.byKey[search.Key()] = place
		l.byJoined[words.Joined(search.Text)] = place
	}
	l.index = words.NewIndex(texts)
	l.phrases = words.NewPhrases(texts)
	return l
}

// Found are the searches that bear on a text, the nearest first. Their choices must not be changed.
type Found struct {
	// Same are for the same thing, though perhaps spelt otherwise.
	Same []Search
	// Related have all of its words and more, or only some of them.
	Related []Search
}

// Find takes a word for a slip only if mayBeSlip allows that.
func (t *Table) Find(text string, mayBeSlip func(stem string) bool) Found {
	if len(t.searches) == 0 {
		return Found{}
	}
	l := t.lookup()
	var found Found
	if place, known := l.byKey[words.Key(text)]; known {
		found.addSame(t.searches[place])
	}
	if place, known := l.byJoined[words.Joined(text)]; known {
		found.addSame(t.searches[place])
	}
	for _, match := range l.index.Find(words.Question{Text: text, MayBeSlip: mayBeSlip, Effort: searchesCompared}) {
		if match.HasAll && match.HasNoOther {
			found.addSame(t.searches[match.Text])
		} else if (match.HasAll || match.HasNoOther) && match.Likeness() >= leastLikeness {
			found.Related = append(found.Related, t.searches[match.Text])
		}
	}
	found.Related = found.Related[:min(len(found.Related), searchesUsed)]
	if len(found.Same) == 0 && slices.ContainsFunc(words.Stems(text), mayBeSlip) {
		if place, near := l.phrases.Near(text); near {
			found.addSame(t.searches[place])
		}
	}
	return found
}

// addSame takes a further spelling only if it led to some of the same products, since it may be another word.
func (f *Found) addSame(search Search) {
	isKnown := slices.ContainsFunc(f.Same, func(known Search) bool { return known.Text == search.Text })
	if isKnown || len(f.Same) == searchesUsed {
		return
	}
	if len(f.Same) == 0 || slices.ContainsFunc(f.Same[0].Choices, search.ledTo) {
		f.Same = append(f.Same, search)
	}
}

func (s Search) ledTo(choice Choice) bool {
	return slices.ContainsFunc(s.Choices, func(own Choice) bool { return own.Product == choice.Product })
}

// Products are the choices of some searches taken together, the best first.
func Products(searches []Search) []string {
	scores := make(map[string]float64)
	var products []string
	for _, search := range searches {
		for _, choice := range search.Choices {
			if _, met := scores[choice.Product]; !met {
				products = append(products, choice.Product)
			}
			scores[choice.Product] += choice.Score
		}
	}
	slices.SortStableFunc(products, func(a, b string) int { return cmp.Compare(scores[b], scores[a]) })
	return products
}
