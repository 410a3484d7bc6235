package words

import (
	"cmp"
	"math"
	"slices"
	"strings"
)

// Index finds texts by their words. Texts and words are known by number. It is safe for concurrent use.
type Index struct {
	numbers map[string]uint32
	// These are by word.
	spellings []string
	outlines  []outline
	weights   []float32
	textsWith rows
	// These are by text. A total is what its words weigh.
	wordsOf rows
	totals  []float32
}

// rows are lists of numbers, end to end.
type rows struct {
	values []uint32
	// starts has one more than there are rows.
	starts []uint32
}

func (r rows) at(row uint32) []uint32 {
	return r.values[r.starts[row]:r.starts[row+1]]
}

// transposed has, for each of count values, the rows that hold it, in order.
func (r rows) transposed(count int) rows {
	out := rows{values: make([]uint32, len(r.values)), starts: make([]uint32, count+1)}
	for _, value := range r.values {
		out.starts[value+1]++
	}
	for value := range count {
		out.starts[value+1] += out.starts[value]
	}
	next := slices.Clone(out.starts)
	for row := range uint32(len(r.starts) - 1) {
		for _, value := range r.at(row) {
			out.values[next[value]] = row
			next[value]++
		}
	}
	return out
}

// NewIndex takes the texts that matter most first. Those win ties, and are looked at where a word is in too many.
func NewIndex(texts []string) *Index {
	x := &Index{numbers: make(map[string]uint32), totals: make([]float32, len(texts))}
	x.wordsOf.starts = make([]uint32, 1, len(texts)+1)
	var buffer []string
	for _, text := range texts {
		buffer = appendWords(buffer[:0], text)
		for _, word := range stemsOf(buffer) {
			x.wordsOf.values = append(x.wordsOf.values, x.add(word))
		}
		x.wordsOf.starts = append(x.wordsOf.starts, uint32(len(x.wordsOf.values)))
	}
	x.textsWith = x.wordsOf.transposed(len(x.spellings))
	for word, spelling := range x.spellings {
		x.weights = append(x.weights, x.weigh(spelling, len(x.textsWith.at(uint32(word)))))
	}
	for text := range x.totals {
		for _, word := range x.wordsOf.at(uint32(text)) {
			x.totals[text] += x.weights[word]
		}
	}
	return x
}

func (x *Index) add(word string) uint32 {
	number, known := x.numbers[word]
	if !known {
		word = strings.Clone(word)
		number = uint32(len(x.spellings))
		x.numbers[word] = number
		x.spellings = append(x.spellings, word)
		x.outlines = append(x.outlines, outlineOf(word))
	}
	return number
}

// weigh makes a rare word count for more. Counts are taken in coarse steps, so that one more text reorders few matches.
func (x *Index) weigh(word string, holders int) float32 {
	const ofCommonest = 0.1
	steps := func(count int) float64 { return math.Round(2*math.Log2(float64(max(count, 1)))) / 2 }
	weight := ofCommonest + steps(len(x.totals)) - steps(holders)
	// Codes, sizes and amounts are rare, but say little of what a thing is.
	if holders <= 1 || isLabel(word) {
		weight /= 2
	}
	return float32(weight)
}

// Has reports whether some text has a stem.
func (x *Index) Has(stem string) bool {
	_, known := x.numbers[stem]
	return known
}

// Match is a text that has some of the words that were asked for.
type Match struct {
	// Text is its place among those of NewIndex.
	Text int
	// Asked is the share of the asked words that it has, and Own the share of its words that were asked, by weight.
	Asked, Own float64
	// HasAll says that it has every word that was asked for, and HasNoOther that it has no more.
	HasAll, HasNoOther bool
}

// Likeness is from 0 to 1.
func (m Match) Likeness() float64 {
	return math.Sqrt(m.Asked * m.Own)
}

// Question asks for the texts that share words with one.
type Question struct {
	Text string
	// MayBeSlip says which stems also stand for those that are spelt nearly alike. If it is nil, none does.
	MayBeSlip func(stem string) bool
	// Effort is the most texts that are looked at.
	Effort int
}

// term is a word that was asked for.
type term struct {
	// words are those that it may stand for, the likeliest first.
	words  []uint32
	weight float32
}

// Find gives the matches in the order of their texts.
func (x *Index) Find(question Question) []Match {
	var terms []term
	var asked float32
	for _, word := range Stems(question.Text) {
		t := x.termOf(word, question.MayBeSlip != nil && question.MayBeSlip(word))
		terms = append(terms, t)
		asked += t.weight
	}
	candidates := x.candidates(terms, question.Effort)
	matches := make([]Match, len(candidates))
	for i, text := range candidates {
		matches[i] = x.match(text, terms, asked)
	}
	return matches
}

func (x *Index) termOf(word string, mayBeSlip bool) term {
	var t term
	if number, known := x.numbers[word]; known {
		t.words = append(t.words, number)
	}
	if mayBeSlip {
		t.words = append(t.words, x.near(word)...)
	}
	if len(t.words) == 0 {
		return term{weight: x.weigh(word, 0)}
	}
	t.weight = x.weights[t.words[0]]
	return t
}

// near are the commonest of the words that one may have been typed for.
func (x *Index) near(typed string) []uint32 {
	const most = 5
	own := outlineOf(typed)
	slips := slipsAllowed(int(own.length) + 1)
	if slips == 0 || isLabel(typed) {
		return nil
	}
	var near []uint32
	for word, other := range x.outlines {
		if own.mayBeWithin(other, slips) && x.spellings[word] != typed && isSlipFor(typed, x.spellings[word]) {
			near = append(near, uint32(word))
		}
	}
	slices.SortStableFunc(near, func(a, b uint32) int { return x.byRarity(b, a) })
	return near[:min(len(near), most)]
}

func (x *Index) byRarity(a, b uint32) int {
	return cmp.Compare(len(x.textsWith.at(a)), len(x.textsWith.at(b)))
}

// candidates shares the effort among the words. What a rare one leaves goes to the commoner.
func (x *Index) candidates(terms []term, effort int) []uint32 {
	var words, texts []uint32
	for _, t := range terms {
		words = append(words, t.words...)
	}
	slices.SortStableFunc(words, x.byRarity)
	for i, word := range words {
		holders := x.textsWith.at(word)
		share := (effort - len(texts)) / (len(words) - i)
		texts = append(texts, holders[:min(len(holders), share)]...)
	}
	slices.Sort(texts)
	return slices.Compact(texts)
}

func (x *Index) match(text uint32, terms []term, asked float32) Match {
	own := x.wordsOf.at(text)
	var ofAsked, ofOwn float32
	// used has a bit for each of its own words that stands for a term.
	var used uint64
	found := 0
	for _, t := range terms {
		for _, word := range t.words {
			if place := slices.Index(own, word); place >= 0 && used&(1<<place) == 0 {
				used |= 1 << place
				ofAsked += t.weight
				ofOwn += x.weights[word]
				found++
				break
			}
		}
	}
	return Match{
		Text:       int(text),
		Asked:      float64(ofAsked / asked),
		Own:        float64(ofOwn / x.totals[text]),
		HasAll:     found == len(terms),
		HasNoOther: found == len(own),
	}
}
