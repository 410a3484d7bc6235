package orderfile

import (
	"slices"
	"strings"

	"recs/internal/lists/catalog"
)

// Descriptions gathers the names and categories that order lines give their products.
type Descriptions map[string]*description

type description struct{ names, categories spellings }

type spellings []spelling

type spelling struct {
	text  string
	lines int
}

// The limits keep a column of free text from filling the memory.
const (
	maxSpellings = 32
	maxNameBytes = 1024
)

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

func (s *spellings) note(text string) {
	if i := slices.IndexFunc(*s, func(known spelling) bool { return known.text == text }); i >= 0 {
		(*s)[i].lines++
	} else if text != "" && len(*s) < maxSpellings && len(text) <= maxNameBytes {
		*s = append(*s, spelling{strings.Clone(text), 1})
	}
}

func (s spellings) commonest() string {
	var best spelling
	for _, candidate := range s {
		if candidate.lines > best.lines || candidate.lines == best.lines && candidate.text < best.text {
			best = candidate
		}
	}
	return best.text
}

// Products gives each product its commonest name and category.
func (d Descriptions) Products() map[string]catalog.Product {
	products := make(map[string]catalog.Product, len(d))
	for id, known := range d {
		products[id] = catalog.Product{ID: id, Name: known.names.commonest(), Category: known.categories.commonest(), FromOrders: true}
	}
	return products
}
