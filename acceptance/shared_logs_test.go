package acceptance_test

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"recs/internal/testkit"
)

func TestSharedLogCases(t *testing.T) {
	t.Parallel()
	const funnel = `{"search":1,"view":2,"cart":1,"purchase":1}`
	for _, c := range []struct{ file, types, overview, products, searches, nothingFound string }{
		{file: "ubi-facet-queries.jsonl", overview: `{"searches":3}`, nothingFound: "mgu:1"},
		{file: "ubi-object-ids.jsonl", overview: `{"searches":5}`, nothingFound: "mgu:1 tae:1"},
		{file: "ubi-bulk.ndjson", types: `{"search":3,"view":1}`},
		{file: "rees46.csv", types: `{"view":3,"cart":1,"purchase":1}`, overview: `{"visits":3}`},
		{file: "ga4.ndjson", types: funnel, products: "MUG:1 TEA:1", searches: "blue mug:1"},
		{file: "segment.jsonl", types: funnel, products: "MUG:1 TEA:1", searches: "blue mug:1"},
		{
			file:     "google-retail.jsonl",
			types:    `{"search":2,"view":1,"cart":1,"other":1}`,
			overview: `{"visits":2,"customers":2}`,
			products: "MUG:1",
			searches: "blue mug:1 green tea:1",
		},
		{
			file:     "algolia.jsonl",
			types:    `{"view":3,"cart":1,"purchase":1}`,
			overview: `{"customers":1}`,
			products: "MUG:2 TEA:1",
		},
		{file: "snowplow.jsonl", overview: `{"visits":1}`, products: "MUG-1:1", nothingFound: "red mug:1"},
		{file: "otto.jsonl", types: `{"view":5,"cart":5}`, overview: `{"visits":5}`},
		{file: "filebeat.jsonl", nothingFound: "red mug:1"},
		{file: "url-query.jsonl", searches: "100% cotton:1 50% off:1 caf%e9:1 red mug:1 tea:1"},
	} {
		t.Run(c.file, func(t *testing.T) {
			t.Parallel()
			folder := testkit.Shared(t, "cases/logs")
			s := newShop(t)
			if c.file == "url-query.jsonl" {
				s.configure(contentOf(t, filepath.Join(folder, "url-query.yaml")))
			}
			summary := s.ok("import", filepath.Join(folder, c.file)).Get("events")
			assertFields(t, `{"no_time":0,"no_product":0}`, summary)
			if c.types != "" {
				assert.JSONEq(t, c.types, summary.Get("types").Raw)
			}
			if c.overview != "" {
				assertFields(t, c.overview, s.report("overview"))
			}
			reports := map[string]string{"products": c.products, "searches": c.searches, "zero-results": c.nothingFound}
			for report, want := range reports {
				if want != "" {
					assert.Equal(t, want, s.rows(report))
				}
			}
		})
	}
}

func TestAnEventKeepsAllItsProducts(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	log := s.file("log.jsonl", `
{"eventType":"click","userToken":"t","objectIDs":["A","B"],"positions":[1,4],"timestamp":1772442000000}
{"type":"purchase","visitor_id":"t","customer_id":"7","ts":1772442060,"items":[{"sku":"A"},{"sku":"C"}]}`)
	s.ok("import", log)
	assert.EqualValues(t, 3, s.ok("import", log).Get("repeats").Int())
	s.ok("import", s.file("products.csv", "sku,name,category\nA,Mug,Kitchen\nB,Pot,Garden\nC,Tea,Food"))

	assertFields(t, `{"events":3,"visits":1,"conversion_rate":1}`, s.report("overview"))
	assert.Equal(t, "A:1 B:1", s.rows("products"))
	assert.Equal(t, "Garden:1 Kitchen:1", s.rows("categories"))
	assertFields(t, `{"events":1}`, s.report("overview", "--where", "product=C"))
	assertFields(t, `{"events":1}`, s.report("overview", "--where", "category=Food"))
	viewed := s.ok("recently-viewed", "t", "--until", "2026-03-02T09:10:00Z").Raw
	assert.Contains(t, viewed, `"B"`)
}

func TestRejectedRowsOfEventsCanBeMended(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	flags := []string{"--column", "type=Was", "--column", "time=Wann", "--rejects-dir", t.TempDir()}
	const log = "Wann;Was;sku\n13.03.2026 09:00;view;A\nsoon;view;B\n"
	result := s.run(with([]string{"import", s.file("log.csv", log)}, flags...)...)
	assert.Equal(t, exitRejected, result.code, result.stderr)

	rejects, _ := filepath.Glob(filepath.Join(flags[len(flags)-1], "*.csv"))
	mended := strings.Replace(contentOf(t, rejects[0]), ";soon;", ";14.03.2026 09:00;", 1)
	s.ok(with([]string{"import", s.file("mended.csv", mended)}, flags...)...)
	whole := s.file("whole.csv", strings.Replace(log, "soon", "14.03.2026 09:00", 1))
	assert.EqualValues(t, 2, s.ok(with([]string{"import", whole}, flags...)...).Get("repeats").Int())
	assert.Equal(t, "A:1 B:1", s.rows("products"))
}

func TestATrackersCustomerIsForgottenInTheArchiveToo(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	s.dataDir()
	service := s.serve()
	service.post(`{"batch":[
		{"type":"track","event":"Product Viewed","userId":"ann@example.com","properties":{"product_id":"HERS-1"}},
		{"type":"track","event":"Product Viewed","userId":"bo","properties":{"product_id":"HIS"}}]}`)
	service.post(`{"events":[{"eventType":"click","userToken":"ann@example.com","objectIDs":["HERS-2","HERS-3"]}]}`)
	service.drainAndStop()
	s.checkGone("example.com")

	assertFields(t, `{"events":3,"archive_events":2}`, s.ok("forget", "ann@example.com"))
	s.checkGone("HERS")
	assert.Len(t, s.archived(), 1)
}
