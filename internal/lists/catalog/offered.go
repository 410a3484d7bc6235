package catalog

import (
	"cmp"
	"strings"

	"github.com/tidwall/gjson"

	"recs/internal/base/rawjson"
)

// Offered is the document by which a product is shown, with its parent's in the same language.
type Offered struct {
	own, parent Product
}

// Name is the parent's, since an entry stands for all of its variants.
func (o *Offered) Name() string {
	return cmp.Or(o.parent.Name, o.own.Name)
}

// otherNames are what platforms call the fields that every page needs.
var otherNames = map[string][]string{
	"image": {"image_url", "image_link", "image url", "variant image", "image src", "base_image"},
	"url":   {"link", "permalink", "product_url", "product url"},
}

// Value is a field as JSON: the variant's, or else its document's, or else its parent's. It is empty if none has it.
func (o *Offered) Value(field string) string {
	if variant := o.own.Variant; variant != nil {
		inner, inVariants := strings.CutPrefix(field, variant.Path+".")
		if value := valueByAnyName(variant.Fields, inner); value != "" || inVariants {
			return value
		}
	}
	if value := o.own.value(field); value != "" {
		return value
	}
	return o.parent.value(field)
}

func (p *Product) value(field string) string {
	if value := valueByAnyName(p.Fields, field); value != "" {
		return value
	}
	if known := p.usualField(field); known != "" {
		return string(rawjson.AppendString(nil, known))
	}
	return ""
}

func valueByAnyName(object, field string) string {
	if value := valueIn(object, field); value != "" {
		return value
	}
	for _, name := range otherNames[field] {
		if value := valueIn(object, name); value != "" {
			return value
		}
	}
	return ""
}

// keyOf finds a field in any letter case. Its own comes first, since an import keeps
// a column such as Price as it was written, beside the price that it read from it.
func keyOf(object, field string) string {
	found := field
	for key := range gjson.Parse(object).ForEach {
		if key.Str == field {
			return field
		}
		if found == field && strings.EqualFold(key.Str, field) {
			found = key.Str
		}
	}
	return found
}

// valueIn is a field of an object as JSON, or empty. A path that leads to several values gives an array.
func valueIn(object, field string) string {
	if value := gjson.Get(object, gjson.Escape(keyOf(object, field))); value.Type != gjson.Null && value.Raw != `""` {
		return value.Raw
	}
	if !strings.Contains(field, ".") {
		return ""
	}
	var found []string
	for _, value := range rawjson.Values(object, field) {
		found = append(found, value.Raw)
	}
	if len(found) > 1 {
		return "[" + strings.Join(found, ",") + "]"
	}
	return strings.Join(found, "")
}

// numbersUnder are the values that an entry would show, so that no range lets through a price outside it.
func (p Product) numbersUnder(parent Product, field string) []string {
	offered := Offered{own: p, parent: parent}
	var values []string
	for _, value := range gjson.Parse(offered.Value(field)).Array() {
		values = append(values, rawjson.Scalar(value))
	}
	return values
}
