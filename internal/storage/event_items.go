package storage

import (
	"slices"

	"github.com/tidwall/gjson"

	"recs/internal/base/rawjson"
	"recs/internal/events/event"
)

// addItems writes each item, and arrays of all their products, categories and shops, so that any finds the event.
func addItems(source *rawjson.Object, e *event.Event) {
	var products []string
	categories := appendNew(nil, e.Category)
	shops := appendNew(nil, e.Shop)
	for _, item := range e.Items {
		products = appendNew(products, item.ProductID)
		categories = appendNew(categories, item.Category)
		shops = appendNew(shops, item.Shop)
	}
	source.Strings(EventProduct, products)
	if len(categories) > 0 {
		source.Strings(EventCategory, categories)
	}
	if len(shops) > 0 {
		source.Strings(EventShop, shops)
	}
	source.Append(EventItems, func(dst []byte) []byte { return appendItems(dst, e.Items) })
}

func appendNew(texts []string, text string) []string {
	if text == "" || slices.Contains(texts, text) {
		return texts
	}
	return append(texts, text)
}

func appendItems(dst []byte, items []event.Item) []byte {
	dst = append(dst, '[')
	for i, item := range items {
		if i > 0 {
			dst = append(dst, ',')
		}
		object := rawjson.NewObject(dst)
		object.String(EventProduct, item.ProductID)
		object.OptionalString(EventCategory, item.Category)
		object.OptionalString(EventShop, item.Shop)
		addUnlessNegative(&object, EventPosition, item.Position)
		dst = object.Close()
	}
	return append(dst, ']')
}

func (e *StoredEvent) decodeItems(items gjson.Result) {
	for _, stored := range items.ForEach {
		item := event.Item{
			ProductID: stored.Get(EventProduct).Str,
			Category:  stored.Get(EventCategory).Str,
			Shop:      stored.Get(EventShop).Str,
			Position:  event.Absent,
		}
		if position := stored.Get(EventPosition); position.Exists() {
			item.Position = position.Int()
		}
		e.Items = append(e.Items, item)
	}
}

// firstText is a text, or the first of an array of them.
func firstText(value gjson.Result) string {
	if value.Type == gjson.JSON {
		return value.Get("0").Str
	}
	return value.Str
}
