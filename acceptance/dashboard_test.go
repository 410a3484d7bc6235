package acceptance_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/assert"

	"recs/internal/testkit"
)

// markup would set window.hacked if a page took it for HTML.
const markup = `<img src=x onerror="window.hacked=1">`

const pageOfOwnPanels = `[{
	"id": "own",
	"title": "Carts",
	"panels": [{"kind": "ranking", "title": "Families", "report": "families"}]
}]`

func TestDashboardInABrowser(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	categoriesFile := s.generate("categories.csv", sampleShop.WriteCategories)
	s.ok("import", s.generateOrders(500), s.generateProducts(), categoriesFile, s.generateEvents(5000))
	s.load(fmt.Sprintf(`{"id":"SKU-00002","name":%q,"category":"11"}`, markup))
	const search = `{"query":%q,"hits":0,"product_id":"SKU-00002","session_id":"x","timestamp":%d}`
	s.load(fmt.Sprintf(search, markup, fixedSampleShop().End.Unix()), "--sync")
	d := dashboardOf(s.serve("--panels", s.file("panels.json", pageOfOwnPanels)))
	categories := s.report("categories").Get("rows")
	top := shownCategory{key: categories.Get("0.key").Str, name: categories.Get("0.name").Str}

	d.checkSigningIn()
	d.onEachScreen("every page", func(d dashboard) { d.checkEveryPage(top) })
	d.onEachScreen("accessibility", dashboard.checkAccessibility)
	d.checkFilteringByAClick(top, categories.Get("1.name").Str)
	d.checkMarkupStaysText()
	d.show("first=2026-05-01&last=2026-05-20", "% from")
	d.show("where=query=nothing+like+it", "Clear the filters")
	d.checkSigningOutAndInByLink()
}

type shownCategory struct {
	key, name string
}

func (d dashboard) checkSigningIn() {
	d.browser.Open(d.url + "/?page=search")
	d.browser.Do(chromedp.SendKeys("#token", "wrong\n"))
	d.browser.Await(`document.querySelector("#refusal").textContent.includes("not the admin token")`)
	d.browser.Do(chromedp.Reload(), chromedp.SendKeys("#token", adminToken+"\n"))
	d.browser.AwaitPanels("Searches that found nothing")
}

func (d dashboard) checkEveryPage(top shownCategory) {
	const loadsOnlyItsOwn = `performance.getEntriesByType("resource").every((r) => r.name.startsWith(location.origin))`
	textByPage := map[string]string{
		"overview":        "Click-through rate",
		"search":          "air fryer",
		"catalogue":       top.name,
		"recommendations": "Bought together",
		"explore":         "Counted exactly",
		"pipeline":        "Up to date",
		"own":             "Kitchen",
	}
	for page, text := range textByPage {
		d.show("page="+page, text)
		assert.False(d.t, d.has(".failed, .empty"), page)
		assert.True(d.t, d.browser.Holds(loadsOnlyItsOwn), page)
	}
}

// checkAccessibility draws each page light and dark, since the colours' contrast differs.
func (d dashboard) checkAccessibility() {
	axe := testkit.LoadAxe(d.t)
	pages := []string{
		"overview", "sales", "search", "catalogue", "recommendations&product=SKU-00001", "rules", "explore", "pipeline",
	}
	for _, page := range pages {
		d.show("page="+page, "")
		for _, scheme := range []string{"dark", "light"} {
			d.browser.Prefer(scheme)
			d.browser.AwaitPanels("")
			assert.Empty(d.t, d.browser.Violations(axe), "%s, %s", page, scheme)
		}
		d.assertWhole()
	}
	d.browser.Run(`document.querySelector("#panels").append(document.createElement("button"))`)
	assert.NotEmpty(d.t, d.browser.Violations(axe), "a button without a name must be found")
}

func (d dashboard) checkFilteringByAClick(clicked shownCategory, otherName string) {
	d.show("page=catalogue", clicked.name)
	d.browser.Do(chromedp.Click(`td a[title="Filter everything by ` + clicked.name + `"]`))
	d.browser.Await(`new URLSearchParams(location.search).get("where") === "category=` + clicked.key + `"`)
	d.browser.AwaitPanels(clicked.name)
	assert.False(d.t, d.says("#panels", otherName))

	d.browser.Do(chromedp.Reload())
	d.browser.AwaitPanels(clicked.name)
	assert.True(d.t, d.says("#filters", clicked.name))
}

func (d dashboard) checkMarkupStaysText() {
	queries := []string{
		"page=search&where=session=x",
		"page=catalogue&where=session=x",
		"page=recommendations&product=SKU-00002",
		"page=explore&field=query&where=session=x",
	}
	for _, query := range queries {
		d.show(query, markup)
		assert.False(d.t, d.browser.Holds(`"hacked" in window`), query)
		assert.False(d.t, d.has("main img"), query)
	}
}

func (d dashboard) checkSigningOutAndInByLink() {
	d.browser.Do(chromedp.Click("#signout"), chromedp.WaitVisible("#token"))
	d.show("token="+adminToken, "Click-through rate")
	assert.True(d.t, d.browser.Holds(`location.search === ""`), "the token leaves the address bar")
}

func TestTheDashboardShowsASteadyWeekAsSteady(t *testing.T) {
	t.Parallel()
	s, monday := steadyShop(t)
	const panels = `[{"id":"overview","panels":[{"kind":"ranking","title":"Days","report":"trend"}]}]`
	d := dashboardOf(s.serve("--panels", s.file("panels.json", panels)))
	sunday := monday.AddDate(0, 0, 6)

	d.show("token="+adminToken, "Compared with")
	d.show("first="+monday.Format(time.DateOnly)+"&last="+sunday.Format(time.DateOnly), "Compared with")
	assert.False(t, d.browser.Holds(`/[▲▼]/.test(document.querySelector(".figures").textContent)`))
	assert.False(t, d.has(".failed"))
}
