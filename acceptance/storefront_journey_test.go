package acceptance_test

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"recs/internal/testkit"
)

// journeyPage loads during the outage too, since the browser has the script in its cache.
const journeyPage = `<!doctype html><div id="list"></div>
<script src="%s/recs.js" data-key="k" data-customer="7"></script>
<script>
  const queued = () => Object.keys(localStorage).filter((key) => key.includes(" event ")).length;
  const product = new URLSearchParams(location.search).get("product");
  if (product) {
    recs.track("view", {product_id: product});
  }
  if (product === "A") {
    recs.render(list, {product, placement: "product-page", limit: 1, link: (entry) => "?product=" + entry.id});
  }
</script>`

func TestAJourneyThroughTabsAndAnOutageCountsOnce(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	s.load(baskets(1, "A B"), "--sync")
	s.dataDir()
	web := s.serve("--storefront-key", "k")
	site := httptest.NewServer(http.FileServer(http.Dir(s.dir)))
	defer site.Close()
	s.file("index.html", fmt.Sprintf(journeyPage, web.url))

	results := testkit.NewBrowser(t)
	results.Open(site.URL)
	results.Run(`for (const query of ["m", "mu", "mug"]) recs.track("search", {query, hits: 3});
		recs.track("view", {product_id: "A", query: "mug", position: 1})`)
	tab := results.NewTab(t)
	tab.Open(site.URL + "/?product=A")
	tab.Await(`!!list.querySelector("a") && queued() === 0`)
	web.drainAndStop()

	tab.Run(`list.querySelector("a").click()`)
	tab.Await(`product === "B"`)
	tab.Run(`recs.track("cart", {product_id: "B"});
		recs.track("purchase", {order_id: "9", currency: "EUR", items: [{product_id: "B", quantity: 2, price: 4.5}]})`)
	tab.Open(site.URL + "/?thanks")
	assert.True(t, tab.Holds(`queued() >= 3`))

	web = s.serve("--storefront-key", "k", "--listen", strings.TrimPrefix(web.url, "http://"))
	tab.Await(`queued() === 0`)
	web.drainAndStop()

	assert.Equal(t, "view:2 cart:1 purchase:1 search:1",
		spelt(s.ok("facets", "type").Get("facets.type"), "key", "count"))
	assert.Equal(t, "mug:1:1", spelt(s.report("searches").Get("rows"), "key", "count", "clicks"))
	assert.Equal(t, "A:1 B:1", s.rows("products"))
	const earned = `{"key": "product-page", "count": 1, "clicks": 1, "carts": 1, "purchases": 1, "revenue": {"EUR": 9}}`
	assertFields(t, earned, s.report("recommendations").Get("rows.0"))
	assertFields(t, `{"visits": 1, "searches": 1, "conversion_rate": 1}`, s.report("overview"))
}

func TestAClickOnTheSampleStorefrontIsReported(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	ledger := s.generate("orders.csv", func(out io.Writer) { sampleShop.WriteLedger(out, 100, 0) })
	s.ok("import", ledger, s.generateProducts(), "--sync")
	s.dataDir()
	web := s.serve()
	api, err := url.Parse(web.url)
	require.NoError(t, err)
	demo := http.NewServeMux()
	demo.Handle("/", httputil.NewSingleHostReverseProxy(api))
	demo.Handle("/shop/", sampleShop.Storefront())
	site := httptest.NewServer(demo)
	defer site.Close()

	browser := testkit.NewBrowser(t)
	browser.Open(site.URL + "/shop/")
	browser.Await(`!!document.querySelector("#list a")`)
	browser.Run(`document.querySelector("#list a").click()`)
	for _, label := range []string{"Add to cart", "Buy"} {
		browser.Await(fmt.Sprintf(`action.textContent === %q`, label))
		browser.Run(`action.click()`)
	}
	browser.Await(`!Object.keys(localStorage).some((key) => key.includes(" event "))`)
	web.drainAndStop()

	home := s.report("recommendations").Get(`rows.#(key=="sample-home")`)
	assertFields(t, `{"clicks": 1, "carts": 1, "purchases": 1}`, home)
	assertFields(t, `{"visits": 1, "conversion_rate": 1}`, s.report("overview"))
}
