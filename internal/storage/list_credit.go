package storage

import (
	"context"
	"encoding/base64"

	"github.com/zeebo/xxh3"

	"recs/internal/base/rawjson"
	"recs/internal/cluster"
	"recs/internal/events/attribution"
	"recs/internal/events/event"
)

// The fields of a credit's document, besides TimeField, the extra fields, and those that it
// shares with events: type, placement, source, product, order and currency. It names no shopper.
const (
	CreditRevenue = "revenue"
	creditSale    = "sale"
)

// ListClicks matches the views that began in a list.
func ListClicks() cluster.Query {
	return cluster.All(cluster.Term(EventType, event.View), cluster.Exists(EventPlacement))
}

// CartsAndPurchases matches the events that may be credited to a list.
func CartsAndPurchases() cluster.Query {
	return cluster.Terms(EventType, []string{event.Cart, event.Purchase})
}

// AppendListCredit appends a credit's document.
func AppendListCredit(dst []byte, credit *attribution.Credit, generation string) []byte {
	source := rawjson.NewObject(dst)
	source.String(creditSale, credit.Sale)
	source.String(EventType, credit.Type)
	source.OptionalDate(TimeField, credit.Time)
	source.String(EventProduct, credit.Product)
	source.String(EventPlacement, credit.Placement)
	source.OptionalString(EventSource, credit.Source)
	source.OptionalString(EventOrder, credit.OrderID)
	source.OptionalString(EventCurrency, credit.Currency)
	addUnlessZero(&source, CreditRevenue, credit.Revenue)
	for _, field := range credit.Extra {
		source.String(EventExtra+field.Name, field.Value)
	}
	source.String(generationField, generation)
	return source.Close()
}

func listCreditID(credit *attribution.Credit) string {
	const idBytes = 15
	hash := xxh3.HashString128Seed(credit.Sale, xxh3.HashString(credit.Product)).Bytes()
	return base64.RawURLEncoding.EncodeToString(hash[:idBytes])
}

// ListCredits is the repository of the carts and purchases that are credited to lists.
type ListCredits struct {
	index
}

// Write stores credits, labelled with a generation.
func (r ListCredits) Write(ctx context.Context, credits []attribution.Credit, generation string) error {
	return r.client.Write(ctx, cluster.BulkOptions{Index: r.name}, func(bulk *cluster.Bulk) error {
		var source []byte
		for i := range credits {
			source = AppendListCredit(source[:0], &credits[i], generation)
			if err := bulk.Add(cluster.Item{ID: listCreditID(&credits[i]), Source: source}); err != nil {
				return err
			}
		}
		return nil
	})
}

// KeepOnlyOf is KeepOnly for the credits of some sales.
func (r ListCredits) KeepOnlyOf(ctx context.Context, sales []string, generation string) error {
	older := cluster.Not(cluster.Term(generationField, generation))
	for some := range cluster.TermChunks(sales) {
		if _, err := r.Delete(ctx, cluster.All(cluster.Terms(creditSale, some), older)); err != nil {
			return err
		}
	}
	return nil
}

// Watermarked are the totals of the documents that are stamped below a watermark.
type Watermarked struct {
	Watermark int64          `json:"mark"`
	Totals    cluster.Totals `json:"totals"`
}

// Remove takes out an event that was counted, if its stamp is below the watermark.
func (w *Watermarked) Remove(e *StoredEvent) {
	if e.Stamp < w.Watermark {
		w.Totals = w.Totals.Plus(cluster.Totals{Count: -1, Checksum: -float64(e.SeqNo)})
	}
}

// CreditProgress says what the credits were made of. The zero value has all made anew.
type CreditProgress struct {
	// Events are the list clicks, carts and purchases, and Settled those of them that no late write can still join.
	Events  Watermarked `json:"events"`
	Settled Watermarked `json:"settled"`
	Lines   Watermarked `json:"lines"`
	// Credits counts the documents, so that a loss of them shows.
	Credits int64 `json:"credits"`
	// Overtaken says that events arrived during the update, so that it may have read some that Events leaves out.
	Overtaken bool `json:"overtaken,omitzero"`
	// Writing is set while the credits are being changed.
	Writing bool `json:"writing,omitzero"`
}

// Priced is a copy of the line, with its price.
func (l *StoredLine) Priced() attribution.Line {
	kept := l.Clone()
	price := rawjson.Field(kept.hit.Source, LinePrice)
	return attribution.Line{
		Line:     kept.Line,
		Price:    price.Float(),
		HasPrice: rawjson.Scalar(price) != "",
		Currency: rawjson.Field(kept.hit.Source, LineCurrency).Str,
	}
}
