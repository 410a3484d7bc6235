package acceptance_test

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"recs/internal/testkit"
)

const markup = `<img src=x onerror="window.hacked=1">`

func TestDashboardInABrowser(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	fixed := sampleShop
	fixed.End = time.Date(2026, 6, 1, 0, 0, 0, 0, time.UTC)
	s.ok("import", s.generateOrders(500), s.generate("p.csv", sampleShop.WriteProducts), s.generate("c.csv", sampleShop.WriteCategories),
		s.generate("e.jsonl", func(out io.Writer) { fixed.WriteEvents(out, 5000) }))
	s.load(fmt.Sprintf(`{"id":"SKU-00002","name":%q,"category":"11"}`, markup))
	s.load(fmt.Sprintf(`{"query":%q,"hits":0,"product_id":"SKU-00002","session_id":"x","timestamp":%d}`, markup, fixed.End.Unix()), "--sync")
	web := s.serve("--panels", s.file("panels.json", `[{"id":"own","title":"Carts","panels":[{"kind":"ranking","title":"Families","report":"families"}]}]`))
	b, categories := testkit.NewBrowser(t), s.ok("report", "categories").Get("rows")
	top, second := categories.Get("0.name").Str, categories.Get("1.name").Str

	b.Open(web.url + "/?page=search")
	b.Do(chromedp.SendKeys("#token", "wrong\n"))
	b.Await(`document.querySelector("#refusal").textContent.includes("not the admin token")`)
	b.Do(chromedp.Reload(), chromedp.SendKeys("#token", adminToken+"\n"))
	b.AwaitPanels("Searches that found nothing")

	for page, text := range map[string]string{
		"overview": "Click-through rate", "search": "air fryer", "catalogue": top, "recommendations": "Bought together",
		"explore": "Counted exactly", "pipeline": "Up to date", "own": "Kitchen",
	} {
		b.Open(web.url + "/?page=" + page)
		b.AwaitPanels(text)
		assert.False(t, b.Holds(`document.querySelector(".failed, .empty") !== null`), page)
		assert.True(t, b.Holds(`performance.getEntriesByType("resource").every((r) => r.name.startsWith(location.origin))`))
	}

	b.Open(web.url + "/?page=catalogue")
	b.AwaitPanels(top)
	b.Do(chromedp.Click(`td a[title="Filter everything by ` + top + `"]`))
	b.Await(`new URLSearchParams(location.search).get("where") === "category=` + categories.Get("0.key").Str + `"`)
	b.AwaitPanels(top)
	assert.False(t, b.Holds(`document.querySelector("#panels").textContent.includes("`+second+`")`))
	b.Do(chromedp.Reload())
	b.AwaitPanels(top)
	assert.True(t, b.Holds(`document.querySelector("#filters").textContent.includes("`+top+`")`))

	for _, query := range []string{"page=search&where=session=x", "page=catalogue&where=session=x", "page=recommendations&product=SKU-00002", "page=explore&field=query&where=session=x"} {
		b.Open(web.url + "/?" + query)
		b.AwaitPanels(markup)
		assert.False(t, b.Holds(`"hacked" in window || document.querySelector("main img") !== null`), query)
	}

	b.Open(web.url + "/?first=2026-05-01&last=2026-05-20")
	b.AwaitPanels("% from")
	b.Open(web.url + "/?where=query=nothing+like+it")
	b.AwaitPanels("Clear the filters")
	b.Do(chromedp.Click("#signout"), chromedp.WaitVisible("#token"))
	b.Open(web.url + "/?token=" + adminToken)
	b.AwaitPanels("Click-through rate")
	assert.True(t, b.Holds(`location.search === ""`), "the token leaves the address bar")
}

func TestStorefrontScriptSendsEventsAndFetchesAList(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	s.load(baskets(1, "A B"), "--sync")
	storefront := httptest.NewServer(http.FileServer(http.Dir(s.dir)))
	defer storefront.Close()
	web := s.serve("--storefront-key", "k", "--origins", storefront.URL)
	require.NoError(t, os.WriteFile(filepath.Join(s.dir, "index.html"), fmt.Appendf(nil, `<script src="%s/recs.js" data-key="k" data-customer="7"></script>
<script>recs.track("view", {product_id: "A"}); recs.recommend("A", {limit: 1}).then((list) => document.title = list[0].id)</script>`, web.url), 0o600))
	b := testkit.NewBrowser(t)
	b.Open(storefront.URL)
	b.Await(`document.title === "B"`)
	b.Await(`recs.track("view", {product_id: "B"}), location.href = "recs.yaml/gone", true`)
	eventually(t, "the beacon arrives too", func() bool { return s.ok("recently-viewed", "7").Get("products.#").Int() == 2 })
}
