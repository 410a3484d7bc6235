package input

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

var lineItemKeys = []string{"lineitems", "items", "lines", "orderitems", "orderlines", "products", "positionen"}

// NamesLineItems reports whether a key is one under which an order may hold an array of its lines.
func NamesLineItems(key string) bool {
	return slices.Contains(lineItemKeys, Normalize(key))
}

// lineItemPrefix begins the name of a line item's column.
const lineItemPrefix = "lineitem "

// lineFinder finds an order's lines where their key does not give them away.
type lineFinder struct {
	vocabulary Vocabulary
	// named is the columns that the operator gave.
	named map[string]string
}

// orderIn takes an order out of an object that only wraps it, as {"order": {...}} and a search's hit do.
func (f lineFinder) orderIn(record gjson.Result) gjson.Result {
	var inner gjson.Result
	switch key := firstKey(record); key {
	case "order", "node", "data":
		inner = record.Get(key)
	case "_index", "_id", "_source":
		inner = record.Get("_source")
	}
	if !inner.IsObject() {
		return record
	}
	inner = f.orderIn(inner)
	if !f.holdsLines(inner) {
		return record
	}
	return inner
}

func (f lineFinder) holdsLines(order gjson.Result) bool {
	for key, value := range order.ForEach {
		if value.IsArray() && NamesLineItems(key.Str) {
			return true
		}
	}
	return f.linesAmong(arraysOfObjects(order, MaxDepth), order) != nil
}

func arraysOfObjects(object gjson.Result, depth int) []gjson.Result {
	var arrays []gjson.Result
	for _, value := range object.ForEach {
		if value.IsObject() && depth > 0 {
			arrays = append(arrays, arraysOfObjects(value, depth-1)...)
		} else if value.IsArray() && value.Get("0").IsObject() {
			arrays = append(arrays, value)
		}
	}
	return arrays
}

// linesAmong gives the elements of the one array that holds an order's lines, or nil if none does, or several.
func (f lineFinder) linesAmong(arrays []gjson.Result, order gjson.Result) []gjson.Result {
	if len(arrays) == 0 || f.vocabulary.IsLineItem == nil {
		return nil
	}
	orderKeys := filledKeys(order, "", MaxDepth)
	var found []gjson.Result
	for _, array := range arrays {
		itemKeys := filledKeys(withoutNode(array.Get("0")), "", MaxDepth)
		if !f.vocabulary.IsLineItem(orderKeys, itemKeys) && !f.onlyItemHasNamed(orderKeys, itemKeys) {
			continue
		}
		if found != nil {
			return nil
		}
		for _, element := range array.ForEach {
			found = append(found, withoutNode(element))
		}
	}
	return found
}

// onlyItemHasNamed reports whether the operator has named a required column that an item has, and its order has not.
func (f lineFinder) onlyItemHasNamed(orderKeys, itemKeys []string) bool {
	for _, role := range f.vocabulary.Roles {
		wanted := strings.TrimPrefix(f.named[role.Name], lineItemPrefix)
		if role.Required && slices.Contains(itemKeys, wanted) && !slices.Contains(orderKeys, wanted) {
			return true
		}
	}
	return false
}

// fillsRequired reports whether a record has a value for every required role, and so is a row by itself.
func (f lineFinder) fillsRequired(record gjson.Result) bool {
	keys := filledKeys(record, "", MaxDepth)
	for _, role := range f.vocabulary.Roles {
		if role.Required && !slices.ContainsFunc(keys, role.Fits) && !slices.Contains(keys, f.named[role.Name]) {
			return false
		}
	}
	return true
}

// withoutNode unwraps an element of a GraphQL connection.
func withoutNode(element gjson.Result) gjson.Result {
	if node := element.Get("node"); node.IsObject() {
		return node
	}
	return element
}

// HoldsLineItems reports whether a table's first record would give line items under another vocabulary.
func (t *Table) HoldsLineItems(vocabulary Vocabulary) bool {
	if len(t.Sample) == 0 || t.Sample[0].JSON == "" || t.Sample[0].Err != nil {
		return false
	}
	finder := lineFinder{vocabulary: vocabulary, named: t.options.Columns}
	return finder.holdsLines(finder.orderIn(gjson.Parse(t.Sample[0].JSON)))
}
