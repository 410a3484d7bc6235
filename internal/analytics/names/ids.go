package names

import (
	"context"
	"slices"
	"strings"

	"recs/internal/storage"
)

// maxNamesakes is the most products that one name can stand for.
const maxNamesakes = 200

// IDs are the stored values that a typed value of a field stands for, in no particular order.
// Those of a family are its categories, of which there may be none.
func (d Directory) IDs(ctx context.Context, field, typed string) ([]string, error) {
	switch field {
	case storage.EventCustomer:
		return d.customerIDs(ctx, typed)
	case storage.EventProduct:
		return d.productIDs(ctx, typed)
	case storage.EventCategory, storage.EventShop:
		labelled, err := d.All(ctx, storage.LabelKind(field))
		if err != nil {
			return nil, err
		}
		return labelled.meantBy(typed), nil
	case Family:
		categories, err := d.All(ctx, storage.CategoryLabel)
		if err != nil {
			return nil, err
		}
		return categories.inFamily(typed), nil
	}
	return []string{typed}, nil
}

func (d Directory) customerIDs(ctx context.Context, typed string) ([]string, error) {
	pseudonym, err := d.Customers.Pseudonym(ctx, typed)
	if err != nil {
		return nil, err
	}
	return slices.Compact([]string{pseudonym, typed}), nil
}

func (d Directory) productIDs(ctx context.Context, typed string) ([]string, error) {
	products, err := d.Products.Find(ctx, typed, maxNamesakes)
	if err != nil {
		return nil, err
	}
	candidates := make(Entries, len(products))
	for _, product := range products {
		candidates[product.ID] = Entry{Name: product.Name}
	}
	return candidates.meantBy(typed), nil
}

// meantBy is the typed value itself and, unless that is a known id, the ids of that name in any letter case.
func (e Entries) meantBy(typed string) []string {
	ids := []string{typed}
	if _, isID := e[typed]; isID {
		return ids
	}
	for id, entry := range e {
		if strings.EqualFold(entry.Name, typed) {
			ids = append(ids, id)
		}
	}
	return ids
}

// inFamily is the categories whose family has the typed id, or the typed name in any letter case.
func (e Entries) inFamily(typed string) []string {
	var ids []string
	for id, category := range e {
		if category.Family == typed || strings.EqualFold(e.NameOrID(category.Family), typed) {
			ids = append(ids, id)
		}
	}
	return ids
}
