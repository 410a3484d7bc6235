package normalize

import (
	"slices"
	"strings"

	"recs/internal/events/event"

	"github.com/tidwall/gjson"
)

// IsRecord is an input.IsRecord. It reports whether an object is one event, and no wrapper of those under key.
func (n *Normalizer) IsRecord(object, key string) bool {
	if strings.EqualFold(key, "products") || strings.EqualFold(key, "orders") {
		return true
	}
	own := n.fieldsOf(object)
	if n.saysWhatHappened(own) {
		return true
	}
	if strings.EqualFold(key, "events") {
		return false
	}
	// An event of a type that recs does not know may have a "data" too, but has no events in it.
	inner := n.fieldsOf(gjson.Get(object, key+".0").Raw)
	if isSomeonesAction(own) && isItem(inner) {
		return true
	}
	return identifiesEvent(own) && !identifiesEvent(inner) && !n.saysWhatHappened(inner) && !inner.has(fieldBody)
}

// fieldsOf is what an object says, under the usual keys and under the shop's own.
func (n *Normalizer) fieldsOf(object string) *record {
	r := new(record)
	r.read(gjson.Parse(object))
	n.readMapped(object, r)
	return r
}

func (n *Normalizer) saysWhatHappened(r *record) bool {
	if n.typeOf(text(r[fieldType])) != event.Other || r.isUBI() {
		return true
	}
	subjects := []field{fieldQuery, fieldQueryID, fieldProduct, fieldClicked}
	return slices.ContainsFunc(subjects, func(f field) bool { return text(r[f]) != "" })
}

func identifiesEvent(r *record) bool {
	return slices.ContainsFunc([]field{fieldType, fieldID, fieldSession, fieldCustomer}, r.has)
}

func isSomeonesAction(r *record) bool {
	return r.has(fieldType) && (r.has(fieldSession) || r.has(fieldCustomer))
}

// isItem holds for a line of a cart or an order, which may name a product, but not what happened, when, or to whom.
func isItem(r *record) bool {
	telling := []field{
		fieldType, fieldTime, fieldSession, fieldCustomer, fieldQuery, fieldQueryID, fieldClicked, fieldURL, fieldBody,
	}
	return !r.isUBI() && !slices.ContainsFunc(telling, r.has)
}
