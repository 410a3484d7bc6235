package acceptance_test

import (
	"cmp"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

var awkwardIDs = []string{
	"007", "7", "a", "A", "a.b", "a/b", "x y", `q"uote`, `back\slash`, "é", "\uff5e", "😀",
	"2026-03-02", "1e3", "{{id}}", "${id}", "_id", "%2F", "null",
}

type modelLine struct {
	order, product, customer string
	day, quantity            int
}

// model counts the slow and plain way. Its keys are what makes two rows the same line.
type model map[string]modelLine

// orderOf is the order that a line counts in, which for a credit note is that of its sale.
func (m model) orderOf(note modelLine) string {
	var latest *modelLine
	for _, sale := range m {
		if note.quantity >= 0 || note.customer == "" || sale.quantity <= 0 || sale.product != note.product {
			continue
		}
		if sale.order == note.order {
			return note.order
		}
		later := latest == nil || cmp.Or(sale.day-latest.day, strings.Compare(sale.order, latest.order)) > 0
		if sale.customer == note.customer && sale.day <= note.day && later {
			latest = &sale
		}
	}
	if latest == nil {
		return note.order
	}
	return latest.order
}

// baskets says of each product that an order sold whether it was kept.
func (m model) baskets() map[string]map[string]bool {
	type place struct{ order, product string }
	net := make(map[place]int)
	for _, line := range m {
		net[place{m.orderOf(line), line.product}] += line.quantity
	}
	baskets := make(map[string]map[string]bool)
	for _, line := range m {
		if baskets[line.order] == nil {
			baskets[line.order] = make(map[string]bool)
		}
		if line.quantity > 0 {
			baskets[line.order][line.product] = net[place{line.order, line.product}] > 0
		}
	}
	return baskets
}

func modelList(baskets map[string]map[string]bool, product string) string {
	kept, lost := make(map[string]int), make(map[string]int)
	for _, basket := range baskets {
		keptProduct, sold := basket[product]
		for partner, keptPartner := range basket {
			switch {
			case !sold || partner == product:
			case keptProduct && keptPartner:
				kept[partner]++
			default:
				lost[partner]++
			}
		}
	}
	maps.DeleteFunc(kept, func(id string, count int) bool { return lost[id] > count && count+lost[id] >= 5 })
	byCount := func(a, b string) int { return cmp.Or(kept[b]-kept[a], strings.Compare(a, b)) }
	ids := slices.SortedFunc(maps.Keys(kept), byCount)
	var entries []string
	for _, id := range ids[:min(len(ids), 20)] {
		entries = append(entries, fmt.Sprint(id, ":", kept[id]))
	}
	return strings.Join(entries, " ")
}

func (m model) lists(products []string) map[string]string {
	baskets := m.baskets()
	lists := make(map[string]string)
	for _, product := range products {
		if list := modelList(baskets, product); list != "" {
			lists[product] = list
		}
	}
	return lists
}

const modelHeader = "order_id,product_id,line,quantity,customer_id,date\n"

// randomOrders writes a file, and adds its lines to the model. An order has one customer and one day.
// Some orders hold only credit notes, which may well come before their sales.
func (m model) randomOrders(random *rand.Rand, products []string, lines int) string {
	quoted := func(id string) string { return `"` + strings.ReplaceAll(id, `"`, `""`) + `"` }
	text := modelHeader
	for range lines {
		number := random.IntN(len(awkwardIDs) + 6)
		line := modelLine{
			order:    fmt.Sprint("credit-", number),
			product:  products[random.IntN(len(products))],
			customer: []string{"ann", "bob", "ann", "cy", ""}[number%5],
			day:      1 + number*7%9,
			quantity: -1 - random.IntN(2),
		}
		if number < len(awkwardIDs) {
			line.order = awkwardIDs[number]
			line.quantity = []int{1, 1, 1, 2, 2, -1, -2, 0}[random.IntN(8)]
		}
		position := random.IntN(2)
		key := fmt.Sprint(line.order, "|", line.product, "|", position, line.quantity < 0)
		if _, stored := m[key]; stored && lines < 10 {
			// Small files only add lines, which a sync settles by another path.
			continue
		}
		m[key] = line
		text += fmt.Sprintf("%s,%s,%d,%d,%s,2026-03-0%d\n",
			quoted(line.order), quoted(line.product), position, line.quantity, line.customer, line.day)
	}
	return text
}

func (m model) disturb(s *shop, random *rand.Rand) {
	doomed := awkwardIDs[random.IntN(len(awkwardIDs))]
	remove := func(field, value string, valueOf func(modelLine) string) {
		s.do("POST", "/"+s.OrderItems()+"/_delete_by_query", fmt.Sprintf(`{"query":{"terms":{%q:[%q]}}}`, field, value))
		maps.DeleteFunc(m, func(_ string, line modelLine) bool { return valueOf(line) == value })
	}
	orderOf := func(line modelLine) string { return line.order }
	switch random.IntN(9) {
	case 0:
		remove("order_id", doomed, orderOf)
	case 1:
		remove("product_id", doomed, func(line modelLine) string { return line.product })
	case 2:
		remove("order_id", fmt.Sprint("credit-", len(awkwardIDs)+random.IntN(6)), orderOf)
	case 3, 4:
		require.NoError(s.t, os.RemoveAll(filepath.Join(s.dir, ".cache")))
	}
}

func TestListsFollowRandomImportsReturnsCreditNotesAndDeletes(t *testing.T) {
	bothEngines(t, func(t *testing.T, s *shop) {
		s.ok("setup", "--shards", "3")
		products := slices.Concat(awkwardIDs, strings.Fields("p1 p2 p3 p4 p5 p6 p7"))
		random, lines := rand.New(rand.NewPCG(11, 0)), make(model)
		rounds := map[string]int{"builtin": 40, "transform": 7}[s.env["RECS_ENGINE"]]
		for round := range rounds {
			size := 9
			if round%2 == 0 {
				size = 60 + random.IntN(120)
			}
			if text := lines.randomOrders(random, products, size); text != modelHeader {
				s.load(text)
			}
			lines.disturb(s, random)
			s.ok("sync", "--force")
			require.Equal(t, lines.lists(products), s.lists(), "round %d", round)
			require.Empty(t, s.ok("status").Get("stale").Array(), "round %d", round)
		}
		credited := s.do("POST", "/"+s.OrderItems()+"/_count", `{"query":{"exists":{"field":"credited"}}}`)
		require.Greater(t, credited.Get("count").Int(), int64(5),
			"the files hold too few credit notes to prove anything")
	})
}
