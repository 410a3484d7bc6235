package dashboard_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"recs/internal/testkit"
)

func TestScript(t *testing.T) {
	if testing.Short() {
		t.Skip("it needs a browser")
	}
	browser := testkit.NewBrowser(t)
	browser.Open("about:blank")
	for name, scenario := range map[string]func(*testing.T, *site){
		"draws cards as text":                  drawsCardsAsText,
		"fills templates":                      fillsTemplates,
		"shows every list at the same point":   showsEveryListAtTheSamePoint,
		"serves pages that draw lists":         servesPagesThatDrawLists,
		"counts a click and its view once":     countsAClickAndItsViewOnce,
		"ends a visit after 30 idle minutes":   endsAVisitAfterThirtyIdleMinutes,
		"keeps events through an outage":       keepsEventsThroughAnOutage,
		"bounds what it keeps":                 boundsWhatItKeeps,
		"sends all that was tracked on a page": sendsAllThatWasTrackedOnAPage,
		"counts the query that was settled on": countsTheQueryThatWasSettledOn,
		"takes careless arguments":             takesCarelessArguments,
		"waits for consent":                    waitsForConsent,
		"works where storage is refused":       worksWhereStorageIsRefused,
	} {
		t.Run(name, func(t *testing.T) { scenario(t, newSite(t, browser)) })
	}
}

func drawsCardsAsText(t *testing.T, s *site) {
	s.run(`await recs.render(near, {product: "MUG", placement: "page", heading: "Goes with", limit: 2})`)
	assert.True(t, s.tab.Holds(`near.querySelector("ul > li > a").textContent === "<img src=x> Tea €4.50"`))
	assert.True(t, s.tab.Holds(`!near.querySelector("img") && near.querySelectorAll("[href]").length === 1`))
	s.run(`await recs.render("#near", {product: "MUG", placement: "page"}); await painted();
		near.querySelector("a").click()`)

	assert.Equal(t, []string{`shown:page:MUG:["TEA","POT"]`, "view:page:MUG:TEA:bought_together:1"},
		s.spelt("type", "placement", "anchor", "items.#.product_id", "product_id", "source", "position"))
	assert.Equal(t, s.received()[0].Get("visitor").Str, s.requests()[0].Query().Get("visitor"))
}

func fillsTemplates(t *testing.T, s *site) {
	s.run(`await recs.render(far, {list: "trending", template: (entry) => entry.name});
		await recs.render(near, {customer: true, placement: "home", template: card})`)
	assert.True(t, s.tab.Holds(`near.querySelector("a[href$='/tea'] b").textContent === "<img src=x> Tea"`))
	assert.True(t, s.tab.Holds(`far.textContent === "<img src=x> TeaPot"`))
	assert.Equal(t, "/v1/customers/42/recommendations", s.requests()[1].Path)

	s.run(`const add = near.querySelector("button");
		add.onclick = () => recs.track("cart", {product_id: "TEA"});
		add.click()`)
	assert.Equal(t, []string{"shown:42", "view:42", "cart:42"}, s.spelt("type", "customer_id"))
	assert.Equal(t, 1, s.distinct("session_id"))
	assert.Equal(t, 1, s.distinct("visitor"))
}

func showsEveryListAtTheSamePoint(t *testing.T, s *site) {
	for place, product := range []string{"MUG", "HELD", "UNKNOWN"} {
		s.run(`scrollTo(0, far.offsetTop - innerHeight - 50);
			await recs.render(far, {product: "` + product + `", placement: "far", heading: "More"})`)
		require.Len(t, s.received(), place, product)
		assert.Equal(t, product != "MUG", s.tab.Holds(`far.innerHTML === ""`))
		// This leaves the top of the list above the window, and with it all of an empty one.
		s.run(`scrollTo(0, far.offsetTop + 20)`)
	}
	assert.Equal(t, []string{"MUG:2", "HELD:0:true", "UNKNOWN:0"}, s.spelt("anchor", "items.#", "holdout"))
}

func servesPagesThatDrawLists(t *testing.T, s *site) {
	s.run(`recs.shown(["TEA", {product_id: "POT", source: "similar"}], {placement: "own"});
		recs.clicked({id: "POT", source: "similar"}, {placement: "own", position: 2});
		recs.shown(await recs.recommend("HELD"), {placement: "own", element: near})`)
	assert.Equal(t, []string{`shown:own:["TEA","POT"]`, "view:own:POT:similar", "shown:own:[]:true"},
		s.spelt("type", "placement", "items.#.product_id", "product_id", "source", "holdout"))
}

func countsAClickAndItsViewOnce(t *testing.T, s *site) {
	s.run(`await recs.render(near, {product: "MUG", placement: "page"}); await painted();
		recs.track("view", {product_id: "MUG", query: "mug"});
		const [tea, pot] = near.querySelectorAll("a");
		tea.dispatchEvent(new MouseEvent("auxclick", {button: 1}));
		pot.dispatchEvent(new MouseEvent("contextmenu", {button: 2, bubbles: true}));
		pot.dispatchEvent(new MouseEvent("auxclick", {button: 2}))`)
	s.tab = s.tab.NewTab(t)
	s.tab.Open(s.url)
	s.run(`for (const product_id of ["MUG", "TEA", "POT", "TEA"]) recs.track("view", {product_id})`)

	assert.Equal(t, []string{"shown:page", "view:MUG", "view:TEA:page", "view:POT:page", "view:TEA"},
		s.spelt("type", "product_id", "placement"))
	assert.Equal(t, 1, s.distinct("session_id"))
}

func endsAVisitAfterThirtyIdleMinutes(t *testing.T, s *site) {
	s.run(`recs.track("cart"); skip(29); recs.track("cart"); skip(29); recs.track("cart")`)
	assert.Equal(t, 1, s.distinct("session_id"))
	s.run(`skip(31); recs.track("cart")`)
	assert.Equal(t, 2, s.distinct("session_id"))
	assert.Equal(t, 1, s.distinct("visitor"))
}

func keepsEventsThroughAnOutage(t *testing.T, s *site) {
	s.down.Store(true)
	s.tab.Run(`recs.track("cart");
		Object.defineProperty(document, "hidden", {value: true});
		for (let i = 0; i < 8; i++) {
			document.dispatchEvent(new Event("visibilitychange"));
			skip(1);
			await pause(200);
		}`)
	s.await("it has tried more than six times", func() bool { return s.refused.Load() > 6 })
	s.down.Store(false)
	s.run("")
	assert.Equal(t, []string{"cart"}, s.spelt("type"))

	s.down.Store(true)
	s.tab.Run(`recs.track("purchase")`)
	s.tab.Open(s.url + "/?next")
	s.down.Store(false)
	s.run("skip(1)")
	assert.Equal(t, 2, s.distinct("type"))
}

func boundsWhatItKeeps(t *testing.T, s *site) {
	s.down.Store(true)
	s.tab.Run(`for (let i = 0; i < 1300; i++) recs.track("cart")`)
	s.tab.Await(`queued() === 1000`)
	s.run(`skip(24 * 60); dispatchEvent(new Event("online"))`)
	assert.Empty(t, s.received())
}

func sendsAllThatWasTrackedOnAPage(_ *testing.T, s *site) {
	s.tab.Run(`for (let i = 0; i < 600; i++) recs.track("view", {product_id: "P" + i}); location.href = "/?next"`)
	s.await("all have arrived", func() bool { return s.distinct("product_id") == 600 })
}

func countsTheQueryThatWasSettledOn(t *testing.T, s *site) {
	s.run(`for (const query of ["m", "mu", "muh", "mu", "mug"]) recs.track("search", {query});
		recs.track("search", {query: "mug", page: 2});
		recs.track("search", {query: "red pt"});
		box.dispatchEvent(new InputEvent("input"));
		recs.track("search", {query: "red pot"});
		recs.track("view", {query: "red pot", product_id: "POT"});
		for (const query of ["red", "r", ""]) recs.track("search", {query});
		recs.track("search", {query: "tea"});
		await pause(3100)`)
	assert.Equal(t, []string{"search:mug", "search:mug:2", "search:red pot", "view:red pot", "search:tea"},
		s.spelt("type", "query", "page"))
}

func takesCarelessArguments(t *testing.T, s *site) {
	s.run(`const loop = {}; loop.self = loop;
		recs.track("cart", {id: 7, type: "mug", product_id: "A", loop});
		recs.track("cart", {id: 7, product_id: 12n, customer_id: undefined});
		await recs.recommend("MUG", {limit: undefined, filter: null});
		await recs.render(near, {products: [], placement: "cart"});
		window.empty = await recs.recommend([])`)
	assert.True(t, s.tab.Holds(`empty.length === 0`))
	assert.Equal(t, []string{"cart:A:42", "cart:12:42"}, s.spelt("type", "product_id", "customer_id", "loop"))
	assert.Equal(t, 2, s.distinct("id"))
	require.Len(t, s.requests(), 1)
	assert.Regexp(t, `^product=MUG&visitor=\w+$`, s.requests()[0].RawQuery)
}

func waitsForConsent(t *testing.T, s *site) {
	const storesNothing = `localStorage.length + sessionStorage.length + document.cookie.length === 0`
	s.tab.Open(s.url + "/ask")
	s.run(`recs.track("view", {product_id: "HELD"});
		await recs.render(near, {product: "HELD", placement: "page"});
		await pause(1000)`)
	assert.True(t, s.tab.Holds(storesNothing+` && near.querySelectorAll("li").length === 2`))
	assert.Empty(t, s.received())
	assert.False(t, s.requests()[0].Query().Has("visitor"))

	s.tab.Run(`recs.consent(true)`)
	s.tab.Await(`near.innerHTML === ""`)
	s.run("")
	s.tab.Open(s.url + "/ask")
	s.run(`recs.track("cart")`)
	s.run(`recs.track("purchase"); recs.consent(false); recs.track("purchase"); await pause(1000)`)
	assert.True(t, s.tab.Holds(storesNothing))
	assert.Equal(t, []string{"view", "shown:true", "cart"}, s.spelt("type", "holdout"))
}

func worksWhereStorageIsRefused(t *testing.T, s *site) {
	s.tab.Run(`Object.defineProperty(window, "localStorage", {get() { throw new Error("refused") }});
		recs.track("cart"); recs.track("purchase")`)
	s.await("both have arrived", func() bool { return len(s.received()) == 2 })
	assert.Equal(t, 1, s.distinct("session_id"))
}
