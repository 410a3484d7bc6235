package recommend

import (
	"fmt"
	"slices"

	"recs/internal/storage"
)

// explain gives each item its reason.
func (q *query) explain(items []Item) {
	for i, item := range items {
		from := slices.IndexFunc(q.sources, func(s source) bool { return s.name == item.Source })
		items[i].Why = q.sources[from].reason(q, item)
	}
}

// whyShort says what a list lacks, if anything.
func (q *query) whyShort(items []Item) string {
	// The request was checked.
	p, _ := q.request.plan()
	switch {
	case q.request.Customer != "" && len(q.anchors) == 0:
		return q.whyNotPersonal(items)
	case p == &goesWith, len(q.asked) > len(q.anchors):
		return q.whyNoPairs(q.asked, items)
	case len(items) == 0:
		return p.whyEmpty
	}
	return ""
}

// whyNotPersonal is empty for a list that has entries, and a customer of whom something is known.
func (q *query) whyNotPersonal(items []Item) string {
	switch {
	case len(q.question.Purchases)+len(q.hints) == 0:
		return "The customer has no order that counts and no recent view; ids are compared exactly."
	case len(items) == 0:
		return "The customer's orders and views lead to no product that may be shown."
	}
	return ""
}

// whyNoPairs is empty for a list that has a real pair.
func (r *Recommender) whyNoPairs(anchors []anchor, items []Item) string {
	some := func(test func(anchor) bool) bool { return slices.ContainsFunc(anchors, test) }
	hasSold := func(a anchor) bool { return r.offer.Items[a.id] != nil && r.offer.Items[a.id].Sales > 0 }
	isReal := func(item Item) bool { return item.Source == BoughtTogether || item.Source == BoughtBefore }
	switch {
	case len(anchors) == 0, slices.ContainsFunc(items, isReal):
		return ""
	case some(func(a anchor) bool { return !r.offer.Excluded(a.id) && a.lists.Of(storage.BoughtTogether) != nil }):
		return "Its partners were all left out by pins, rules, exclusions or filters, or as other sizes."
	case some(func(a anchor) bool { return r.offer.IsCharge(a.id) }):
		return "It is taken for a charge, such as shipping or a fee, which has no list. " +
			"If it is a product, name it in the setting include-products."
	case some(func(a anchor) bool { return r.offer.Excluded(a.id) }):
		return "It is one of the excluded products."
	case !some(hasSold):
		return "It is in no order that counts: it has not sold, " +
			"or its orders were cancelled, returned, excluded or outside the window."
	case r.settings.MinCount > 1:
		return fmt.Sprintf("No product that may be shown is in %d or more of its orders.", r.settings.MinCount)
	}
	return "It has sold, but never with a product that may be shown."
}
