package catalog

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"recs/internal/base/advice"
	"recs/internal/base/rawjson"
)

// FromOrdersField marks a product that an order file, and no catalogue, has named.
const FromOrdersField = "recs_from_orders"

// The roles that a field of a product document can have.
const (
	RoleName      = "name"
	RoleCategory  = "category"
	RoleSeller    = "seller"
	RoleParent    = "parent"
	RoleAvailable = "available"
	RoleLanguage  = "language"
)

// usualFields are where each role is looked for, unless Location.Fields says otherwise.
var usualFields = map[string][]string{
	RoleName:      {"name", "title", "product_name"},
	RoleCategory:  {"category", "categories", "product_type"},
	RoleSeller:    {"seller_id", "vendor"},
	RoleParent:    {"parent_id"},
	RoleAvailable: {"available", "in_stock", "availability"},
	RoleLanguage:  {"lang", "language", "locale"},
}

// Location is a shop's own index of products. The zero value is recs's index alone.
type Location struct {
	Index string `json:"index"`
	// IDField holds the product's id, or several, if _id does not.
	IDField string `json:"id_field"`
	// Fields names the field of a role.
	Fields map[string]string `json:"fields"`
}

var indexName = regexp.MustCompile(`^[^\\/*?"<>| ,#:%_+-][^\\/*?"<>| ,#:%]*$`)

// IsIndexName reports whether a text names one index or alias, and is no pattern.
func IsIndexName(text string) bool {
	return indexName.MatchString(text)
}

// Check refuses patterns and unknown roles.
func (l Location) Check() error {
	if l.Index != "" && !IsIndexName(l.Index) {
		return advice.Errorf("%s %q must name one index or alias", advice.Named("products-index"), l.Index)
	}
	for role := range l.Fields {
		if usualFields[role] == nil {
			roles := slices.Sorted(maps.Keys(usualFields))
			return advice.Errorf("%s %q is not one of %v", advice.Named("products-field"), role, roles)
		}
	}
	return nil
}

// WithFields names the fields of some roles, and keeps the others. An empty name
// sends a role back to its usual fields, and no roles at all sends every one back.
func (l Location) WithFields(fields map[string]string) Location {
	merged := make(map[string]string)
	if len(fields) > 0 {
		maps.Copy(merged, l.Fields)
		maps.Copy(merged, fields)
	}
	maps.DeleteFunc(merged, func(role, field string) bool { return field == "" && usualFields[role] != nil })
	l.Fields = merged
	return l
}

// SourceID is the path in the source that holds the id, or empty if _id does.
func (l Location) SourceID() string {
	if l.IDField == "_id" {
		return ""
	}
	return strings.TrimSuffix(l.IDField, ".keyword")
}

// FieldsOf are the paths at which a role is looked for, the best first.
func (l Location) FieldsOf(role string) []string {
	if named, ok := l.Fields[role]; ok {
		return []string{strings.TrimSuffix(named, ".keyword")}
	}
	return usualFields[role]
}

// SourceFields are all the paths that Parse reads.
func (l Location) SourceFields() []string {
	paths := []string{FromOrdersField}
	for role := range usualFields {
		paths = append(paths, l.FieldsOf(role)...)
	}
	if variants, _, nested := l.variantsPath(); nested {
		for _, field := range l.FieldsOf(RoleAvailable) {
			paths = append(paths, variants+"."+field)
		}
	}
	if l.SourceID() != "" {
		paths = append(paths, l.SourceID())
	}
	return paths
}

// variantsPath splits an id's path such as variants.sku.
func (l Location) variantsPath() (variants, id string, nested bool) {
	path := l.SourceID()
	dot := strings.LastIndexByte(path, '.')
	if dot < 0 {
		return "", path, false
	}
	return path[:dot], path[dot+1:], true
}

// AppendIDs appends copies of the product ids that a document holds, sorted.
func (l Location) AppendIDs(ids []string, documentID, source string) []string {
	if l.SourceID() == "" {
		return append(ids, strings.Clone(documentID))
	}
	start := len(ids)
	for _, value := range rawjson.Values(source, l.SourceID()) {
		if id := text(value); id != "" {
			ids = append(ids, id)
		}
	}
	slices.Sort(ids[start:])
	return ids[:start+len(slices.Compact(ids[start:]))]
}

// Parse gives a product for each id in a document. Several ids are variants of the least of them.
func (l Location) Parse(documentID, source string) []Product {
	shared := Product{
		Name:        l.role(source, RoleName),
		Category:    l.role(source, RoleCategory),
		Seller:      l.role(source, RoleSeller),
		Parent:      l.role(source, RoleParent),
		Language:    l.role(source, RoleLanguage),
		Unavailable: l.unavailable(source),
		FromOrders:  gjson.Get(source, FromOrdersField).Bool(),
	}
	// Shops write 0 for no parent.
	if shared.Parent == "0" {
		shared.Parent = ""
	}
	ids := l.AppendIDs(nil, documentID, source)
	if len(ids) > 1 && shared.Parent == "" {
		shared.Parent = ids[0]
		shared.SharesDocument = true
	}
	variants := l.variantsByID(source)
	products := make([]Product, len(ids))
	for i, id := range ids {
		products[i] = shared
		products[i].ID = id
		products[i].Unavailable = shared.Unavailable || l.soldOut(variants[id])
	}
	return products
}

// ParseWhole is Parse with the fields that filters look at. It keeps the source.
func (l Location) ParseWhole(documentID, source string) []Product {
	variants := l.variantsByID(source)
	products := l.Parse(documentID, source)
	for i := range products {
		products[i].Fields = source
		products[i].Variant = variants[products[i].ID]
	}
	return products
}

// variantsByID has the object that holds each id, where the id's path leads through objects.
func (l Location) variantsByID(source string) map[string]*VariantFields {
	path, idKey, nested := l.variantsPath()
	if !nested {
		return nil
	}
	variants := make(map[string]*VariantFields)
	for _, object := range rawjson.Values(source, path) {
		for _, id := range rawjson.Values(object.Raw, idKey) {
			variants[text(id)] = &VariantFields{Path: path, Fields: object.Raw}
		}
	}
	return variants
}

func (l Location) role(source, role string) string {
	for _, field := range l.FieldsOf(role) {
		for _, value := range rawjson.Values(source, field) {
			if found := text(value); found != "" {
				return found
			}
		}
	}
	return ""
}

// unavailable holds if the document speaks of its stock, and has none anywhere.
func (l Location) unavailable(source string) bool {
	for _, field := range l.FieldsOf(RoleAvailable) {
		if values := rawjson.Values(source, field); len(values) > 0 {
			return allUnavailable(values)
		}
	}
	return false
}

func allUnavailable(values []gjson.Result) bool {
	inStock := func(value gjson.Result) bool { return !Unavailable(text(value)) }
	return len(values) > 0 && !slices.ContainsFunc(values, inStock)
}

// soldOut reads the availability that stands beside an id. The variant may be nil.
func (l Location) soldOut(variant *VariantFields) bool {
	if variant == nil {
		return false
	}
	return slices.ContainsFunc(l.FieldsOf(RoleAvailable), func(field string) bool {
		return allUnavailable(rawjson.Values(variant.Fields, strings.TrimPrefix(field, variant.Path+".")))
	})
}

// text copies a scalar. A number keeps its spelling.
func text(value gjson.Result) string {
	return strings.Clone(strings.TrimSpace(rawjson.Scalar(value)))
}
