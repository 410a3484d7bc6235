package acceptance_test

import (
	"fmt"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/assert"

	"recs/internal/testkit"
)

// screen is the size of a browser's window.
type screen struct {
	name          string
	width, height int64
}

var screens = []screen{
	{name: "desktop", width: 1280, height: 900},
	{name: "phone", width: 375, height: 740},
}

// dashboard is a browser on a service's pages.
type dashboard struct {
	t       *testing.T
	browser *testkit.Browser
	url     string
}

func dashboardOf(web *service) dashboard {
	return dashboard{t: web.t, browser: testkit.NewBrowser(web.t), url: web.url}
}

// onEachScreen runs a scenario in a new tab of each size. A page must have been opened first, as by signing in.
func (d dashboard) onEachScreen(name string, scenario func(dashboard)) {
	d.t.Helper()
	for _, size := range screens {
		d.t.Run(name+" on a "+size.name, func(t *testing.T) {
			tab := dashboard{t: t, browser: d.browser.NewTab(t), url: d.url}
			tab.browser.Do(chromedp.EmulateViewport(size.width, size.height))
			scenario(tab)
		})
	}
}

// show opens the page with a query string, and waits until its panels hold a text.
func (d dashboard) show(query, text string) {
	d.t.Helper()
	d.browser.Open(d.url + "/?" + query)
	d.browser.AwaitPanels(text)
}

func (d dashboard) has(selector string) bool {
	d.t.Helper()
	return d.browser.Holds(fmt.Sprintf(`document.querySelector(%q) !== null`, selector))
}

func (d dashboard) says(selector, text string) bool {
	d.t.Helper()
	return d.browser.Holds(fmt.Sprintf(`document.querySelector(%q).textContent.includes(%q)`, selector, text))
}

// visit goes to another view without loading the scripts again.
func (d dashboard) visit(query, text string) {
	d.t.Helper()
	d.browser.Run(fmt.Sprintf(`history.pushState(null, "", %q); dispatchEvent(new Event("popstate"))`, "?"+query))
	d.browser.AwaitPanels(text)
}

// press clicks an element once it is there, wherever the page has scrolled to.
func (d dashboard) press(selector string) {
	d.t.Helper()
	d.browser.Await(fmt.Sprintf(`!document.querySelector("[aria-busy]") && !!document.querySelector(%q)`, selector))
	d.browser.Run(fmt.Sprintf(`document.querySelector(%q).click()`, selector))
}

func (d dashboard) fillIn(selector, value string) {
	d.t.Helper()
	d.browser.Run(fmt.Sprintf(`const field = document.querySelector(%q);
		field.value = %q;
		field.dispatchEvent(new Event("input"));
		field.dispatchEvent(new Event("change"));`, selector, value))
}

// awaitText waits until an element holds a text, and no panel is loading.
func (d dashboard) awaitText(selector, text string) {
	d.t.Helper()
	const holds = `!document.querySelector("[aria-busy]") && !!document.querySelector(%q)?.textContent.includes(%q)`
	d.browser.Await(fmt.Sprintf(holds, selector, text))
}

func (d dashboard) assertWhole() {
	d.t.Helper()
	assert.False(d.t, d.has(".failed"))
	const fits = `[...document.querySelectorAll("html, .scroll")].every((area) => area.scrollWidth <= area.clientWidth)`
	assert.True(d.t, d.browser.Holds(fits), "the page and its tables fit the screen")
}

// nthPanel counts from 1.
func nthPanel(n int) string {
	return fmt.Sprintf("#panels > :nth-child(%d)", n)
}

// assertDownloadBegins leaves the text of a panel's CSV in window.saved.
func (d dashboard) assertDownloadBegins(panel, start string) {
	d.t.Helper()
	d.browser.Run(`HTMLAnchorElement.prototype.click = () => {};
		URL.createObjectURL = (file) => {
			const decoder = new TextDecoder("utf-8", {ignoreBOM: true});
			file.arrayBuffer().then((bytes) => window.saved = decoder.decode(bytes));
			return "";
		}`)
	d.press(panel + " header button")
	d.browser.Await(`"saved" in window`)
	d.browser.Run(`delete HTMLAnchorElement.prototype.click`)
	assert.True(d.t, d.browser.Holds(fmt.Sprintf(`saved.startsWith(%q)`, start)))
}
