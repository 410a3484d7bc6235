package acceptance_test

import (
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
)

func TestNamesComparisonsAndCSV(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	s.load(linesOf(
		`{"type":"view","product_id":"A","query":"=cmd()","timestamp":"2026-03-01T23:30:00Z"}`,
		`{"type":"view","product_id":"A","timestamp":"2026-03-02T12:00:00Z"}`,
		`{"type":"view","product_id":"B","timestamp":"2026-03-02T12:00:00Z","category":"own"}`,
		`{"type":"view","product_id":"A","timestamp":"2025-03-02T12:00:00Z"}`,
	))
	s.load("sku,name,category,seller\nA,Red Mug,11,7\nB,Tea,12,7\n")
	s.load("shop_id,name\n7,Teahouse\n")

	assert.Equal(t, "11:3 own:1", s.rows("categories"), "the catalogue came after the events")
	byNames := s.report("products", "--where", "shop=Teahouse", "--where", "product=red mug")
	assert.Equal(t, "Red Mug:3", spelt(byNames.Get("rows"), "name", "count"))
	assert.Equal(t, "=cmd():1", s.rows("searches", "--where", "category=11"))
	assert.Contains(t, s.run("report", "searches", "--format", "csv").stdout, "'=cmd()")

	oneDay := []string{"products", "--since", "2026-03-02", "--until", "2026-03-03"}
	compared := func(flags ...string) string {
		return spelt(s.report(with(oneDay, flags...)...).Get("rows"), "key", "count", "previous")
	}
	assert.Equal(t, "A:1:1 B:1:0", compared("--compare"))
	assert.Equal(t, "A:2:0 B:1:0", compared("--compare", "--timezone", "Europe/Athens"))
	assert.Equal(t, "A:2:1 B:1:0", compared("--compare", "year", "--timezone", "Europe/Athens"))
	assert.Contains(t, s.fails(exitUsage, "report", "products", "--where", "colour=red"), "the fields are")
}

func TestSalesSetReturnsAgainstOrdersByCurrency(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	s.load(linesOf(
		"order,sku,qty,price,currency,order status",
		"1,A,2,10,EUR,paid",
		"2,A,1,99,EUR,",
		"1,B,1,2.5,EUR,",
		"3,A,1,7,USD,paid",
		"4,A,-1,10,EUR,",
		"2,B,1,99,EUR,voided",
	))
	all := s.report("sales").Get("rows")
	assert.Equal(t, "EUR:1:2:12.5 USD:1:1:7", spelt(all, "key", "count", "units", "revenue"))
	ofOneProduct := s.report("sales", "--where", "product=B").Get("rows")
	assert.Equal(t, "EUR:2.5", spelt(ofOneProduct, "key", "revenue"))
}

func TestPositionsCountTheClicksOfTheSelectedSearches(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	s.load(linesOf(
		`{"query_id":"q","query":"mug"}`,
		`{"query_id":"q","product_id":"A","position":1}`,
		`{"query_id":"q","product_id":"A","position":1}`,
		`{"query_id":"q","product_id":"B","position":3}`,
		`{"query_id":"other","product_id":"C","position":1}`,
	))
	rowsByCondition := map[string]string{
		"position=3": "1:1:2 3:1:1",
		"query=mug":  "1:1:2 3:1:1",
		"position=1": "1:2:3 3:1:1",
	}
	for condition, want := range rowsByCondition {
		rows := s.report("positions", "--where", condition).Get("rows")
		assert.Equal(t, want, spelt(rows, "key", "count", "clicks"), condition)
	}
}

func TestTheAPIRefusesParametersThatHaveNoEffect(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	s.load(viewsAt("A", time.Now().Add(-time.Hour)))
	web := s.serve()
	refusalByPath := map[string]string{
		"/v1/reports/shops?interval=day":            "interval has no effect on shops; it is for",
		"/v1/reports/shops/csv?by=shop":             "by has no effect on shops; it is for",
		"/v1/reports/trend?limit=20":                "limit has no effect on trend; it is for searches",
		"/v1/reports/searches?limit=0":              "the limit must be from 1",
		"/v1/facets?field=shop&exact=true&sample=9": "not both",
	}
	for path, want := range refusalByPath {
		reply := web.admin(path)
		assert.Equal(t, http.StatusBadRequest, reply.status, path)
		assert.Contains(t, reply.Get("detail").Str, want, path)
	}
	for _, definition := range web.admin("/v1/reports").Array() {
		assert.Equal(t, http.StatusOK, web.admin("/v1/reports/"+definition.Get("name").Str).status)
	}
	assert.Contains(t, s.refused("report shops --interval day"), "it is for sales, trend")
}
