package storage

import (
	"context"

	"recs/internal/base/rawjson"
	"recs/internal/cluster"
	"recs/internal/lists/basket"
)

// ImportedLine is an order line's document as an import writes it. It is read back as a StoredLine.
type ImportedLine struct {
	// Line gives neither Credited, which a sync writes, nor SeqNo, which the cluster does.
	Line basket.Line
	// Price is for one unit.
	Price    float64
	HasPrice bool
	Currency string
	// Extra must have none of the names in LineFields.
	Extra    []ExtraField
	ImportID string
}

// AppendLine appends an order line's document.
func AppendLine(dst []byte, imported *ImportedLine) []byte {
	line := &imported.Line
	source := rawjson.NewObject(dst)
	source.String(LineOrder, line.Order)
	source.String(LineProduct, line.Product)
	source.Float(LineQuantity, line.Quantity)
	if imported.HasPrice {
		source.Float(LinePrice, imported.Price)
	}
	source.OptionalString(LineCurrency, imported.Currency)
	source.OptionalString(LineSeller, line.Seller)
	source.OptionalDate(TimeField, line.Time)
	source.Flag(LineCancelled, line.Cancelled)
	source.Flag(LineOrderCancelled, line.OrderCancelled)
	source.Flag(LineReturned, line.Returned)
	source.OptionalString(LineCustomer, line.Customer)
	addExtraFields(&source, imported.Extra)
	source.String(ImportField, imported.ImportID)
	return source.Close()
}

// NewWriter starts a writer of what AppendLine gives. It stamps each line, so that the next sync sees it.
func (r OrderLines) NewWriter(ctx context.Context, outcomes Outcomes) DocumentWriter {
	return r.newDocumentWriter(ctx, r.stamping(), outcomes)
}

// DeleteAbsent deletes those lines of some orders that an import did not write. After a failure
// it still says how many it deleted.
func (r OrderLines) DeleteAbsent(ctx context.Context, importID string, orders []string) (int64, error) {
	var total int64
	for some := range cluster.TermChunks(orders) {
		deleted, err := r.deleteAbsent(ctx, importID, cluster.Terms(LineOrder, some))
		total += deleted
		if err != nil {
			return total, err
		}
	}
	return total, nil
}
