package words

import (
	"slices"
	"strings"
)

// shortestPhrase keeps "cat food" from being taken for "car food".
const shortestPhrase = 8

// Phrases finds whole texts one slip from another, even where that is in a short word or has moved a space.
type Phrases struct {
	texts, joined []string
	outlines      []outline
}

// NewPhrases takes the texts that matter most first, and keeps the slice.
func NewPhrases(texts []string) *Phrases {
	p := &Phrases{texts: texts}
	for _, text := range texts {
		joined := Joined(text)
		p.joined = append(p.joined, joined)
		p.outlines = append(p.outlines, outlineOf(joined))
	}
	return p
}

// Near gives the place of the first text that one may have been typed for.
func (p *Phrases) Near(text string) (place int, found bool) {
	typed := Joined(text)
	own := outlineOf(typed)
	for place, other := range p.outlines {
		if other.length < shortestPhrase || !own.mayBeWithin(other, 1) {
			continue
		}
		if isWithin([]rune(typed), []rune(p.joined[place]), 1) && slices.Equal(labels(text), labels(p.texts[place])) {
			return place, true
		}
	}
	return 0, false
}

// labels are the words of a text that are meant as they are.
func labels(text string) []string {
	return slices.DeleteFunc(Split(text), func(word string) bool { return !isLabel(word) })
}

// Respaced are a few ways to write a text with one space more or less, where that gives words of the index.
func (x *Index) Respaced(text string) []string {
	const most = 3
	words := Split(text)
	var texts []string
	replace := func(from, below int, replacement string) {
		texts = append(texts, strings.Join(slices.Replace(slices.Clone(words), from, below, replacement), " "))
	}
	for i, word := range words {
		if i > 0 && !isNumber(word) && x.Has(stem(words[i-1]+word)) {
			replace(i-1, i+1, words[i-1]+word)
		}
		if parts, found := x.parted(word); found {
			replace(i, i+1, parts)
		}
	}
	return texts[:min(len(texts), most)]
}

// parted writes a word that the index lacks as two that it has.
func (x *Index) parted(word string) (parts string, found bool) {
	const shortestPart = 3
	if isNumber(word) || x.Has(stem(word)) {
		return "", false
	}
	for cut := shortestPart; cut <= len(word)-shortestPart; cut++ {
		if x.Has(stem(word[:cut])) && x.Has(stem(word[cut:])) {
			return word[:cut] + " " + word[cut:], true
		}
	}
	return "", false
}
