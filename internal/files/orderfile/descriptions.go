package orderfile

import (
	"strings"

	"recs/internal/lists/catalog"
)

// The limits keep a column of free text from filling the memory.
const (
	maxSpellings     = 32
	maxSpellingBytes = 1024
)

// Descriptions gathers the names and categories that order lines give their products, by product.
type Descriptions map[string]*description

type description struct {
	names      spellings
	categories spellings
}

// Note takes a line into account.
func (d Descriptions) Note(line *Line) {
	if line.Name == "" && line.Category == "" {
		return
	}
	known := d[line.Product]
	if known == nil {
		known = new(description)
		d[strings.Clone(line.Product)] = known
	}
	known.names.note(line.Name)
	known.categories.note(line.Category)
}

// Products gives each product its commonest name and category.
func (d Descriptions) Products() map[string]catalog.Product {
	products := make(map[string]catalog.Product, len(d))
	for id, known := range d {
		products[id] = catalog.Product{
			ID:         id,
			Name:       known.names.commonest(),
			Category:   known.categories.commonest(),
			FromOrders: true,
		}
	}
	return products
}

type spellings []spelling

// spelling is a text, and the number of lines that have it.
type spelling struct {
	text  string
	lines int
}

func (s *spellings) note(text string) {
	if text == "" || len(text) > maxSpellingBytes {
		return
	}
	known := *s
	for i := range known {
		if known[i].text == text {
			known[i].lines++
			return
		}
	}
	if len(known) < maxSpellings {
		*s = append(*s, spelling{text: strings.Clone(text), lines: 1})
	}
}

// commonest breaks a tie by the alphabet, so that the order of the rows does not matter.
func (s spellings) commonest() string {
	var best spelling
	for _, candidate := range s {
		winsTie := candidate.lines == best.lines && candidate.text < best.text
		if candidate.lines > best.lines || winsTie {
			best = candidate
		}
	}
	return best.text
}
