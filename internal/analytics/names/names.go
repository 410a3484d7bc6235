// Package names turns the ids of products, categories, families and shops into what they are called, and back.
package names

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/rs/zerolog"

	"recs/internal/cluster"
	"recs/internal/lists/catalog"
	"recs/internal/storage"
)

// Family is used like a field of events, though none has it: an event's family is that of its category.
const Family = "family"

// Labels has the names of categories and shops.
type Labels interface {
	Get(ctx context.Context, kind storage.LabelKind, ids []string) (map[string]storage.Label, error)
	All(ctx context.Context, kind storage.LabelKind) (map[string]storage.Label, error)
}

// Products is the catalogue.
type Products interface {
	Read(ctx context.Context, request storage.ProductRequest) (map[string]catalog.Product, error)
	ReadShared(ctx context.Context) (map[string]catalog.Product, error)
	Find(ctx context.Context, text string, limit int) ([]catalog.Product, error)
}

// Customers knows the id under which a customer's events are stored.
type Customers interface {
	Pseudonym(ctx context.Context, customer string) (string, error)
}

// Directory looks names and ids up. It keeps nothing, and is safe for concurrent use.
type Directory struct {
	Labels    Labels
	Products  Products
	Customers Customers
}

// Open is a shop's directory, with the catalogue that its settings name.
func Open(ctx context.Context, shop *storage.Shop) (Directory, error) {
	settings, err := shop.Settings.Load(ctx)
	if err != nil {
		return Directory{}, err
	}
	return Directory{Labels: shop.Labels(), Products: shop.Catalog(settings.Products), Customers: shop}, nil
}

// Entry is what is known of one id.
type Entry struct {
	Name string
	// Family is set only for a category that has one.
	Family string
}

// Entries are by id.
type Entries map[string]Entry

// NameOrID is an id's name, or the id itself if it has none.
func (e Entries) NameOrID(id string) string {
	return cmp.Or(e[id].Name, id)
}

// Of looks up values of a field of events. It leaves out those that it does not know,
// which for a field that has no names is all of them.
func (d Directory) Of(ctx context.Context, field string, ids []string) (Entries, error) {
	if len(ids) == 0 {
		return Entries{}, nil
	}
	switch field {
	case storage.EventProduct:
		return d.ofProducts(ctx, ids)
	case storage.EventCategory, storage.EventShop:
		return d.ofLabels(ctx, storage.LabelKind(field), ids)
	case Family:
		// A family may be given as the id of a category.
		return d.ofLabels(ctx, storage.CategoryLabel, ids)
	}
	return Entries{}, nil
}

func (d Directory) ofProducts(ctx context.Context, ids []string) (Entries, error) {
	products, err := d.Products.Read(ctx, storage.ProductRequest{IDs: ids})
	if errors.Is(err, storage.ErrOwnIndexDenied) {
		zerolog.Ctx(ctx).Warn().Err(err).Msg("products are shown without their names")
		return Entries{}, nil
	}
	// The shop's own index may be gone, which costs an answer only its names.
	if cluster.IgnoreNotFound(err) != nil {
		return nil, err
	}
	entries := make(Entries, len(products))
	for id, product := range products {
		entries[id] = Entry{Name: product.Name}
	}
	return entries, nil
}

func (d Directory) ofLabels(ctx context.Context, kind storage.LabelKind, ids []string) (Entries, error) {
	labels, err := d.Labels.Get(ctx, kind, ids)
	if err != nil {
		return nil, err
	}
	return entriesOf(labels), nil
}

// All has every category, or every shop, that was given a label.
func (d Directory) All(ctx context.Context, kind storage.LabelKind) (Entries, error) {
	labels, err := d.Labels.All(ctx, kind)
	if err != nil {
		return nil, err
	}
	return entriesOf(labels), nil
}

func entriesOf(labels map[string]storage.Label) Entries {
	entries := make(Entries, len(labels))
	for id, label := range labels {
		entries[id] = Entry{Name: label.Name, Family: label.Family}
	}
	return entries
}

// ProductsIn lists the catalogue's products that are in one of some categories.
func (d Directory) ProductsIn(ctx context.Context, categories []string) ([]string, error) {
	return d.productsWhere(ctx, func(product catalog.Product) bool {
		return slices.Contains(categories, product.Category)
	})
}

// ProductsSoldBy lists the catalogue's products that one of some shops sells.
func (d Directory) ProductsSoldBy(ctx context.Context, shops []string) ([]string, error) {
	return d.productsWhere(ctx, func(product catalog.Product) bool {
		return slices.Contains(shops, product.Seller)
	})
}

// Catalogue has every product by its id. A variant has the category and seller of its parent, if it has none.
func (d Directory) Catalogue(ctx context.Context) (map[string]catalog.Product, error) {
	stored, err := d.Products.ReadShared(ctx)
	if err != nil {
		return nil, err
	}
	products := make(map[string]catalog.Product, len(stored))
	for id, product := range stored {
		parent := stored[product.Parent]
		product.Category = cmp.Or(product.Category, parent.Category)
		product.Seller = cmp.Or(product.Seller, parent.Seller)
		products[id] = product
	}
	return products, nil
}

func (d Directory) productsWhere(ctx context.Context, wanted func(catalog.Product) bool) ([]string, error) {
	products, err := d.Catalogue(ctx)
	if err != nil {
		return nil, err
	}
	var ids []string
	for id, product := range products {
		if wanted(product) {
			ids = append(ids, id)
		}
	}
	return ids, nil
}
