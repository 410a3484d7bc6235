package orderfile_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"recs/internal/files/input"
	"recs/internal/files/orderfile"
)

func TestAnOrderIsToldFromAWrapperOfOrders(t *testing.T) {
	const items = `[{"sku":"A"},{"sku":"B"}]`
	const flat = `[{"order_id":1,"sku":"A"},{"order_id":1,"sku":"B"}]`
	for text, columns := range map[string]map[string]string{
		`{"products":` + items + `,"order_id":1}`:                            nil,
		`{"products":` + items + `,"order":{"id":1}}`:                        nil,
		`{"products":` + items + `,"id":1}`:                                  nil,
		`{"products":` + items + `,"Ticket":1}`:                              {"order": "ticket"},
		`{"data":[],"order_id":1,"items":` + items + `}`:                     nil,
		`{"data":[{"sku":"other"}],"order_id":1,"items":` + items + `}`:      nil,
		`{"orders":[{"products":` + items + `,"order_id":1}],"status":"ok"}`: nil,
		`{"data":` + flat + `,"transaction_id":"request-7"}`:                 nil,
		`{"total":1,"orders":[{"id":1,"items":` + items + `}]}`:              nil,
		`[{"status":"ok","data":` + flat + `}]`:                              nil,
		`{"products":` + flat + `}`:                                          nil,
	} {
		got := collect(t, open(t, text, input.Options{Columns: columns}), func(line *orderfile.Line) string {
			require.NoError(t, line.Err)
			return line.Order + ":" + line.Product
		})
		assert.Equal(t, []string{"1:A", "1:B"}, got, text)
	}
}
