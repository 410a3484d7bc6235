package acceptance_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/assert"

	"recs/internal/testkit"
)

const (
	viewerToken = "viewer-secret"
	listOfMug   = "page=recommendations&product=MUG"
)

const mugOrders = `order_id,product_id,name,customer_id
1,MUG,Mug,ann
1,TEA,Tea,ann
1,POST,Postage,ann
2,MUG,Mug,bob
2,TEA,Tea,bob
3,MUG,Mug,cy
3,POT,Pot,cy
`

var creditedEvents = linesOf(
	`{"type":"shown","session_id":"a","placement":"cart","items":[{"product_id":"TEA","source":"bought_together"}]}`,
	`{"type":"view","session_id":"a","placement":"cart","product_id":"TEA","timestamp":"2026-05-01T10:00:00Z"}`,
	`{"type":"purchase","session_id":"a","order_id":"9","currency":"EUR","timestamp":"2026-05-01T10:05:00Z",`+
		`"items":[{"product_id":"TEA","quantity":2,"price":4.5}]}`,
	`{"type":"shown","session_id":"b","placement":"cart","visitor":"b","holdout":true,"items":[]}`,
)

func picturedCatalogue(picture string) string {
	var file strings.Builder
	file.WriteString("id,name,category,image\nMUG,Mug,Kitchen,\nPOT,Pot,Kitchen,\n")
	file.WriteString("CREAM,Crème,Food,\nCUP,マグカップ,Kitchen,\n")
	fmt.Fprintf(&file, "TEA,Tea,Food,%s\n", picture)
	for i := range 25 {
		fmt.Fprintf(&file, "SKU-%05d,Notebook,Paper,\n", i)
	}
	return file.String()
}

func TestListsAndRulesInABrowser(t *testing.T) {
	t.Parallel()
	var referred atomic.Bool
	pictures := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Referer() != "" {
			referred.Store(true)
		}
		w.Header().Set("Content-Type", "image/svg+xml")
		fmt.Fprint(w, `<svg xmlns="http://www.w3.org/2000/svg" width="8" height="8"/>`)
	}))
	defer pictures.Close()
	s := newShop(t)
	s.ok("import", s.file("orders.csv", mugOrders), s.file("products.csv", picturedCatalogue(pictures.URL)),
		s.file("events.ndjson", creditedEvents), "--sync")
	s.env["RECS_VIEWER_TOKEN"] = viewerToken
	web := s.serve()
	d := dashboardOf(web)
	axe := testkit.LoadAxe(t)

	d.checkSigningInThroughAnOutage()
	d.onEachScreen("lists", dashboard.checkListsAndEarnings)
	d.onEachScreen("the finder", dashboard.checkFinder)
	d.onEachScreen("a rule from a list", func(d dashboard) { d.checkHidingAndUndoing(web, axe) })
	d.onEachScreen("the page of rules", func(d dashboard) { d.checkDatedPin(web) })
	assert.False(t, referred.Load(), "a picture's host learns nothing of the dashboard")

	d.show("token="+viewerToken, "")
	d.onEachScreen("a viewer", dashboard.checkViewer)
}

func (d dashboard) checkSigningInThroughAnOutage() {
	d.browser.Open(d.url + "/?" + listOfMug)
	d.browser.Run(`window.fetch = async () => new Response("Bad Gateway", { status: 502 })`)
	d.browser.Do(chromedp.SendKeys("#token", adminToken+"\n"))
	d.awaitText("#refusal", "could not be checked")
	d.browser.Do(chromedp.Reload(), chromedp.SendKeys("#token", adminToken+" \n"))
	d.browser.AwaitPanels("Bought together")
}

func (d dashboard) checkListsAndEarnings() {
	d.show(listOfMug+"&range=all", "Bought together")
	assert.True(d.t, d.says(".earnings .figures", "€9.00"))
	assert.True(d.t, d.says("#panels", "Too early to tell"))
	assert.True(d.t, d.says(".holdout", "none of these visitors has bought"))
	d.assertWhole()
	d.assertDownloadBegins(nthPanel(1),
		"\uFEFFPlacement,Revenue (EUR),Purchases,Carts,Clicks,Lists shown\r\ncart,9,1,0,1,1\r\n")
	assert.True(d.t, d.says(".method", "plain counts"))
	assert.True(d.t, d.says(".method", "POST"))
	d.awaitText(".entries li", "2 ")
	d.browser.Run(`document.querySelector(".entries").scrollIntoView()`)
	d.browser.Await(`document.querySelector(".entries img").naturalWidth === 8`)

	d.press(`[aria-label="Add Tea TEA to the cart"]`)
	d.awaitText(".list .cart", "Tea")
	assert.False(d.t, d.says(".entries", "TEA"))

	d.press(`a[href*="list=customer"]`)
	d.browser.Do(chromedp.SendKeys("#list-customer", "ann\n"))
	d.awaitText(".entries", "Pot")
	d.press(`a[href*="list=best-sellers"]`)
	d.awaitText(".entries li", "Mug")

	d.visit("page=sales&range=all", "Postage Charge")
}

func (d dashboard) checkFinder() {
	d.show(listOfMug+"&find="+strings.Repeat("x", 300), "No product has that name or id")
	for text, want := range map[string]string{"creme": "Crème", "00017": "Notebook SKU-00017", "カップ": "マグカップ"} {
		d.fillIn("#find", text)
		d.awaitText(".finder ul", want)
	}
	d.fillIn("#find", "book")
	d.awaitText(".finder", "12 of 25 matches")
	d.press(".finder > button")
	d.awaitText(".finder", "SKU-00024")
}

func (d dashboard) checkHidingAndUndoing(web *service, axe testkit.Axe) {
	d.show(listOfMug, "Bought together")
	d.press(`[aria-label="Hide Tea TEA"]`)
	d.awaitText(".preview ul", "Tea")
	assert.False(d.t, d.says(".preview ol", "TEA"))
	assert.Empty(d.t, web.admin("/v1/rules").Get("rules").Array(), "a preview stores nothing")
	assert.Empty(d.t, d.browser.Violations(axe))

	d.press("#rule-save")
	d.awaitText(".entries li", "Pot POT")
	assert.Equal(d.t, "hide", web.admin("/v1/rules").Get("rules.0.kind").Str)
	d.press("#change button")
	d.awaitText(".entries li", "Tea TEA")
	assert.Empty(d.t, web.admin("/v1/rules").Get("rules").Array())
}

func (d dashboard) checkDatedPin(web *service) {
	d.show("page=rules", "No rules")
	d.press("#add-rule")
	d.fillIn("#rule-product", "creme")
	d.press("dialog .finder li button")
	d.fillIn("#rule-first", "2100-12-01")
	d.fillIn("#rule-last", "2100-11-01")
	d.awaitText(".preview", "The last day is before the first")
	d.fillIn("#rule-last", "2100-12-24")
	d.awaitText(".preview li", "Crème")
	d.press("#rule-save")
	d.awaitText("#rules", "Begins later From Dec 1, 2100 to the end of Dec 24, 2100")

	d.press("#rules button")
	d.browser.AwaitPanels("No rules")
	d.press("#history button")
	d.awaitText("#rules", "Pin Crème CREAM in every list")
	assert.Len(d.t, web.admin("/v1/rules").Get("rules").Array(), 1)
	d.press("#change button")
	d.browser.AwaitPanels("No rules")
}

func (d dashboard) checkViewer() {
	d.show(listOfMug, "Bought together")
	assert.False(d.t, d.has(`.failed, .actions, a[href*="list=customer"]`))
	d.show("page=rules", "History")
	assert.False(d.t, d.has("#add-rule, .actions"))
	d.show("page=search", "")
	assert.False(d.t, d.has(".failed"))
	assert.False(d.t, d.says("#panels", "Customers who search most"))
}
