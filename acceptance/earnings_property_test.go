package acceptance_test

import (
	"cmp"
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var earningsSeed = flag.Uint64("earnings-seed", 17, "the seed of the test of what lists earn")

func TestRecommendationsMatchAPlainComputationOverShuffledRepeatedLateAndForgottenEvents(t *testing.T) {
	t.Parallel()
	m := &earningsModel{
		shop:   newShop(t),
		random: rand.New(rand.NewPCG(*earningsSeed, 0)),
		stored: make(map[string]listEvent),
	}
	batches := slices.Collect(slices.Chunk(m.makeEvents(), 150))
	steps := []func(){
		func() { m.importLines(0) },
		func() { m.importEvents(batches[0]) },
		func() { m.importEvents(batches[1]) },
		func() { m.importLines(1) },
		func() { m.importEvents(slices.Concat(batches[0][:40], batches[2])) },
		func() { m.importEvents(batches[3][:100]) },
		func() { m.forget("c1") },
		func() { m.importEvents(batches[3][100:]) },
		func() { m.importLines(2) },
	}
	for i, step := range steps {
		step()
		m.check(t, "placement", time.Time{})
		require.False(t, t.Failed(), "after step %d", i)
	}
	for _, by := range []string{"placement", "source", "product"} {
		m.check(t, by, time.Time{})
		m.check(t, by, earningsStart.AddDate(0, 0, 9))
	}
	assert.Greater(t, m.rows("placement", time.Time{})["home"].Purchases, 5, "the events must give credit to test")
}

// The events run over the end of a month.
var earningsStart = time.Date(2026, 2, 18, 0, 0, 0, 0, time.UTC)

const earningsOrders = 60

type listEvent struct {
	ID        string     `json:"id"`
	Type      string     `json:"type"`
	Time      time.Time  `json:"timestamp"`
	Session   string     `json:"session_id"`
	Customer  string     `json:"customer_id,omitempty"`
	Placement string     `json:"placement,omitempty"`
	Order     string     `json:"order_id,omitempty"`
	Currency  string     `json:"currency,omitempty"`
	Items     []listItem `json:"items"`
}

type listItem struct {
	Product  string  `json:"product_id"`
	Source   string  `json:"source"`
	Quantity float64 `json:"quantity"`
	Price    float64 `json:"price"`
}

type earningsRow struct {
	Key       string             `json:"key"`
	Count     int                `json:"count"`
	Clicks    int                `json:"clicks"`
	Carts     int                `json:"carts"`
	Purchases int                `json:"purchases"`
	Revenue   map[string]float64 `json:"revenue"`
}

// earningsModel does things to a shop, and works out its report in the plainest way.
type earningsModel struct {
	shop      *shop
	random    *rand.Rand
	stored    map[string]listEvent
	forgotten string
	// imported has the net revenue of each product of each imported order.
	imported map[string]map[string]float64
}

func (m *earningsModel) oneOf(choices ...string) string {
	return choices[m.random.IntN(len(choices))]
}

// makeEvents gives them in no order of time, each at an instant of its own.
func (m *earningsModel) makeEvents() []listEvent {
	var events []listEvent
	for i := range 600 {
		visit := m.random.IntN(40)
		sinceStart := time.Duration(visit)*12*time.Hour + time.Duration(m.random.IntN(100)*1000+i)*time.Millisecond
		e := listEvent{
			ID:       fmt.Sprint("e", i),
			Type:     m.oneOf("shown", "view", "view", "cart", "purchase"),
			Time:     earningsStart.Add(sinceStart),
			Session:  fmt.Sprint("s", visit),
			Customer: m.oneOf("", fmt.Sprint("c", visit%7)),
		}
		products := m.random.Perm(5)[:1+m.random.IntN(3)]
		switch e.Type {
		case "shown":
			e.Placement = m.oneOf("home", "cart")
		case "view":
			e.Placement = m.oneOf("home", "cart", "mail", "")
			products = products[:1]
		case "purchase":
			e.Order = m.oneOf("", fmt.Sprint("o", m.random.IntN(earningsOrders)), fmt.Sprint("o", visit))
			e.Currency = m.oneOf("EUR", "USD")
		}
		for _, product := range products {
			e.Items = append(e.Items, listItem{
				Product:  fmt.Sprint("P", product),
				Source:   m.oneOf("bought_together", "best_seller"),
				Quantity: float64(1 + m.random.IntN(3)),
				Price:    float64(1+m.random.IntN(20)) / 2,
			})
		}
		events = append(events, e)
	}
	return events
}

func (m *earningsModel) importEvents(events []listEvent) {
	var lines []string
	for _, e := range events {
		line, err := json.Marshal(e)
		require.NoError(m.shop.t, err)
		lines = append(lines, string(line))
		if e.Customer == "" || e.Customer != m.forgotten {
			m.stored[e.ID] = e
		}
	}
	m.shop.load(linesOf(lines...))
}

// importLines imports every fourth order, with returns in some and credit notes against others.
func (m *earningsModel) importLines(first int) {
	if m.imported == nil {
		m.imported = make(map[string]map[string]float64)
	}
	lines := []string{"order_id,product_id,quantity,price,currency,customer_id,date"}
	for number := first; number < earningsOrders; number += 4 {
		order := fmt.Sprint("o", number)
		m.imported[order] = make(map[string]float64)
		for _, product := range []string{"P0", "P1", "P2", "P3"} {
			lines = append(lines, fmt.Sprintf("%s,%s,3,10,GBP,b%d,2026-03-01", order, product, number))
			m.imported[order][product] = 30
			if back := m.oneOf("", order, "note-"+order); back != "" {
				lines = append(lines, fmt.Sprintf("%s,%s,-1,10,GBP,b%d,2026-03-20", back, product, number))
				m.imported[order][product] = 20
			}
		}
	}
	m.shop.load(linesOf(lines...))
}

func (m *earningsModel) forget(customer string) {
	m.shop.ok("forget", customer, "--yes")
	m.forgotten = customer
	maps.DeleteFunc(m.stored, func(_ string, e listEvent) bool { return e.Customer == customer })
}

func (m *earningsModel) check(t *testing.T, by string, since time.Time) {
	t.Helper()
	arguments := []string{"recommendations", "--by", by}
	if !since.IsZero() {
		arguments = append(arguments, "--since", since.Format(time.RFC3339))
	}
	var rows []*earningsRow
	report := m.shop.report(arguments...)
	require.NoError(t, json.Unmarshal([]byte(report.Get("rows").Raw), &rows))
	got := make(earningsRows)
	for _, row := range rows {
		got[row.Key] = row
	}
	assert.Equal(t, m.rows(by, since), got, strings.Join(arguments, " "))
	assert.NotContains(t, report.Get("note").Str, "lag")
}

type earningsRows map[string]*earningsRow

func (rows earningsRows) of(by string, list listEvent, entry listItem) *earningsRow {
	key := map[string]string{"placement": list.Placement, "source": entry.Source, "product": entry.Product}[by]
	if rows[key] == nil {
		rows[key] = &earningsRow{Key: key, Revenue: make(map[string]float64)}
	}
	return rows[key]
}

func (m *earningsModel) rows(by string, since time.Time) earningsRows {
	events := slices.SortedFunc(maps.Values(m.stored), func(a, b listEvent) int { return a.Time.Compare(b.Time) })
	rows := make(earningsRows)
	for _, e := range events {
		for place, item := range e.Items {
			switch {
			case e.Time.Before(since):
			case e.Type == "shown" && (by != "placement" || place == 0):
				rows.of(by, e, item).Count++
			case e.Type == "view" && e.Placement != "":
				rows.of(by, e, item).Clicks++
			case e.Type == "cart" || e.Type == "purchase":
				if click, found := creditedClick(events, e, item.Product); found {
					m.credit(rows.of(by, click, click.Items[0]), e, item)
				}
			}
		}
	}
	return rows
}

func (m *earningsModel) credit(row *earningsRow, sale listEvent, item listItem) {
	if sale.Type == "cart" {
		row.Carts++
		return
	}
	row.Purchases++
	lines, isImported := m.imported[sale.Order]
	if !isImported {
		row.Revenue[sale.Currency] += item.Quantity * item.Price
	} else if lines[item.Product] != 0 {
		row.Revenue["GBP"] += lines[item.Product]
	}
}

// creditedClick finds none for a product that an earlier report of the order had. The events are in order of time.
func creditedClick(events []listEvent, sale listEvent, product string) (click listEvent, found bool) {
	has := func(e listEvent) bool {
		return slices.ContainsFunc(e.Items, func(item listItem) bool { return item.Product == product })
	}
	reports := slices.DeleteFunc(slices.Clone(events), func(e listEvent) bool {
		return cmp.Or(e.Order, e.ID) != cmp.Or(sale.Order, sale.ID)
	})
	if reports[slices.IndexFunc(reports, has)].ID != sale.ID {
		return click, false
	}
	for _, e := range slices.Backward(events) {
		isBuyers := func(report listEvent) bool {
			isRecent := sale.Time.Sub(e.Time) <= 7*24*time.Hour
			return e.Session == report.Session || e.Customer != "" && e.Customer == report.Customer && isRecent
		}
		isClick := e.Type == "view" && e.Placement != "" && has(e)
		if isClick && e.Time.Before(sale.Time) && slices.ContainsFunc(reports, isBuyers) {
			return e, true
		}
	}
	return click, false
}
