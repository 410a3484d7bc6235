package normalize

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"recs/internal/base/rawjson"
	"recs/internal/events/event"
)

// Resembles reports whether a record is more like an event than an order line or a product.
func (n *Normalizer) Resembles(object string) bool {
	if path := n.config.Fields["type"]; path != "" && rawjson.Field(object, path).Exists() {
		return true
	}
	r := new(record)
	r.read(gjson.Parse(object), n.formats.keys)
	if n.formats.wrapperOf(r, nil) != nil || n.formats.mapperOf(r) != nil {
		return true
	}
	telling := []field{fieldQuery, fieldQueryID, fieldSession, fieldClicked, fieldPageFromZero}
	return n.typeOf(r.fields[fieldType].Str, nil) != event.Other || slices.ContainsFunc(telling, r.has)
}

// ownArrays are keys under which a wrapper of orders or products has its records, and an event only its own details.
var ownArrays = []string{"products", "orders", "items", "results"}

// IsRecord is an input.IsRecord. It reports whether an object is to be read whole, as
// opposed to one that merely has records in its array under key, and says nothing of them.
func (n *Normalizer) IsRecord(object, key string) bool {
	if slices.Contains(ownArrays, strings.ToLower(key)) {
		return true
	}
	outer := n.fieldsOf(object)
	if n.saysWhatHappened(outer) || n.isUnwrappedByFormat(outer, key) {
		return true
	}
	if strings.EqualFold(key, "events") {
		return false
	}
	// An event of a type that recs does not know may have a "data" too, but has no events in it.
	inner := n.fieldsOf(gjson.Get(object, key+".0").Raw)
	if n.formats.mayWrap(inner) {
		return false
	}
	if isSomeonesAction(outer) && n.isItem(inner) {
		return true
	}
	return identifiesEvent(outer) && !identifiesEvent(inner) && !n.saysWhatHappened(inner)
}

// fieldsOf is what an object says, under the usual keys and under the shop's own.
func (n *Normalizer) fieldsOf(object string) *record {
	r := new(record)
	r.read(gjson.Parse(object), n.formats.keys)
	n.readMapped(object, r)
	return r
}

func (n *Normalizer) isUnwrappedByFormat(r *record, key string) bool {
	wrapper := n.formats.wrapperOf(r, nil)
	return wrapper != nil && strings.EqualFold(key, wrapper.contentKey)
}

func (n *Normalizer) saysWhatHappened(r *record) bool {
	if n.typeOf(r.text(fieldType), nil) != event.Other || n.formats.mapperOf(r) != nil {
		return true
	}
	subjects := []field{fieldQuery, fieldQueryID, fieldProduct, fieldClicked}
	return slices.ContainsFunc(subjects, func(f field) bool { return r.text(f) != "" })
}

func identifiesEvent(r *record) bool {
	return slices.ContainsFunc([]field{fieldType, fieldID, fieldSession, fieldCustomer}, r.has)
}

func isSomeonesAction(r *record) bool {
	return r.has(fieldType) && (r.has(fieldSession) || r.has(fieldCustomer))
}

// isItem holds for a line of a cart or an order, which may name a product, but not what happened, when, or to whom.
func (n *Normalizer) isItem(r *record) bool {
	telling := []field{
		fieldType, fieldTime, fieldSession, fieldCustomer, fieldQuery, fieldQueryID, fieldClicked, fieldURL,
	}
	return n.formats.mapperOf(r) == nil && !slices.ContainsFunc(telling, r.has)
}
