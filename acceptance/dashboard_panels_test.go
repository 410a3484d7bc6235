package acceptance_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/assert"
)

const pageOfCarts = `[{"id": "carts", "panels": [
	{"kind": "facet", "title": "By category", "field": "category", "where": ["type=cart"]},
	{"kind": "facet", "title": "By shop", "field": "shop"},
	{"kind": "ranking", "title": "Viewed", "report": "products"},
	{"kind": "ranking", "title": "Depth", "report": "pagination"},
	{"kind": "ranking", "title": "Favourites", "report": "favourites"},
	{"kind": "trend", "title": "Events"}
]}]`

// viewsAndCarts are views of 26 products late on 1 May in UTC, three carts, and one search on the day before.
func viewsAndCarts() string {
	const view = `{"type":"view","product_id":%q,"category":"cups","shop":"ann","timestamp":"2026-05-01T22:00:00Z"}`
	const cart = `{"type":"cart","product_id":"P%d","category":"pots","shop":"bob","timestamp":"2026-05-01T10:00:00Z"}`
	lines := []string{
		`{"query":"mug","hits":7,"page":2,"session_id":"s","timestamp":"2026-04-30T10:00:00Z"}`,
		fmt.Sprintf(view, "00017"),
		fmt.Sprintf(view, "Crème"+strings.Repeat("x", 120)),
		fmt.Sprintf(view, "=1+1"),
	}
	for i := range 23 {
		lines = append(lines, fmt.Sprintf(view, fmt.Sprint("P", i)))
	}
	for i := range 3 {
		lines = append(lines, fmt.Sprintf(cart, i))
	}
	return strings.Join(lines, "\n")
}

func TestPanelsFollowTheViewInABrowser(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	s.load(viewsAndCarts())
	d := dashboardOf(s.serve("--panels", s.file("panels.json", pageOfCarts)))
	d.show("token="+adminToken, "Click-through rate")

	d.onEachScreen("wrong figures", func(d dashboard) {
		d.checkLongListsAndTheirFiles()
		d.checkFiltersOnlyNarrow()
		d.checkFacetsAreApart()
		d.checkDatesAndZones()
		d.checkFailures()
	})
}

func (d dashboard) checkLongListsAndTheirFiles() {
	viewed := nthPanel(3)
	d.show("page=carts", "10 of 26")
	d.assertWhole()
	assert.True(d.t, d.says(nthPanel(5), "Nothing of this kind"))
	assert.False(d.t, d.has(nthPanel(4)+" td a"), "no filter selects the searches that ended on a page")

	const start = "\uFEFFProduct,Views,Share (%)\r\n" + `"=""00017""",1,3.85` + "\r\n'=1+1,1,3.85\r\nCrème"
	d.assertDownloadBegins(viewed, start)
	assert.True(d.t, d.browser.Holds(`saved.trim().split("\n").length === 27`))

	d.browser.Do(chromedp.Click(viewed + " .more a"))
	d.browser.AwaitPanels("26 of 26")
}

func (d dashboard) checkFiltersOnlyNarrow() {
	d.visit("page=carts&where=type=view", "ann")
	assert.True(d.t, d.says(nthPanel(1), "Nothing matches"))

	d.visit("page=carts", "over 3 events")
	const panelsTop = `document.querySelector("#panels").offsetTop`
	d.browser.Run(`window.topBefore = ` + panelsTop)
	d.browser.Do(chromedp.Click(`a[title="Filter everything by ann"]`))
	d.browser.AwaitPanels("over 26 events")
	assert.True(d.t, d.browser.Holds(`topBefore === `+panelsTop), "a filter does not move the panels")
	d.browser.Run(`document.querySelector('a[title="Filter everything by P0"]')
		.dispatchEvent(new MouseEvent("click", {detail: 2, cancelable: true}))`)
	assert.False(d.t, d.says("#filters", "P0"), "the second click of a double click")
	assert.True(d.t, d.browser.Holds(`document.querySelector("nav a").href.includes("where=shop")`))

	d.browser.Run(`document.querySelector('a[title="Filter everything by P1"]').focus();
		dispatchEvent(new Event("popstate"))`)
	d.browser.AwaitPanels("P1")
	assert.True(d.t, d.browser.Holds(`document.activeElement.textContent === "P1"`), "a refresh keeps the focus")
	d.browser.Do(chromedp.SendKeys("#filters a", "\r"))
	d.browser.AwaitPanels("over 3 events")
	assert.True(d.t, d.browser.Holds(`document.activeElement.id === "filters"`))
}

func (d dashboard) checkFacetsAreApart() {
	d.visit("page=explore&field=category/shop", "cups")
	assert.True(d.t, d.has(`.depth1 a[href*="category%3Dcups"][href*="shop%3Dann"]`))
	d.visit("page=explore&field=hits", "Counted exactly")
	assert.False(d.t, d.has("td a"), "hits cannot filter")

	d.visit("page=carts&field=shop&field.carts.1=type", "pots")
	assert.True(d.t, d.says(nthPanel(1)+" table", "pots"))
	assert.True(d.t, d.says(nthPanel(2)+" table", "view"))
}

func (d dashboard) checkDatesAndZones() {
	const firstOfMay = "first=2026-05-01&last=2026-05-01"
	d.visit("tz=UTC&"+firstOfMay, "over tenfold from 1")
	assert.True(d.t, d.says("#panels", "Compared with Apr 30, 2026"))
	d.visit("page=explore&tz=Asia/Tokyo&"+firstOfMay, "over 3 events")
	assert.True(d.t, d.says("#period", "Asia/Tokyo time"))

	d.browser.Run(`window.steps = history.length`)
	d.browser.Do(chromedp.SendKeys("#last", "122326\r"))
	assert.True(d.t, d.browser.Holds(`history.length === steps`), "the year 26 is not applied")
	assert.True(d.t, d.says("#period", "May 1, 2026"))
	d.browser.Run(`document.activeElement.blur()`)
	d.browser.Do(chromedp.SendKeys("#last", "05022026\r"))
	d.browser.AwaitPanels("over 29 events")
	assert.True(d.t, d.browser.Holds(`history.length === steps + 1 && location.search.includes("Tokyo")`))

	d.visit("first=2026-05-02&last=2026-05-01", "The last day is before the first")
}

func (d dashboard) checkFailures() {
	const answerWith = `window.fetch = async () => Response.json(%s, {status: %d})`
	d.visit("page=explore", "cups")
	d.browser.Run(fmt.Sprintf(answerWith, `{detail: "no_shard_available_action_exception"}`, 503))
	d.browser.Do(chromedp.Click("#panels header button"))
	d.browser.AwaitPanels("The download failed")
	d.visit("page=carts", "cannot be read just now")
	assert.False(d.t, d.browser.Holds(`document.body.innerText.includes("no_shard")`))

	const partialStatus = `{counts_incomplete: true, counts: {orders: 0, events: 0}, problems: ["no_shard"],
		stages: [], runs: [], imports: []}`
	d.browser.Run(fmt.Sprintf(answerWith, partialStatus, 200))
	d.visit("page=pipeline", "cannot be read just now")
	assert.False(d.t, d.says("#panels", "0 events"))

	d.browser.Run(`AbortSignal.timeout = () => AbortSignal.abort();
		window.fetch = async (_url, {signal}) => signal.throwIfAborted()`)
	d.visit("page=explore", "This took too long")
}
