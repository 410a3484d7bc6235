package store

import (
	"context"

	"github.com/tidwall/gjson"

	"recs/internal/basket"
	"recs/internal/cluster"
	"recs/internal/rawjson"
)

// EachLine visits the stored order lines that match, whoever wrote them. The line is reused.
func (s Store) EachLine(ctx context.Context, query cluster.Query, visit func(*basket.Line)) error {
	var line basket.Line
	var date string
	return s.Scan(ctx, s.OrderItems(), cluster.Search{Query: query, SeqNo: true}, func(hit *cluster.Hit) error {
		lastTime := line.Time
		line = basket.Line{Quantity: 1, SeqNo: hit.SeqNo}
		for key, value := range gjson.Parse(hit.Source).ForEach {
			switch key.Str {
			case "order_id":
				line.Order = keyword(value)
			case "product_id":
				line.Product = keyword(value)
			case "customer_id":
				line.Customer = keyword(value)
			case "seller_id":
				line.Seller = keyword(value)
			case "quantity":
				if keyword(value) != "" {
					line.Quantity = value.Float()
				}
			case "@timestamp":
				if line.Time = lastTime; value.Raw != date || lastTime == 0 {
					line.Time, date = rawjson.Millis(value), value.Raw
				}
			case "cancelled":
				line.Cancelled = value.Bool()
			case "order_cancelled":
				line.OrderCancelled = value.Bool()
			}
		}
		visit(&line)
		return nil
	})
}

// keyword is a value as a keyword field indexes it: a number keeps its spelling.
func keyword(value gjson.Result) string {
	if value.Type == gjson.String || value.Type == gjson.Null {
		return value.Str
	}
	return value.Raw
}
