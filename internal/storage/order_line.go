package storage

import (
	"context"
	"slices"

	"github.com/tidwall/gjson"

	"recs/internal/cluster"
	"recs/internal/rawjson"
)

// The fields of an order line's document, besides TimeField and ImportField.
const (
	LineOrder          = "order_id"
	LineProduct        = "product_id"
	LineQuantity       = "quantity"
	LinePrice          = "price"
	LineCurrency       = "currency"
	LineSeller         = "seller_id"
	LineCustomer       = "customer_id"
	LineCancelled      = "cancelled"
	LineOrderCancelled = "order_cancelled"
)

// LineFields are all that recs writes of a line itself.
var LineFields = []string{
	LineOrder, LineProduct, LineQuantity, LinePrice, LineCurrency, LineSeller, LineCustomer,
	LineCancelled, LineOrderCancelled, TimeField, ImportField, cluster.StampField,
}

// OrderLines is the repository of order lines.
type OrderLines struct {
	index
}

// RenameCustomers gives each line the customer that rename gives for its own, or none.
func (r OrderLines) RenameCustomers(ctx context.Context, rename func(string) string) error {
	return r.renameCustomers(ctx, r.name, rename)
}

// renameCustomers first looks among the distinct customers, since most shops have none to rename.
func (x index) renameCustomers(ctx context.Context, stampFrom string, rename func(string) string) error {
	if err := x.Refresh(ctx); err != nil {
		return err
	}
	customers, err := x.Values(ctx, LineCustomer, cluster.Query{})
	if err != nil {
		return err
	}
	customers = slices.DeleteFunc(customers, func(customer string) bool { return rename(customer) == customer })
	for some := range slices.Chunk(customers, cluster.MaxTerms) {
		_, err := x.rewrite(ctx, cluster.Terms(LineCustomer, some), stampFrom, func(hit *cluster.Hit) []byte {
			customer := rawjson.Scalar(gjson.Get(hit.Source, LineCustomer))
			return withCustomer(hit.Source, rename(customer), everyField)
		})
		if err != nil {
			return err
		}
	}
	return nil
}

func everyField(string) bool { return true }

// Anonymize gives the matches another customer, or none. It drops the columns that an import
// was asked to keep, which could name the customer just as well as the id.
func (r OrderLines) Anonymize(ctx context.Context, query cluster.Query, customer string) (int64, error) {
	return r.rewrite(ctx, query, r.name, func(hit *cluster.Hit) []byte {
		imported := gjson.Get(hit.Source, ImportField).Exists()
		return withCustomer(hit.Source, customer, func(field string) bool {
			return !imported || slices.Contains(LineFields, field)
		})
	})
}

// withCustomer copies the wanted fields of a line or an order, but for its stamp, and gives it a customer, or none.
func withCustomer(source, customer string, wanted func(field string) bool) []byte {
	edited := rawjson.NewObject(nil)
	edited.CopyFields(source, func(field string) bool {
		return field != LineCustomer && field != cluster.StampField && wanted(field)
	})
	edited.OptionalString(LineCustomer, customer)
	return edited.Close()
}
