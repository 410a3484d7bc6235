// Package catalog is what recs understands of product documents, its own and a shop's. It does no I/O.
package catalog

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"recs/internal/base/rawjson"
)

// Product is what recs uses of a catalogue's entry for one id.
type Product struct {
	ID, Name, Category, Seller string
	// Parent is the product that this one is a variant of. It is ID itself for the variant that names its siblings.
	Parent string
	// SharesDocument says that Parent is no more than the least id in a document that has several.
	SharesDocument bool
	// Language and Index tell a product's documents apart.
	Language, Index string
	Unavailable     bool
	// InTarget says that the index that gets the lists has this product.
	InTarget bool
	// FromOrders says that only an order file has named it.
	FromOrders bool
	// Missing says that it was looked for, and that no index has it.
	Missing bool
	// Fields is the whole entry as a JSON object, where it was asked for.
	Fields string
	// Variant is the part of Fields that is this id's alone, or nil.
	Variant *VariantFields
	// Editions are its documents, if it has several, as it may for each language. The first gives the name.
	Editions []Product
}

// VariantFields are one of the objects that hold a document's ids.
type VariantFields struct {
	// Path is where all of them are in the document.
	Path   string
	Fields string
}

// Over fills the gaps in p from an entry of the same product in a lesser source, or from its parent's.
func (p Product) Over(other Product) Product {
	p.Name = cmp.Or(p.Name, other.Name)
	p.Category = cmp.Or(p.Category, other.Category)
	p.Seller = cmp.Or(p.Seller, other.Seller)
	if p.Parent == "" {
		p.Parent = other.Parent
		p.SharesDocument = other.SharesDocument
	}
	p.Fields = cmp.Or(p.Fields, other.Fields)
	p.Unavailable = p.Unavailable || other.Unavailable
	p.InTarget = p.InTarget || other.InTarget
	return p
}

// With joins another document of the same product in the same index. The product is available while one is.
func (p Product) With(document Product) Product {
	editions := append(slices.Clone(p.editions()), document)
	slices.SortFunc(editions, byLanguage)
	joined := editions[0]
	for _, edition := range editions[1:] {
		joined = joined.Over(edition)
	}
	joined.Unavailable = p.Unavailable && document.Unavailable
	joined.Editions = editions
	return joined
}

func (p Product) editions() []Product {
	if p.Editions == nil {
		return []Product{p}
	}
	return p.Editions
}

// byLanguage is the same for every product, so that the names in a list are in one language.
func byLanguage(a, b Product) int {
	rank := func(p Product) string {
		if strings.HasPrefix(strings.ToLower(p.Language), "en") {
			return " " + p.Language
		}
		return p.Language
	}
	return cmp.Or(strings.Compare(rank(a), rank(b)), strings.Compare(a.Index, b.Index), strings.Compare(a.Name, b.Name))
}

// Translations are the product's documents, if it has several and each is in a language or an index of its own.
func (p Product) Translations() []Product {
	for i := 1; i < len(p.Editions); i++ {
		if p.Editions[i].Language == p.Editions[i-1].Language && p.Editions[i].Index == p.Editions[i-1].Index {
			return nil
		}
	}
	return p.Editions
}

// Offer finds the product as it can be bought under some filters, which one available document must meet
// together. What that document does not say, parent may. The zero Product stands for no parent.
func (p Product) Offer(filters []Filter, parent Product) (Offered, bool) {
	if p.Unavailable {
		return Offered{}, false
	}
	if p.SharesDocument {
		// Its parent is only a sibling, which may be missing from some language.
		parent = Product{Seller: parent.Seller}
	}
	if len(filters) == 0 {
		return Offered{own: p, parent: parent}, true
	}
	for _, edition := range p.editions() {
		if edition.Unavailable {
			continue
		}
		edition = edition.Over(p)
		for _, parentEdition := range parent.editions() {
			inLanguage := edition.Language == "" || parentEdition.Language == "" ||
				edition.Language == parentEdition.Language
			if inLanguage && edition.meets(filters, parentEdition) {
				return Offered{own: edition, parent: parentEdition}, true
			}
		}
		if edition.meets(filters, Product{}) {
			return Offered{own: edition}, true
		}
	}
	return Offered{}, false
}

func (p Product) meets(filters []Filter, parent Product) bool {
	for _, filter := range filters {
		if !slices.ContainsFunc(p.valuesUnder(parent, filter), filter.admits) {
			return false
		}
	}
	return true
}

// valuesUnder are a field's in the product, or else in its parent. Those of its sibling variants do not count.
func (p Product) valuesUnder(parent Product, filter Filter) []string {
	field := filter.Field
	if filter.isRange() {
		return p.numbersUnder(parent, field)
	}
	values := p.values(field)
	if p.Variant != nil {
		inner, inVariants := strings.CutPrefix(field, p.Variant.Path+".")
		if inVariants {
			return valuesIn(p.Variant.Fields, inner)
		}
		values = append(values, valuesIn(p.Variant.Fields, field)...)
	}
	if len(values) == 0 {
		return parent.values(field)
	}
	return values
}

func (p Product) values(field string) []string {
	values := valuesIn(p.Fields, field)
	if known := p.usualField(field); known != "" {
		values = append(values, known)
	}
	return values
}

// valuesIn are all that a field of an object has. Its name may be in any letter case.
func valuesIn(object, field string) []string {
	var values []string
	for key := range gjson.Parse(object).ForEach {
		if strings.EqualFold(key.Str, field) {
			field = key.Str
			break
		}
	}
	for _, value := range rawjson.Values(object, field) {
		values = append(values, value.String())
	}
	return values
}

// usualField is a field by the name that recs gives it, whatever the shop calls it.
func (p Product) usualField(field string) string {
	switch field {
	case "name":
		return p.Name
	case "category":
		return p.Category
	case "seller_id":
		return p.Seller
	}
	return ""
}

var unavailableWords = regexp.MustCompile(`(?i)^(false|no|n|nein|falsch|0([.,]0*)?|-[\d.,]+|` +
	`(https?://schema\.org/)?(out.?of.?stock|sold.?out|discontinued)|` +
	`unavailable|not.?(available|in.?stock)|archived|draft|inactive|disabled|` +
	`ausverkauft|nicht.?(verf.gbar|lieferbar|vorr.tig|auf.?lager)|` +
	`agotado|sin.?stock|no.?disponible|n[ãa]o|esgotado|indispon[ií]vel|` +
	`non|[ée]puis[ée]|(en.?)?rupture.?de.?stock|indisponible|esaurito|non.?disponibile|` +
	`nee|uitverkocht|niet.?(op.?voorraad|leverbaar))$`)

// Unavailable reads an availability: a flag, a word or a number in stock.
func Unavailable(value string) bool {
	return value != "" && value != "true" && unavailableWords.MatchString(value)
}
