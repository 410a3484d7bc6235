package normalize

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"recs/internal/files/input"
)

func spellSale(p *Parsed) string {
	sale := fmt.Sprintf("%s %s %s %v:", p.Type, p.OrderID, p.Currency, p.Total)
	for item := range p.Products {
		sale += fmt.Sprintf(" %s %vx%v", item.ProductID, item.Quantity, item.Price)
	}
	return sale
}

func TestTrackersGiveTheirOrdersAndMoney(t *testing.T) {
	const both, one = "purchase T1 EUR 12: TEA 2x4.5 MUG 1x3", "purchase T1 EUR 0: TEA 2x4.5"
	const items = `[{"item_id":"TEA","quantity":2,"price":4.5},{"item_id":"MUG","quantity":"1","price":3}]`
	for record, want := range map[string]string{
		`{"event_name":"purchase","user_pseudo_id":"u","items":` + items + `,
		  "ecommerce":{"transaction_id":"(not set)","purchase_revenue":12},"event_params":[
		  {"key":"currency","value":{"string_value":"EUR"}},
		  {"key":"transaction_id","value":{"int_value":null,"string_value":"T1"}}]}`: both,
		`{"name":"purchase","params":{"transaction_id":"T1","currency":"EUR","value":12,"items":` + items + `}}`: both,
		`{"type":"track","event":"Order Completed",
		  "properties":{"order_id":"T1","total":15,"revenue":12,"currency":"EUR","products":` + items + `}}`: both,
		`{"collector_tstamp":"2026-03-02T09:00:00Z","event_name":"transaction_item","tr_total":null,
		  "ti_orderid":"T1","ti_sku":"TEA","ti_price":4.5,"ti_quantity":2,"ti_currency":"EUR"}`: one,
		`{"collector_tstamp":"2026-03-02T09:00:00Z","` + snowplowAction + `1":{"type":"transaction"},
		  "` + snowplowTransaction + `1":[{"transaction_id":"T1","revenue":12,"currency":"EUR"}],
		  "` + snowplowProducts + `1":` + items + `}`: both,
		`{"eventType":"conversion","eventSubtype":"purchase","objectIDs":["TEA","MUG"],"currency":"EUR","value":12,
		  "objectData":[{"price":"4.5","quantity":2},{"price":3}]}`: "purchase  EUR 12: TEA 2x4.5 MUG 0x3",
		`{"eventType":"conversion","eventSubtype":"purchase","objectIDs":["TEA"],
		  "objectData":[{"price":4.5,"quantity":2}]}`: "purchase   0: TEA 2x4.5",
		`{"eventType":"purchase-complete","visitorId":"v","purchaseTransaction":{"id":"T1","currencyCode":"EUR"},
		  "productDetails":[{"product":{"id":"TEA","priceInfo":{"price":4.5}},"quantity":2}]}`: one,
		`{"action_name":"purchase","event_attributes":{"order_id":"T1","quantity":2,
		  "object":{"object_id":"TEA","object_detail":{"price":4.5,"currency":"eur"}}}}`: one,
	} {
		assert.Equal(t, want, spellSale(earningsOf(t, record)), record)
	}
}

func TestTheShopsPathsGiveOrdersAndMoney(t *testing.T) {
	normalizer := New(Config{Fields: map[string]string{
		"order_id": "sale.no", "currency": "sale.in",
		"product_id": "lines[*].sku", "quantity": "lines[*].n", "price": "lines[*].each",
	}}, input.Options{})
	for lines, want := range map[string]string{
		`{"sku":"TEA","n":2,"each":4.5}`:                              "TEA 2x4.5",
		`{"sku":"TEA","n":2,"each":4.5},{"sku":"MUG","n":1,"each":3}`: "TEA 2x4.5 MUG 1x3",
		`{"sku":"TEA","n":2},{"sku":"MUG","n":1,"each":3}`:            "TEA 2x0 MUG 1x0",
	} {
		var parsed Parsed
		record := `{"type":"purchase","order_id":"no","sale":{"no":7,"in":"EUR"},"lines":[` + lines + `]}`
		require.NoError(t, normalizer.Parse(record, &parsed))
		assert.Equal(t, "purchase 7 EUR 0: "+want, spellSale(&parsed))
		assert.True(t, parsed.Mapped.Has("price"))
	}
}
