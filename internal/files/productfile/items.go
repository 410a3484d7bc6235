package productfile

import (
	"cmp"
	"regexp"
	"strings"

	"github.com/tidwall/gjson"

	"recs/internal/files/input"
	"recs/internal/storage"
)

// The values of roleRowType, into which a platform translates its own. Any other is a product's.
const (
	variantRow = "variant"
	otherRow   = "other"
)

// item is a product or a variant, as its row and the rows just above describe it. Its texts are the rows'.
type item struct {
	product      storage.ImportedProduct
	signs        signs
	availability availability
	row          *input.Row
}

// eachItem passes over totals, footers, and rows that only add an image or the like to the product above.
func (r *Reader) eachItem(visit func(*item) error) error {
	var current, first item
	var firstHandle string
	return r.Table.Each(func(row *input.Row) error {
		current = item{product: r.describe(row), signs: r.signs.read(row), row: row}
		rowType := row.Cell(r.at.rowType)
		if rowType == otherRow || mayBeSummary(current.product.ID, current.product.Name) && isSummary(row) {
			return nil
		}
		handle := row.Cell(r.at.handle)
		switch {
		case rowType == variantRow:
			// Such a row has its options in place of a name.
			current.product.Name = first.product.Name
			current.product.Parent = first.product.ID
			current.inherit(&first)
		case handle == "" || handle != firstHandle:
			current.availability = r.availabilityOfFirst(current.signs)
			first = current
			firstHandle = handle
		case r.isImage(&current, handle):
			return nil
		default:
			current.inherit(&first)
		}
		return r.visitEachID(&current, visit)
	})
}

// describe reads what no row can get wrong.
func (r *Reader) describe(row *input.Row) storage.ImportedProduct {
	return storage.ImportedProduct{
		ID:       row.Cell(r.at.product),
		Name:     row.Optional(r.at.name),
		Category: r.categoryOf(row),
		Seller:   row.Optional(r.at.seller),
		Parent:   row.Optional(r.at.parent),
	}
}

// categoryOf allows for a record whose categories are objects.
func (r *Reader) categoryOf(row *input.Row) string {
	category := row.Optional(r.at.category)
	if category != "" || row.JSON == "" || r.at.category == input.NoColumn {
		return category
	}
	return gjson.Get(row.JSON, r.Table.Name(r.at.category)+".0.name").Str
}

// availabilityOfFirst ignores the stock of a product whose variants keep their own in rows below it.
func (r *Reader) availabilityOfFirst(found signs) availability {
	if r.at.rowType != input.NoColumn && found.tracked == byVariant {
		found.stock = blank
	}
	return found.availability()
}

// isImage reports whether a further row of a handle has nothing that a variant would.
func (r *Reader) isImage(it *item, handle string) bool {
	hasOwnID := it.product.ID != "" && it.product.ID != handle
	return !hasOwnID && it.row.Optional(r.at.price) == "" && it.signs.stock == blank
}

// inherit gives a variant what only its product's first row says.
func (it *item) inherit(first *item) {
	it.product.Name = cmp.Or(it.product.Name, first.product.Name)
	it.product.Category = cmp.Or(it.product.Category, first.product.Category)
	it.product.Seller = cmp.Or(it.product.Seller, first.product.Seller)
	it.product.Parent = cmp.Or(it.product.Parent, first.product.Parent)
	it.availability = it.signs.below(first.signs).availability().under(first.availability)
}

// visitEachID visits an item once for each id, where the product's column is a list of its variants.
func (r *Reader) visitEachID(it *item, visit func(*item) error) error {
	if !r.listsVariants(r.at.product) {
		return visit(it)
	}
	ids := r.variantsOf(it.row)
	if len(ids) == 0 || it.row.Err != nil {
		return visit(it)
	}
	for _, id := range ids {
		variant := *it
		variant.product.ID = id
		if err := visit(&variant); err != nil {
			return err
		}
	}
	return nil
}

// listsVariants reports whether a role's column is also the one that lists variants.
func (r *Reader) listsVariants(column int) bool {
	return r.at.variants != input.NoColumn && r.Table.Source(column) == r.Table.Source(r.at.variants)
}

// variation is one of a list such as "sku=A,size=S|sku=B,size=M".
var variation = regexp.MustCompile(`(?:^|[|,])sku=([^,|]+)`)

// variantsOf reads an array, a list of variations, or ids between commas.
func (r *Reader) variantsOf(row *input.Row) []string {
	list := row.Optional(r.at.variants)
	if list == "" {
		return nil
	}
	var ids []string
	add := func(id string) {
		if strings.TrimSpace(id) != "" {
			ids = append(ids, strings.Clone(strings.TrimSpace(id)))
		}
	}
	array := gjson.Get(row.JSON, r.Table.Name(r.at.variants))
	switch {
	case array.IsArray():
		for _, id := range array.Array() {
			add(id.String())
		}
	case variation.MatchString(list):
		for _, groups := range variation.FindAllStringSubmatch(list, -1) {
			add(groups[1])
		}
	default:
		for id := range strings.SplitSeq(list, ",") {
			add(id)
		}
	}
	return ids
}
