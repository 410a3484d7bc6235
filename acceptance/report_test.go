package acceptance_test

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"
)

func (s *shop) rows(arguments ...string) string {
	s.t.Helper()
	return spelt(s.ok(append([]string{"report"}, arguments...)...).Get("rows"), "key", "count")
}

type modelEvent struct {
	ID       string   `json:"id"`
	Time     int64    `json:"timestamp"`
	Type     string   `json:"type"`
	Query    string   `json:"query,omitzero"`
	QueryID  string   `json:"query_id,omitzero"`
	Session  string   `json:"session_id,omitzero"`
	Customer string   `json:"customer_id,omitzero"`
	Product  string   `json:"product_id,omitzero"`
	Category string   `json:"category,omitzero"`
	Shop     string   `json:"shop,omitzero"`
	Sort     string   `json:"sort,omitzero"`
	Filters  []string `json:"filters,omitzero"`
	Page     int      `json:"page,omitzero"`
	Position int      `json:"position,omitzero"`
	Hits     *int     `json:"hits,omitzero"`
}

func (e modelEvent) isView() bool { return e.Type == "view" || e.Type == "favourite" }

func (e modelEvent) visit() string {
	if e.Session == "" && e.Customer != "" {
		return fmt.Sprint("day ", e.Customer, " ", e.Time/86_400_000)
	}
	return cmp.Or(e.Session, e.ID)
}

func (e modelEvent) search() string {
	if e.QueryID == "" && e.Query != "" {
		return e.visit() + "|" + e.Query
	}
	return e.QueryID
}

var modelStart = time.Date(2026, 1, 29, 0, 0, 0, 0, time.UTC)

func randomEvents(random *rand.Rand, count int) (events []modelEvent) {
	maybe := func(percent int, prefix string, values int) string {
		if random.IntN(100) >= percent {
			return ""
		}
		return prefix + strconv.Itoa(random.IntN(1+random.IntN(values)))
	}
	for i := range count {
		e := modelEvent{
			ID: fmt.Sprint("e", i), Time: modelStart.UnixMilli() + int64(random.IntN(6*86400))*1000 + int64(i%1000),
			Type:  []string{"search", "search", "view", "view", "favourite", "cart", "purchase", "other"}[random.IntN(8)],
			Query: maybe(70, "q", 400), QueryID: maybe(20, "qid", 300), Session: maybe(70, "s", 900), Customer: maybe(60, "c", 200),
			Product: maybe(80, "p", 2000), Category: maybe(70, "k", 6), Shop: maybe(70, "m", 6), Sort: maybe(30, "o", 4), Page: random.IntN(4), Position: random.IntN(12),
		}
		if filter := maybe(30, "f=", 5); filter != "" {
			e.Filters = []string{filter}
		}
		if random.IntN(2) == 0 {
			e.Hits = new(random.IntN(4))
		}
		events = append(events, e)
	}
	return events
}

// modelScope counts in memory, by the manual's definitions.
type modelScope struct {
	flags        []string
	since, until int64
	matches      func(modelEvent) bool
}

// groups are those that begin in the period and have a matching event, each in order of time.
func (m modelScope) groups(events []modelEvent, key func(modelEvent) string) (selected [][]modelEvent) {
	byKey := map[string][]modelEvent{}
	for _, e := range events {
		byKey[key(e)] = append(byKey[key(e)], e)
	}
	for name, group := range byKey {
		slices.SortFunc(group, func(a, b modelEvent) int { return cmp.Compare(a.Time, b.Time) })
		if name != "" && group[0].Time >= m.since && group[0].Time < m.until && slices.ContainsFunc(group, m.matches) {
			selected = append(selected, group)
		}
	}
	return selected
}

func tally(groups [][]modelEvent, values func([]modelEvent) []string, inKeyOrder bool) string {
	counts := map[string]int{}
	for _, group := range groups {
		for _, value := range slices.Compact(slices.Sorted(slices.Values(values(group)))) {
			counts[value]++
		}
	}
	delete(counts, "")
	keys := slices.SortedFunc(maps.Keys(counts), func(a, b string) int {
		if inKeyOrder {
			return cmp.Or(len(a)-len(b), strings.Compare(a, b))
		}
		return cmp.Or(counts[b]-counts[a], strings.Compare(a, b))
	})
	keys = keys[:min(len(keys), 5)]
	for i, key := range keys {
		keys[i] = fmt.Sprint(key, ":", counts[key])
	}
	return strings.Join(keys, " ")
}

func each(value func(modelEvent) string) func([]modelEvent) []string {
	return func(group []modelEvent) (values []string) {
		for _, e := range group {
			values = append(values, value(e))
		}
		return values
	}
}

func only(groups [][]modelEvent, has bool, test func(modelEvent) bool) [][]modelEvent {
	return slices.DeleteFunc(slices.Clone(groups), func(group []modelEvent) bool { return slices.ContainsFunc(group, test) != has })
}

func (m modelScope) check(t *testing.T, s *shop, all []modelEvent) {
	t.Helper()
	days := m.checkCounts(t, s, all)
	trend := s.ok(append([]string{"report", "trend", "--interval", "day"}, m.flags...)...).Get("rows").Array()
	assert.Len(t, trend, len(days))
	for _, row := range trend {
		assert.Equal(t, days[row.Get("key").Str], row.Get("count").Int())
	}
}

// checkCounts checks every report but the trend, and returns the events of each day.
func (m modelScope) checkCounts(t *testing.T, s *shop, all []modelEvent) map[string]int64 {
	t.Helper()
	events, visits, searches := m.groups(all, func(e modelEvent) string { return e.ID }), m.groups(all, modelEvent.visit), m.groups(all, modelEvent.search)
	views := only(events, true, modelEvent.isView)
	reporting := only(searches, true, func(e modelEvent) bool { return e.Hits != nil })
	zero := only(reporting, false, func(e modelEvent) bool { return e.isView() || e.Hits != nil && *e.Hits > 0 })
	text := func(group []modelEvent) []string {
		return []string{cmp.Or(each(func(e modelEvent) string { return e.Query })(group)...)}
	}
	product := each(func(e modelEvent) string { return e.Product })
	for name, want := range map[string]string{
		"searches":     tally(searches, text, false),
		"zero-results": tally(zero, text, false),
		"no-clicks":    tally(only(searches, false, modelEvent.isView), text, false),
		"pagination": tally(searches, func(group []modelEvent) []string {
			return []string{slices.Max(each(func(e modelEvent) string { return strconv.Itoa(max(e.Page, 1)) })(group))}
		}, true),
		"positions": tally(searches, each(func(e modelEvent) string {
			return map[bool]string{true: strconv.Itoa(e.Position)}[e.isView() && e.Position > 0]
		}), true),
		"filters":           tally(searches, each(func(e modelEvent) string { return cmp.Or(e.Filters...) }), false),
		"sorting":           tally(searches, each(func(e modelEvent) string { return e.Sort }), false),
		"customer-searches": tally(searches, each(func(e modelEvent) string { return e.Customer }), false),
		"products":          tally(views, product, false),
		"favourites":        tally(only(events, true, func(e modelEvent) bool { return e.Type == "favourite" }), product, false),
		"categories":        tally(views, each(func(e modelEvent) string { return e.Category }), false),
		"families": tally(views, each(func(e modelEvent) string {
			return map[string]string{"k0": "low", "k1": "low", "k2": "high"}[e.Category]
		}), false),
		"shops": tally(views, each(func(e modelEvent) string { return e.Shop }), false),
	} {
		assert.Equal(t, want, s.rows(append([]string{name, "--limit", "5"}, m.flags...)...), "%s %v", name, m.flags)
	}
	customers, days := map[string]bool{"": true}, map[string]int64{}
	for _, e := range events {
		customers[e[0].Customer] = true
		days[time.UnixMilli(e[0].Time).UTC().Format(time.DateOnly)]++
	}
	share := func(part, whole [][]modelEvent) float64 { return float64(len(part)) / float64(len(whole)) }
	want, err := json.Marshal(map[string]any{
		"events": len(events), "visits": len(visits), "searches": len(searches), "customers": len(customers) - 1,
		"zero_result_rate":   share(zero, reporting),
		"click_through_rate": share(only(searches, true, modelEvent.isView), searches),
		"bounce_rate":        share(slices.DeleteFunc(slices.Clone(visits), func(group []modelEvent) bool { return len(group) > 1 }), visits),
		"conversion_rate":    share(only(visits, true, func(e modelEvent) bool { return e.Type == "purchase" }), visits),
	})
	require.NoError(t, err)
	assert.JSONEq(t, string(want), s.ok(append([]string{"report", "overview"}, m.flags...)...).Raw, m.flags)
	return days
}

func TestEveryReportEqualsAPlainCount(t *testing.T) {
	t.Parallel()
	s, random := newShop(t), rand.New(rand.NewPCG(7, 0))
	s.load("category_id,name,family\nk0,Zero,low\nk1,Mobile Phones,low\nk2,Two,high\n", "--shards", "3")
	events := randomEvents(random, 4000)
	send := func(events []modelEvent) string {
		text, err := json.Marshal(events)
		require.NoError(t, err)
		return s.load(string(text)).Get("id").Str
	}
	// Out of order, overlapping, some later replaced by other versions, and some taken out again.
	for i := 0; i < len(events); i += 1000 {
		send(events[max(i-300, 0) : i+1000])
	}
	for i := range 200 {
		events[i].QueryID, events[i].Query = "moved", ""
	}
	send(events[:200])
	s.ok("delete", "--yes", "--import", send(events[3900:]))
	s.ok("forget", "c0")
	events = slices.DeleteFunc(events[:3900], func(e modelEvent) bool { return e.Customer == "c0" })

	day := func(n int) int64 { return modelStart.AddDate(0, 0, n).UnixMilli() }
	modelScope{nil, 0, day(9), func(modelEvent) bool { return true }}.check(t, s, events)
	modelScope{[]string{"--since", "2026-01-31", "--until", "2026-02-02"}, day(2), day(4), func(modelEvent) bool { return true }}.check(t, s, events)
	phones := []string{"--where", "category=mobile phones", "--since", "2026-01-30", "--until", "2026-02-04"}
	modelScope{phones, day(1), day(6), func(e modelEvent) bool { return e.Category == "k1" }}.check(t, s, events)
}

func TestNamesComparisonsAndCSV(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	s.load(`{"type":"view","product_id":"A","query":"=cmd()","timestamp":"2026-03-01T23:30:00Z"}
{"type":"view","product_id":"A","timestamp":"2026-03-02T12:00:00Z"}
{"type":"view","product_id":"B","timestamp":"2026-03-02T12:00:00Z","category":"own"}
{"type":"view","product_id":"A","timestamp":"2025-03-02T12:00:00Z"}`)
	s.load("sku,name,category,seller\nA,Red Mug,11,7\nB,Tea,12,7\n")
	s.load("shop_id,name\n7,Teahouse\n")
	assert.Equal(t, "11:3 own:1", s.rows("categories"), "the catalogue came after the events")
	assert.Equal(t, "Red Mug:3", spelt(s.ok("report", "products", "--where", "shop=Teahouse", "--where", "product=red mug").Get("rows"), "name", "count"))
	assert.Equal(t, "=cmd():1", s.rows("searches", "--where", "category=11"))
	assert.Contains(t, s.run("report", "searches", "--format", "csv").stdout, "'=cmd()")

	day := []string{"report", "products", "--since", "2026-03-02", "--until", "2026-03-03"}
	compared := func(flags ...string) string {
		return spelt(s.ok(append(day, flags...)...).Get("rows"), "key", "count", "previous")
	}
	assert.Equal(t, "A:1:1 B:1:0", compared("--compare"))
	assert.Equal(t, "A:2:0 B:1:0", compared("--compare", "--timezone", "Europe/Athens"))
	assert.Equal(t, "A:2:1 B:1:0", compared("--compare", "year", "--timezone", "Europe/Athens"))
	assert.Contains(t, s.fails(2, "report", "products", "--where", "colour=red"), "the fields are")
}

func TestSalesSetReturnsAgainstOrdersByCurrency(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	s.load("order,sku,qty,price,currency,order status\n1,A,2,10,EUR,paid\n2,A,1,99,EUR,\n1,B,1,2.5,EUR,\n3,A,1,7,USD,paid\n4,A,-1,10,EUR,\n2,B,1,99,EUR,voided\n")
	assert.Equal(t, "EUR:1:2:12.5 USD:1:1:7", spelt(s.ok("report", "sales").Get("rows"), "key", "count", "units", "revenue"))
	assert.Equal(t, "EUR:2.5", spelt(s.ok("report", "sales", "--where", "product=B").Get("rows"), "key", "revenue"))
}

// intervalsHolding counts the sampled values whose interval holds the exact count.
func intervalsHolding(s *shop, sample string, arguments ...string) (held, all int) {
	exact := s.ok(append(arguments, "--exact", "--limit", "400")...)
	sampled := s.ok(append(arguments, "--sample", sample)...)
	require.True(s.t, sampled.Get("sampled").Bool())
	require.Equal(s.t, exact.Get("total").Int(), sampled.Get("total").Int())
	for field, values := range sampled.Get("facets").Map() {
		for _, value := range values.Array() {
			truth := exact.Get(fmt.Sprintf("facets.%s.#(key==%q).count", gjson.Escape(field), value.Get("key").Str)).Int()
			if all++; value.Get("low").Int() <= truth && truth <= value.Get("high").Int() {
				held++
			}
		}
	}
	return held, all
}

func TestSampledFacetsHaveHonestIntervals(t *testing.T) {
	t.Parallel()
	s, fixed := newShop(t), sampleShop
	fixed.End = time.Date(2026, 6, 1, 0, 0, 0, 0, time.UTC)
	s.ok("import", s.generate("events.jsonl", func(out io.Writer) { fixed.WriteEvents(out, 60_000) }), "--shards", "2")
	var held, all int
	for day := 0; day < 60; day += 4 {
		since := fixed.End.AddDate(0, 0, day-60)
		h, a := intervalsHolding(s, "1200", "facets", "category", "shop", "type", "sort", "query", "--since", since.Format(time.DateOnly), "--until", since.AddDate(0, 0, 4).Format(time.DateOnly))
		held, all = held+h, all+a
	}
	assert.GreaterOrEqual(t, float64(held)/float64(all), 0.93, "%d of %d", held, all)

	small := s.ok("facets", "category/type", "--query", "type:cart OR type:purchase", "--distinct", "type", "--limit", "2")
	assert.False(t, small.Get("sampled").Bool())
	top := small.Get("facets.category/type.0")
	assert.Equal(t, top.Get("count").Int(), top.Get("within.0.count").Int()+top.Get("within.1.count").Int())
	assert.EqualValues(t, 2, small.Get("distinct.type").Int())
}

func TestFacetsOnAnyIndexMindUnequalShards(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	big, small := s.ownIndex("-big", ""), s.ownIndex("-small", "")
	s.fill(big, 20_000, `{"city":"Big Town","amount":1}`)
	s.fill(small, 1000, `{"city":"Small Town","amount":1000}`)
	result := s.ok("facets", "city", "--index", "own-"+s.Prefix+"-*", "--sample", "3000", "--sum", "amount")
	assert.True(t, result.Get("sampled").Bool())
	assert.InDelta(t, 1000, result.Get("facets.city.1.count").Num, 450)
	assert.EqualValues(t, 1_020_000, result.Get("sums.amount").Int())
	assert.Contains(t, s.fails(2, "facets", "town", "--index", big), "no field")
}
