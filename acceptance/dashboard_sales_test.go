package acceptance_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/assert"
)

func TestTheSalesAndSearchPages(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	s.load("sku,name,category,parent\nTEE,Tee,wear,\nTEE-S,,,TEE\nMUG,Mug,home,\n")
	d := dashboardOf(s.serve())
	d.show("page=sales&token="+adminToken, "No sales yet")

	s.load(linesOf(
		"order,sku,qty,price,currency,date",
		"1,MUG,2,5,EUR,2011-02-10T10:00:00Z",
		"2,TEE-S,3,10,EUR,2011-03-02T10:00:00Z",
		"3,MUG,4,5,EUR,2011-03-03T10:00:00Z",
		"4,MUG,-1,5,EUR,2011-03-05T10:00:00Z",
		"5,MUG,1,700,JPY,2011-03-05T10:00:00Z",
		"6,MUG,2,,,2011-03-05T10:00:00Z",
	))
	d.checkShopWithoutEvents()
	d.onEachScreen("sales of long ago, with no events", dashboard.checkSales)
	d.onEachScreen("currencies", dashboard.checkCurrencies)
	d.onEachScreen("a filter that orders lack", dashboard.checkUnfitFilter)

	s.load(misspeltSearches())
	d.onEachScreen("a query to fix", dashboard.checkQueryToFix)
}

// misspeltSearches has three shoppers find nothing for "mugg", then search for "mug" and click one.
func misspeltSearches() string {
	const visit = `{"session_id":"S","query":"mugg","hits":0,"timestamp":"2011-03-02T10:00:00Z"}
{"session_id":"S","query":"mug","hits":4,"timestamp":"2011-03-02T10:01:00Z"}
{"session_id":"S","query":"mug","product_id":"MUG","position":1,"timestamp":"2011-03-02T10:02:00Z"}
`
	var events strings.Builder
	for shopper := range 3 {
		events.WriteString(strings.ReplaceAll(visit, `"S"`, fmt.Sprintf(`"s%d"`, shopper)))
	}
	return events.String()
}

func (d dashboard) checkShopWithoutEvents() {
	d.show("", "Revenue€55.00")
	d.show("page=overview", "Nothing yet")
	assert.True(d.t, d.has("#notice[hidden]"))
	assert.False(d.t, d.browser.Holds(`document.body.innerText.includes("Click a name")`))
	d.show("page=pipeline", "Newest orderMar 5, 2011")
}

func (d dashboard) checkSales() {
	d.show("page=sales", "Revenue€55.00Orders3Order value€18.33Return rate11.1%")
	assert.True(d.t, d.says(".sales-charts", "Order value€18.33"), "order values are not added up")
	assert.True(d.t, d.says("#panels", "Tee€30.001Mug€25.002"))
	assert.True(d.t, d.says("#panels", "wear€30.001home€25.002"))
	assert.True(d.t, d.says("#panels", "Mug1116.7%"), "one return of one unit in six")
	d.assertWhole()

	// The orders name only the variant.
	d.browser.Do(chromedp.Click(`a[title="Filter everything by Tee"]`))
	d.awaitText(".figures", "Revenue€30.00Orders1")

	d.show("page=sales&first=2011-03-01&last=2011-03-31", "€45.00▲ 350.0% from €10.00")
	d.show("page=sales&range=7d", "No sales in these dates")
	d.show("page=sales&first=2999-01-01&last=2999-01-31", "No sales in these dates")
}

func (d dashboard) checkCurrencies() {
	d.show("page=sales", "nothing is converted")
	d.browser.Do(chromedp.Click(`.currencies a[href$="currency=JPY"]`))
	d.awaitText(".figures", "Revenue¥700Orders1")
	assert.False(d.t, d.says("#panels", "€"))

	d.browser.Do(chromedp.Click(`.currencies a[href$="currency="]`))
	d.awaitText(".figures", "the orders have no prices")
	assert.True(d.t, d.says("#panels", "ProductUnitsOrdersMug21"))
	d.assertWhole()
}

func (d dashboard) checkUnfitFilter() {
	d.show("page=sales&where=query=mug&where=category=home", "Sales cannot be filtered by query")
	assert.False(d.t, d.has(".figures, .failed"))
	d.browser.Do(chromedp.Click(".panel:first-child .no-sales a"))
	d.awaitText(".figures", "Revenue€25.00Orders2")
}

func (d dashboard) checkQueryToFix() {
	d.show("page=search", "Nothing found")
	assert.True(d.t, d.says(".panel:first-child tbody", "muggNothing found32mug 3 of 3Clicked next: Mug"))

	d.browser.Do(chromedp.Click(".fixes .query a"))
	d.awaitText(".lookup .figures", "Searches3Found nothing3")
	assert.True(d.t, d.has(".lookup canvas"))
	assert.True(d.t, d.says(".lookup .legend", "Zero results3"))
	assert.True(d.t, d.says(".next-steps", "Searched nextQuerySearchesmug3"))
	d.assertWhole()

	d.browser.Run(`document.querySelector("#lookup").value = ""`)
	d.browser.Do(chromedp.SendKeys("#lookup", " MUG\n"))
	d.awaitText(".next-steps", "Products clickedProductSearchesMug3")
	assert.True(d.t, d.says(".fixes", "Does well"))

	d.browser.Do(chromedp.SendKeys("#lookup", "s\n"))
	d.browser.AwaitPanels("No search for")
	d.assertWhole()
}
