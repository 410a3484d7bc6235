package storage

import (
	"context"

	"recs/internal/cluster"
	"recs/internal/lists/catalog"
)

// The fields of a document of recs's own index of products, besides ImportField and ListField.
const (
	ProductID        = "product_id"
	ProductName      = "name"
	ProductCategory  = "category"
	ProductSeller    = "seller_id"
	ProductParent    = "parent_id"
	ProductPrice     = "price"
	ProductAvailable = "available"
)

// Products is the repository of recs's own index of products. Catalog reads it.
type Products struct {
	index
}

// productDescription is the part of a product that an order file can give.
type productDescription struct {
	ID         string `json:"product_id,omitempty"`
	Name       string `json:"name,omitempty"`
	Category   string `json:"category,omitempty"`
	FromOrders bool   `json:"recs_from_orders,omitzero"`
}

// Describe gives products a name and a category. Those that are new are marked as named by orders alone.
func (r Products) Describe(ctx context.Context, products []catalog.Product) error {
	type update struct {
		Doc    productDescription `json:"doc"`
		Upsert productDescription `json:"upsert"`
	}
	return r.client.Write(ctx, cluster.BulkOptions{Index: r.name}, func(bulk *cluster.Bulk) error {
		for _, p := range products {
			change := update{
				Doc:    productDescription{Name: p.Name, Category: p.Category},
				Upsert: productDescription{ID: p.ID, Name: p.Name, Category: p.Category, FromOrders: true},
			}
			if err := bulk.Encode(cluster.Item{Op: cluster.OpUpdate, ID: p.ID}, change); err != nil {
				return err
			}
		}
		return nil
	})
}
