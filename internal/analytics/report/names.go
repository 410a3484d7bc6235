package report

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"recs/internal/cluster"
	"recs/internal/storage"
	"recs/internal/store"
)

// Names turns ids into names, and back.
type Names struct {
	store.Store
	products *storage.Catalog
}

// Name is what something is called.
type Name struct {
	ID     string `json:"id"`
	Name   string `json:"name"`
	Family string `json:"family"`
}

// Of names the values of a field of events, as far as it can.
func (n *Names) Of(ctx context.Context, field string, ids []string) (map[string]Name, error) {
	names := make(map[string]Name)
	switch {
	case len(ids) == 0:
	case field == "product_id":
		products, err := n.products.Read(ctx, storage.ProductRequest{IDs: ids})
		for id, product := range products {
			names[id] = Name{Name: product.Name}
		}
		return names, cluster.IgnoreNotFound(err)
	case field == "category" || field == "shop" || field == "family":
		refs := make([]cluster.Ref, len(ids))
		for i, id := range ids {
			refs[i] = cluster.Ref{Index: n.Labels(), ID: kindOf(field) + ":" + id}
		}
		hits, err := n.Get(ctx, refs...)
		for _, hit := range hits {
			if hit != nil && err == nil {
				err = note(names, hit)
			}
		}
		return names, err
	}
	return names, nil
}

// kindOf allows for a family being a category's id.
func kindOf(field string) string { return strings.Replace(field, "family", "category", 1) }

func note(names map[string]Name, hit *cluster.Hit) error {
	var name Name
	err := hit.Decode(&name)
	names[name.ID] = name
	return err
}

func (n *Names) all(ctx context.Context, field string) (map[string]Name, error) {
	names := make(map[string]Name)
	return names, n.Scan(ctx, n.Labels(), cluster.Search{Query: cluster.Term("kind", kindOf(field))}, func(hit *cluster.Hit) error { return note(names, hit) })
}

// families maps categories to their families.
func (n *Names) families(ctx context.Context) (map[string]string, error) {
	categories, err := n.all(ctx, "category")
	families := make(map[string]string)
	for id, category := range categories {
		families[id] = category.Family
	}
	return families, err
}

// idsOf is the ids that a typed value stands for: itself and, unless it is a known id, those of that name.
func (n *Names) idsOf(ctx context.Context, field, value string) (ids []string, err error) {
	var candidates map[string]Name
	switch field {
	case storage.EventCustomer:
		id, err := n.Shop().Pseudonym(ctx, value)
		return slices.Compact([]string{id, value}), err
	case "product_id":
		const namesakes = 200
		found, findErr := n.products.Find(ctx, value, namesakes)
		candidates, err = make(map[string]Name), findErr
		for _, product := range found {
			candidates[product.ID] = Name{Name: product.Name}
		}
	case "category", "shop", "family":
		candidates, err = n.all(ctx, field)
	}
	_, isID := candidates[value]
	for id, candidate := range candidates {
		family := cmp.Or(candidates[candidate.Family].Name, candidate.Family)
		if field == "family" && (candidate.Family == value || strings.EqualFold(family, value)) || field != "family" && !isID && strings.EqualFold(candidate.Name, value) {
			ids = append(ids, id)
		}
	}
	if field != "family" {
		ids = append(ids, value)
	}
	return ids, err
}
