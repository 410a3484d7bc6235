package acceptance_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"recs/internal/server"
	"recs/internal/testkit"
)

const signingSecret = "backend"

// signedFor is the query string that a customer's own page sends.
func signedFor(customer string) string {
	expires := time.Now().Add(time.Hour).Unix()
	return fmt.Sprintf("?expires=%d&signature=%s", expires, server.Sign(signingSecret, customer, expires))
}

const productPage = `<script src="%s/recs.js" data-key="k" data-customer="7"></script>
<script>
  recs.track("view", {product_id: "A"});
  recs.recommend("A", {limit: 1}).then((list) => document.title = list[0].id);
</script>`

func TestStorefrontScriptSendsEventsAndFetchesAList(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	s.load(baskets(1, "A B"), "--sync")
	site := httptest.NewServer(http.FileServer(http.Dir(s.dir)))
	defer site.Close()
	web := s.serve("--storefront-key", "k")
	s.file("index.html", fmt.Sprintf(productPage, web.url))

	browser := testkit.NewBrowser(t)
	browser.Open(site.URL)
	browser.Await(`document.title === "B"`)
	const viewAndLeave = `recs.track("view", {product_id: "B"}), location.href = "recs.yaml/gone", true`
	browser.Await(viewAndLeave)
	eventually(t, "the beacon arrives too", func() bool {
		return s.ok("recently-viewed", "7").Get("products.#").Int() == 2
	})
}

func TestPublicTimesAreBelievedOnlyNearTheirReceipt(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	s.dataDir()
	s.env["RECS_INGEST_KEY"] = "ingest"
	web := s.serve("--storefront-key", "shop")

	first := time.Date(2004, time.January, 5, 0, 0, 0, 0, time.UTC)
	var oneAMonth strings.Builder
	for month := range 260 {
		fmt.Fprintf(&oneAMonth, `{"type":"cart","timestamp":%d}`+"\n", first.AddDate(0, month, 0).Unix())
	}
	reply := web.call("POST", "/v1/events?key=shop", oneAMonth.String())
	assert.EqualValues(t, 260, reply.Get("redated").Int())
	assert.Contains(t, reply.Get("note").Str, "ingest key")

	const backdated = `{"query":"history","timestamp":"2021-05-05"}`
	assert.False(t, web.post(backdated, "Authorization", "Bearer ingest").Get("redated").Exists())
	for _, path := range []string{"/v1/status", "/v1/recommendations?product=A"} {
		assert.Equal(t, http.StatusUnauthorized, web.call("GET", path, "", "Authorization", "Bearer ingest").status)
	}
	web.drainAndStop()

	partitions, err := s.Shop().Events.Partitions(t.Context())
	require.NoError(t, err)
	assert.Equal(t, []string{"2021.05", "undated"}, partitions)
	assert.EqualValues(t, 260, s.report("overview", "--since", "1h").Get("events").Int())
}

func TestAPublicEventReplacesNoOther(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	s.load(`{"id":"e1","type":"purchase"}`)
	s.dataDir()
	web := s.serve()
	web.post(linesOf(`{"id":"e1","type":"other"}`, `{"id":"e2","type":"cart"}`))
	web.drain()
	web.post(`{"id":"e2","type":"other"}`)
	web.drainAndStop()
	s.ok("replay")
	assert.Equal(t, "cart:1 purchase:1", spelt(s.ok("facets", "type").Get("facets.type"), "key", "count"))
}

func TestOnlyACustomersOwnSignedEventsEnterTheirHistory(t *testing.T) {
	t.Parallel()
	const planted = `{"customer_id":42,"type":"favourite","product_id":"PLANTED","query":"planted"}`
	s := newShop(t)
	s.dataDir()
	web := s.serve("--signing-secret", signingSecret)
	send := func(signer, event string) response {
		return web.call("POST", "/v1/events"+signedFor(signer), event)
	}
	send("42", `{"customer_id":42,"type":"view","product_id":"OWN"}`)
	send("42", `{"customer_id":42,"query":"private matter","query_id":"q1"}`)
	assert.EqualValues(t, 1, web.post(planted).Get("unsigned").Int())
	assert.EqualValues(t, 1, send("7", planted).Get("unsigned").Int())
	send("7", `{"customer_id":7,"query_id":"q1","type":"view","product_id":"X"}`)
	send("7", `{"customer_id":7,"query":"own matter"}`)
	web.drainAndStop()

	web = s.serve("--signing-secret", signingSecret)
	history := func(customer, route string) response {
		return web.get("/v1/customers/" + customer + "/" + route + signedFor(customer))
	}
	viewed := history("42", "recently-viewed")
	assert.Equal(t, "OWN", spelt(viewed.Get("products"), "id"))
	assert.Empty(t, viewed.Get("favourites").Array())
	assert.Equal(t, "private matter", spelt(history("42", "searches").Get("rows"), "key"))
	assert.Equal(t, "own matter", spelt(history("7", "searches").Get("rows"), "key"))
}

func TestCrawlersAreArchivedAndNotCounted(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	s.dataDir()
	web := s.serve()
	web.post(view("1", "", "CRAWLED"), "User-Agent", "Mozilla/5.0 (compatible; Googlebot/2.1)")
	web.post(view("2", "", "SEEN"), "User-Agent", "Mozilla/5.0 (Linux; Android 11; CUBOT X30) Chrome/120")
	web.drainAndStop()
	assert.Len(t, s.archived(), 2)
	assert.Equal(t, "SEEN:1", s.rows("products"))
}

// searchesWithLongFilters is 100 searches of one session, each with 50 filters that no other has.
func searchesWithLongFilters(batch int) string {
	padding := strings.Repeat("x", 500)
	var body strings.Builder
	for search := range 100 {
		var filters []string
		for filter := range 50 {
			filters = append(filters, fmt.Sprintf(`"f%d-%d-%d=%s"`, batch, search, filter, padding))
		}
		fmt.Fprintf(&body, `{"session_id":"s","query":"mug","filters":[%s]}`+"\n", strings.Join(filters, ","))
	}
	return body.String()
}

func TestOneVisitorCannotGrowASummaryWithoutBound(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	s.dataDir()
	web := s.serve()
	for batch := range 45 {
		web.post(searchesWithLongFilters(batch))
	}
	web.drainAndStop()

	s.load(`{"query":"tea","customer_id":"c"}`)
	s.ok("forget", "c")
	assert.Equal(t, "mug:1", s.rows("searches"))
	for _, visit := range s.documents(s.Visits()) {
		assert.EqualValues(t, 4500, visit.Get("events").Int())
		assert.Less(t, len(visit.Raw), 64<<10)
	}
}

func TestPublicRateIsLimitedForEachClientAndNotForTheShop(t *testing.T) {
	t.Parallel()
	s := offlineShop(t)
	s.dataDir()
	web := s.serve("--visitor-rate", "1")
	// One batch is within a burst, and two are not.
	sendBatch := func(session string, headers ...string) int {
		event := fmt.Sprintf(`{"type":"cart","session_id":%q}`+"\n", session)
		return web.offer(strings.Repeat(event, 6000), headers...).status
	}

	// Behind a proxy that names nobody, visitors are told apart by their sessions.
	assert.Equal(t, http.StatusOK, sendBatch("a"))
	assert.Equal(t, http.StatusTooManyRequests, sendBatch("a"))
	assert.Equal(t, http.StatusOK, sendBatch("b"))
	assert.Equal(t, http.StatusOK, sendBatch("a", "Authorization", "Bearer "+adminToken))

	// New sessions do not help a client whom the proxy names.
	assert.Equal(t, http.StatusOK, sendBatch("c", "X-Forwarded-For", "203.0.113.5"))
	assert.Equal(t, http.StatusTooManyRequests, sendBatch("d", "X-Forwarded-For", "198.51.100.1, 203.0.113.5"))
	assert.Equal(t, http.StatusOK, sendBatch("d", "X-Forwarded-For", "203.0.113.6"))
}
