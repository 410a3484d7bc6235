package report

import (
	"cmp"
	"slices"

	"recs/internal/base/period"
	"recs/internal/cluster"
	"recs/internal/lists/catalog"
	"recs/internal/storage"
)

// saleKey is a row of sales. Amounts in different currencies are never added up.
type saleKey struct {
	key, currency string
}

// lineSplit says which row of sales an order line belongs to, besides by its currency.
type lineSplit struct {
	// fields and calendar are what keyOf needs to know of a line.
	fields   []string
	calendar *cluster.Calendar
	keyOf    func(group cluster.Answer) string
	// linesOf matches the lines that have a key.
	linesOf func(key string) cluster.Query
	// spanOf is the time that some rows cover. It is set with calendar.
	spanOf func(rows []saleKey) period.Period
}

// grouping is by the leading fields first.
func (s lineSplit) grouping(lines cluster.Query, leading ...string) cluster.Grouping {
	grouping := cluster.Grouping{Query: lines, Calendar: s.calendar}
	for _, field := range slices.Concat(leading, s.fields, []string{storage.LineCurrency}) {
		grouping.Fields = append(grouping.Fields, cluster.Field{Field: field, MissingBucket: true})
	}
	return grouping
}

func (s lineSplit) rowOf(group cluster.Answer) saleKey {
	return saleKey{key: s.keyOf(group), currency: group.Key(storage.LineCurrency)}
}

var unsplit = lineSplit{
	keyOf:   func(cluster.Answer) string { return "" },
	linesOf: func(string) cluster.Query { return cluster.Query{} },
}

// catalogue has products by their ids.
type catalogue map[string]catalog.Product

// byProduct counts a variant as its parent.
func (c catalogue) byProduct() lineSplit {
	parentOf := func(id string) string { return cmp.Or(c[id].Parent, id) }
	variants := c.idsBy(func(product catalog.Product) string { return product.Parent })
	return lineSplit{
		fields: []string{storage.LineProduct},
		keyOf:  func(group cluster.Answer) string { return parentOf(group.Key(storage.LineProduct)) },
		linesOf: func(key string) cluster.Query {
			ids := slices.Clone(variants[key])
			if parentOf(key) == key {
				ids = append(ids, key)
			}
			return cluster.AnyOf(storage.LineProduct, ids)
		},
	}
}

// byAttribute gives an empty key to the products that lack it, or that the catalogue lacks.
func (c catalogue) byAttribute(attribute func(catalog.Product) string) lineSplit {
	ids := c.idsBy(attribute)
	return lineSplit{
		fields: []string{storage.LineProduct},
		keyOf:  func(group cluster.Answer) string { return attribute(c[group.Key(storage.LineProduct)]) },
		linesOf: func(key string) cluster.Query {
			if key == "" {
				others := c.idsWhere(func(product catalog.Product) bool { return attribute(product) != "" })
				if len(others) == 0 {
					return cluster.Query{}
				}
				return cluster.Not(cluster.AnyOf(storage.LineProduct, others))
			}
			return cluster.AnyOf(storage.LineProduct, ids[key])
		},
	}
}

// bySeller goes by a line's own seller, and by the catalogue only for a line that names none.
func (c catalogue) bySeller() lineSplit {
	listed := c.byAttribute(func(product catalog.Product) string { return product.Seller })
	split := lineSplit{
		fields: []string{storage.LineSeller},
		keyOf:  func(group cluster.Answer) string { return cmp.Or(group.Key(storage.LineSeller), listed.keyOf(group)) },
		linesOf: func(key string) cluster.Query {
			return cluster.Any(cluster.Term(storage.LineSeller, key), cluster.All(lacksSeller, listed.linesOf(key)))
		},
	}
	if len(c) > 0 {
		split.fields = append(split.fields, storage.LineProduct)
	}
	return split
}

var lacksSeller = cluster.Not(cluster.Exists(storage.LineSeller))

// idsBy lists the products that have each value of an attribute, sorted as by idsWhere.
func (c catalogue) idsBy(attribute func(catalog.Product) string) map[string][]string {
	ids := make(map[string][]string)
	for id, product := range c {
		if value := attribute(product); value != "" {
			ids[value] = append(ids[value], id)
		}
	}
	for _, some := range ids {
		slices.Sort(some)
	}
	return ids
}

func (c catalogue) idsWhere(wanted func(catalog.Product) bool) []string {
	var ids []string
	for id, product := range c {
		if wanted(product) {
			ids = append(ids, id)
		}
	}
	// The cluster caches an answer by the bytes of its request.
	slices.Sort(ids)
	return ids
}
