package normalize

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"recs/internal/events/event"
	"recs/internal/files/input"
)

// Resembles reports whether a record is more like an event than an order line or a product.
func (n *Normalizer) Resembles(object string) bool {
	r := new(record)
	if n.readMapped(object, r).Has("type") {
		return true
	}
	r.read(gjson.Parse(object), n.formats.keys)
	if wrapper := n.formats.wrapperOf(r, nil); wrapper != nil {
		return n.wrapsEvents(wrapper, r)
	}
	if n.formats.mapperOf(r) != nil || n.typeOf(r.valueOf(fieldType).Str) != event.Other {
		return true
	}
	telling := []field{fieldQuery, fieldQueryID, fieldClicked, fieldPageFromZero}
	return slices.ContainsFunc(telling, r.has) || r.has(fieldSession) && !namesOrder(r)
}

// wrapsEvents looks into the wrappers that may as well hold orders or products.
func (n *Normalizer) wrapsEvents(wrapper *format, r *record) bool {
	if wrapper == &sessionOfEvents {
		return !namesOrder(r)
	}
	if !wrapper.yieldsToMapping {
		return true
	}
	within := wrapper.unwrap(r).record
	return input.CheckObject(within) == nil && n.Resembles(within)
}

var orderKeys = []string{"order", "orderid", "ordernumber", "orderno", "invoiceno", "lineitems"}

// namesOrder holds for an order or its line, which may name the session in which it was placed.
func namesOrder(r *record) bool {
	for key := range r.object.ForEach {
		if slices.Contains(orderKeys, string(appendPlain(nil, key.Str))) {
			return true
		}
	}
	return false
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
	return n.typeOf(r.text(fieldType)) != event.Other || n.formats.mapperOf(r) != nil || r.hasSubject()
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
