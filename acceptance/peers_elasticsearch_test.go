//go:build peers

package acceptance_test

import (
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"recs/internal/analytics/report"
	"recs/internal/cluster"
	"recs/internal/events/credits"
	"recs/internal/storage"

	"recs/internal/testkit/peers"
)

// TestPeerElasticsearch runs all that needs none of the modules which Elastic's test distribution lacks.
// Nothing stands in for those.
func TestPeerElasticsearch(t *testing.T) {
	t.Parallel()
	url := peers.Elasticsearch(t)

	t.Run("a warning is noticed", func(t *testing.T) { checkAWarningIsNoticed(t, url) })
	t.Run("the sample shop", func(t *testing.T) { checkSampleShop(newTwins(t, url, "--shards", "2")) })
	t.Run("a shop's own index", func(t *testing.T) { checkOwnIndex(newTwins(t, url)) })
	t.Run("the collector", func(t *testing.T) { checkCollector(newTwins(t, url)) })
	t.Run("leases and versions", func(t *testing.T) { checkLeasesAndVersions(newTwins(t, url).elastic) })
	t.Run("sampling", func(t *testing.T) { checkSampling(newTwins(t, url).elastic) })
}

func checkAWarningIsNoticed(t *testing.T, url string) {
	s := offlineShop(t)
	s.env["RECS_URL"] = url
	recorded := recordRequestsOf(s)
	s.do("GET", "/_count?ignore_throttled=false", "")
	assert.Contains(t, strings.Join(recorded.take()[0].warnings, ""), "deprecated")
}

func checkSampleShop(w twins) {
	const orders, events = 3000, 20_000
	generated := fixedSampleShop()
	files := w.reference
	w.ok("import",
		files.generate("categories.csv", generated.WriteCategories),
		files.generate("shops.csv", generated.WriteShops),
		files.generate("products.csv", generated.WriteProducts),
		files.generate("orders.csv", func(out io.Writer) { generated.WriteLedger(out, orders, events) }),
	)
	checkSyncs(w)
	importPastEvents(w, files.generate("events.jsonl", func(out io.Writer) {
		generated.WriteEvents(out, events)
		fmt.Fprintln(out, linesOf(metList("ann", 2, false), metList("cat", 2, true),
			visitorBought("ann", 3, "h1", 10, "EUR"), visitorBought("cat", 3, "h2", 6, "EUR")))
	}))
	w.ok("sync")

	names := w.reference.Names
	for _, index := range []string{
		names.OrderItems(), names.Orders(), names.Products(), names.Labels(), names.Events(), names.Visits(),
		names.Searches(), names.Visitors(), names.CustomerDays(), names.ListCredits(),
		names.ListsOf(storage.BoughtTogether), names.Named("viewed-together"),
	} {
		w.holdTheSame(index)
	}
	common := commonestOf(w)
	checkLists(w, common)
	checkReports(w, common)
	checkFacets(w)
	checkAPI(w, common)

	// These delete by query, so Elasticsearch gets only their searches.
	w.reference.ok("forget", common.customer)
	w.reference.ok("delete", "events", "--until", "2026-04-20", "--yes")
	w.reference.ok("delete", "orders", "--until", "2026-04-20", "--yes")
	w.reference.ok("import", files.generate("products.csv", generated.WriteProducts), "--replace")
	w.reference.ok("sync", "--full")
	w.replay()
}

func checkSyncs(w twins) {
	const outcome = "{changed,patched,matched}"
	for _, flags := range []string{"", "--ranking llr", "--ranking weighted --once-per-customer", "--ranking auto"} {
		synced := w.agreeOn(outcome, strings.Fields("sync "+flags)...)
		assert.Positive(w.t, synced.Get("changed").Int(), flags)
		w.holdTheSame(w.reference.ListsOf(storage.BoughtTogether))
	}
	w.ok("import", w.reference.file("later.csv", baskets(900_000, "NEW-1 NEW-2")))
	assert.Positive(w.t, w.agreeOn(outcome, "sync").Get("changed").Int())
	assert.Zero(w.t, w.agreeOn(outcome, "sync").Get("changed").Int())
}

// summariseFromNow says of a shop without events what is true: that all of them are
// summarised. It spares the first summaries their deletion of older ones, of which there are none.
func summariseFromNow(s *shop) {
	require.NoError(s.t, s.Shop().SummaryProgress.Save(s.t.Context(), storage.SummaryProgress{Watermark: 1}))
}

// importPastEvents has recs write everything on Elasticsearch itself. Each day's customers and the credits are followed
// by a deletion of older ones, which fails there. So the two notes that the work is done come from the reference.
func importPastEvents(w twins, file string) {
	summariseFromNow(w.elastic)
	failure := w.elastic.fails(exitFailed, "import", file)
	require.Contains(w.t, failure, w.elastic.CustomerDays()+"/_delete_by_query")
	err := credits.New(w.elastic.Shop()).Update(w.t.Context(), credits.History{})
	require.ErrorContains(w.t, err, w.elastic.ListCredits()+"/_delete_by_query")

	w.reference.ok("import", file)
	from := w.reference.Shop()
	to := w.elastic.Shop()
	copyState(w.t, from.SummaryProgress, to.SummaryProgress)
	copyState(w.t, from.CreditProgress, to.CreditProgress)
	adoptCreditProgress(w.elastic)
}

// adoptCreditProgress gives a note from another server the stamps and sequence numbers of this one.
func adoptCreditProgress(s *shop) {
	ctx := s.t.Context()
	stored := s.Shop()
	creditable := cluster.Any(storage.ListClicks(), storage.CartsAndPurchases())
	events, newestEvent, err := stored.Events.Totals(ctx, creditable)
	require.NoError(s.t, err)
	settledBelow := newestEvent + 1 - time.Minute.Milliseconds()
	settled, _, err := stored.Events.Totals(ctx, cluster.All(creditable, storage.Stamped(0, settledBelow)))
	require.NoError(s.t, err)
	lines, newestLine, err := stored.OrderLines.Totals(ctx, storage.StampedLines())
	require.NoError(s.t, err)

	_, err = stored.CreditProgress.Update(ctx, func(progress *storage.CreditProgress) {
		progress.Events = storage.Watermarked{Watermark: newestEvent + 1, Totals: events}
		progress.Settled = storage.Watermarked{Watermark: settledBelow, Totals: settled}
		progress.Lines = storage.Watermarked{Watermark: newestLine + 1, Totals: lines}
	})
	require.NoError(s.t, err)
}

// commonest are values of which the shop has many events.
type commonest struct {
	product, otherProduct, customer, category, query string
}

func commonestOf(w twins) commonest {
	facets := w.agree("facets product customer category query --exact").Get("facets")
	return commonest{
		product:      facets.Get("product.0.key").Str,
		otherProduct: facets.Get("product.1.key").Str,
		customer:     facets.Get("customer.0.key").Str,
		category:     facets.Get("category.0.key").Str,
		query:        facets.Get("query.0.key").Str,
	}
}

func checkLists(w twins, common commonest) {
	for _, arguments := range [][]string{
		{common.product, "--explain"},
		{common.product, "--live"},
		{common.product, common.otherProduct, "--filter", "price<50", "--fields", "price"},
		{common.product, "--list", "similar"},
		{"--list", "best-sellers"},
		{"--query", common.query},
		{"--customer", common.customer},
	} {
		assert.NotEmpty(w.t, w.agree("recommend", arguments...).Get("recommendations").Array(), arguments)
	}
	w.agree("recommend --list trending")
	w.agree("recommend --list new")
	w.agree("recently-viewed", common.customer)
	held := w.agreeOn(`{"events":events.#.event_id,"lines":order_lines.#.product_id}`, "customer", common.customer)
	assert.Len(w.t, held.Map(), 2)
	w.agree("evaluate")
	w.agreeOn("counts", "status")

	exported := w.elastic.run("export")
	require.Zero(w.t, exported.code, exported.stderr)
	assert.Equal(w.t, w.reference.run("export").stdout, exported.stdout)
}

func checkReports(w twins, common commonest) {
	const until = "--until 2026-06-01 "
	const may = until + "--since 2026-05-01 "
	for _, definition := range report.Definitions {
		command := "report " + definition.Name + " "
		answer := w.agree(command + until)
		assert.Positive(w.t, answer.Get("rows.#").Int()+answer.Get("events").Int(), answer.Raw)
		if definition.Name == "holdout" {
			continue
		}
		w.agree(command + may + "--compare --timezone Asia/Kolkata")
		w.agree(command+may, "--where", "product="+common.product)
		if slices.Contains(definition.Takes, report.OptionInterval) {
			for _, interval := range []string{"hour", "day", "week", "month", "year"} {
				w.agree(command+may+"--timezone America/New_York --interval", interval)
			}
		}
	}
	for name, splits := range map[string][]string{
		"sales":           {"product", "category", "seller"},
		"trend":           {"product", "category", "shop"},
		"views":           {"product", "category", "shop"},
		"recommendations": {"placement", "source", "product"},
	} {
		for _, split := range splits {
			w.agree("report "+until, name, "--by", split)
		}
	}
	w.agree("report searches "+may, "--where", "category="+common.category)
	w.agree("report customer-searches "+until, "--where", "customer="+common.customer)
}

func checkFacets(w twins) {
	w.agree("facets category shop query sort category/product --exact --distinct customer")
	w.agree("facets type --since 2026-05-01 --query", "type:cart OR type:purchase")
	assert.True(w.t, w.agree("facets category type --sample 2000").Get("sampled").Bool())
	w.agree("facets product_id --exact --sum quantity --avg quantity --index", w.reference.OrderItems())
}

func checkAPI(w twins, common commonest) {
	const until = "until=2026-06-01"
	elastic := w.elastic.serve()
	reference := w.reference.serve()
	paths := []string{
		"/v1/recommendations?product=" + common.product,
		"/v1/recommendations?list=best-sellers",
		"/v1/customers/" + common.customer + "/recommendations",
		"/v1/customers/" + common.customer + "/recently-viewed",
		"/v1/customers/" + common.customer + "/searches",
		"/v1/products?q=a",
		"/v1/facets?field=category&" + until,
		"/v1/facets/csv?field=category&" + until,
		"/v1/reports/searches/csv?" + until,
		"/v1/rules",
		"/v1/rules/preview?rule_kind=hide&product=" + common.product + "&rule_product=" + common.otherProduct,
	}
	for _, definition := range report.Definitions {
		paths = append(paths, "/v1/reports/"+definition.Name+"?"+until)
	}
	for _, path := range paths {
		got := elastic.admin(path)
		assert.Equal(w.t, http.StatusOK, got.status, "%s: %s", path, got.text)
		assert.Equal(w.t, reference.admin(path).text, got.text, path)
	}
	for _, path := range []string{"/readyz", "/v1/status", "/v1/dashboard", "/metrics"} {
		assert.Equal(w.t, http.StatusOK, elastic.admin(path).status, path)
	}
	elastic.drainAndStop()
	reference.drainAndStop()
}

func checkOwnIndex(w twins) {
	t := w.t
	s := w.elastic
	alias := "own-" + s.Prefix
	first := s.buildStrictIndex("-1")
	s.do("PUT", "/"+first+"/_alias/"+alias, "")
	s.load(baskets(1, "A B C"))
	assert.Contains(t, s.fails(exitFailed, "sync", "--products-index", alias+"x"), "no index")

	s.ok("sync", "--products-index", alias, "--products-id-field", "sku")
	assert.Equal(t, map[string]string{"1": "B:1", "2": "A:1"}, s.listsIn(alias))
	assert.Equal(t, "9007199254740993", s.documents(alias)["1"].Get("stock").Raw)
	assert.Zero(t, s.ok("sync").Get("patched").Int())
	s.do("PUT", "/"+alias+"/_doc/2", `{"sku":"B","title":"Green tea"}`)
	assert.EqualValues(t, 1, s.ok("sync").Get("patched").Int())

	second := s.buildStrictIndex("-2")
	const swap = `{"actions":[{"remove":{"index":%q,"alias":%q}},{"add":{"index":%q,"alias":%q}}]}`
	s.do("POST", "/_aliases", fmt.Sprintf(swap, first, alias, second, alias))
	s.ok("sync")
	assert.Len(t, s.listsIn(second), 2)

	s.ok("rules", "add", "block", "B", "--for", "A")
	s.ok("sync")
	assert.Equal(t, map[string]string{"2": "A:1"}, s.listsIn(alias))

	lossy := s.ownIndex("-3", `{"mappings":{"_source":{"excludes":["vector"]}}}`)
	s.do("PUT", "/"+lossy+"/_doc/1", `{"sku":"A","vector":"kept only in the index"}`)
	assert.Contains(t, s.fails(exitFailed, "sync", "--products-index", lossy), "would lose fields")
}

// checkCollector posts events of today, which has no stored customers yet, so that nothing is deleted.
func checkCollector(w twins) {
	events := linesOf(view("1", "ann", "MUG"), view("2", "ann", "TEA"), view("3", "bob", "MUG"))
	summariseFromNow(w.elastic)
	for _, s := range w.both() {
		s.dataDir()
		web := s.serve()
		web.postTrusted(events)
		web.post(events)
		web.drainAndStop()
		s.ok("replay")
	}
	assert.Equal(w.t, "MUG:2 TEA:1", spelt(w.agreeOn("rows", "report", "products"), "key", "count"))
	w.holdTheSame(w.reference.Visits())
	assert.Len(w.t, w.elastic.ok("collectors").Get("collectors").Array(), 1)
}

func checkLeasesAndVersions(s *shop) {
	const racers = 4
	s.load(baskets(1, "A B", "A C"))
	outcomes := make([]outcome, racers)
	var racing sync.WaitGroup
	for i := range racers {
		racing.Go(func() { outcomes[i] = s.run("sync", "--json") })
	}
	racing.Wait()
	changed := 0
	for _, synced := range outcomes {
		require.Zero(s.t, synced.code, synced.stderr)
		changed += int(gjson.Get(synced.stdout, "changed").Int())
	}
	assert.Equal(s.t, 3, changed, "one sync writes the lists, and the others wait and find them written")

	type counter struct {
		Count int `json:"count"`
	}
	document := storage.StateDocument[counter](s.Shop(), "counter")
	first, err := document.Swap(s.t.Context(), cluster.Version{}, counter{Count: 1})
	require.NoError(s.t, err)
	_, err = document.Swap(s.t.Context(), first, counter{Count: 2})
	require.NoError(s.t, err)
	for _, stale := range []cluster.Version{{}, first} {
		_, err = document.Swap(s.t.Context(), stale, counter{Count: 3})
		assert.True(s.t, cluster.IsConflict(err), err)
	}
}

func checkSampling(s *shop) {
	big := s.ownIndex("-big", "")
	small := s.ownIndex("-small", "")
	s.fill(big, 20_000, `{"city":"Big Town"}`)
	s.fill(small, 4000, `{"city":"Small Town"}`)
	pattern := "own-" + s.Prefix + "-*"

	// The command cannot learn this server's version, so it samples by random scores.
	result := s.ok("facets", "city", "--index", pattern, "--sample", "6000")
	assert.True(s.t, result.Get("sampled").Bool())
	assert.InEpsilon(s.t, 4000, result.Get("facets.city.1.count").Num, 0.2)

	// This is what it asks where it can. It takes the total for the sample's size, and the counts for scaled.
	const share = 0.25
	over := cluster.Over{Sampled: true, CountMatches: true, Sampler: &cluster.RandomSampler{Probability: share}}
	cities := cluster.Top{Field: "city.keyword", Limit: 2}
	cities.Within = &cluster.Top{Field: "city.keyword", Limit: 1}
	buckets, sampled, err := s.Shop().AggregatorOf(pattern).Top(s.t.Context(), over, cities)
	require.NoError(s.t, err)
	require.Len(s.t, buckets, 2)
	assert.InEpsilon(s.t, 24_000*share, sampled, 0.1)
	assert.InEpsilon(s.t, 4000, buckets[1].Count, 0.2)
	assert.Equal(s.t, buckets[1].Count, buckets[1].Within[0].Count)
	assert.InDelta(s.t, sampled, float64(buckets[0].Count+buckets[1].Count)*share, 1)
}
