package customers

import (
	"encoding/binary"
	"strings"

	"recs/internal/base/intern"
	"recs/internal/lists/model"
	"recs/internal/storage"
)

// entryBytes is about what an entry of a map takes besides its key's text and its value's elements.
const entryBytes = 80

// orderTable holds every customer's orders in a few bytes for each line.
type orderTable struct {
	// version is the shopState.orders that it was read under.
	version  string
	products intern.Table
	// packed has, for each order of a customer, its time, its size and the numbers of its products, as varints.
	packed      map[string][]byte
	packedBytes int
}

func newOrderTable(version string) *orderTable {
	return &orderTable{version: version, packed: make(map[string][]byte)}
}

func (t *orderTable) add(order *storage.Order) {
	packed, known := t.packed[order.CustomerID]
	if !known {
		t.packedBytes += entryBytes + len(order.CustomerID)
	}
	t.packedBytes -= cap(packed)
	packed = binary.AppendVarint(packed, order.Totals.Time)
	packed = binary.AppendVarint(packed, int64(len(order.Kept)))
	for _, product := range order.Kept {
		packed = binary.AppendVarint(packed, int64(t.products.Add(product)))
	}
	t.packedBytes += cap(packed)
	t.packed[strings.Clone(order.CustomerID)] = packed
}

func (t *orderTable) bytes() int {
	const productBytes = 24
	return t.packedBytes + len(t.products.Text) + productBytes*t.products.Len()
}

func (t *orderTable) ordersOf(customer string) []model.PastOrder {
	packed := t.packed[customer]
	next := func() int64 {
		value, length := binary.Varint(packed)
		packed = packed[length:]
		return value
	}
	var orders []model.PastOrder
	for len(packed) > 0 {
		order := model.PastOrder{Time: next()}
		order.Products = make([]string, next())
		for i := range order.Products {
			order.Products[i] = t.products.At(uint32(next()))
		}
		orders = append(orders, order)
	}
	return orders
}
