package bench_test

import (
	"github.com/stretchr/testify/require"

	"recs/internal/testkit"
)

// analyticsPages are those of the dashboard that have a period.
var analyticsPages = []string{"overview", "sales", "search", "catalogue", "recommendations", "explore"}

// drawings are how long each page took to draw, in each round so far.
type drawings struct {
	uncached, cached map[string][]measure
}

func newDrawings() drawings {
	return drawings{uncached: make(map[string][]measure), cached: make(map[string][]measure)}
}

// drawRound has a new server, which has no answer in its cache.
func (r *rig) drawRound(browser *testkit.Browser, pages []string, into drawings) {
	url, stop := r.serve()
	defer stop()
	browser.Open(url + "/?page=pipeline&token=" + adminToken)
	browser.AwaitPanels("")
	for _, page := range pages {
		draw := func() {
			browser.Open(url + "/?page=" + page)
			browser.AwaitPanels("")
		}
		r.clearCaches()
		into.uncached[page] = append(into.uncached[page], timed(draw))
		into.cached[page] = append(into.cached[page], timed(draw))
		require.False(r.b, browser.Holds(`document.querySelector(".failed") !== null`), page)
	}
	browser.Open("about:blank")
}

func (r *rig) timePages() {
	const rounds = 3
	pages := []string{"rules", "pipeline"}
	for _, page := range analyticsPages {
		pages = append(pages, page, page+"&range=all")
	}
	browser := testkit.NewBrowser(r.b)
	drawn := newDrawings()
	for range rounds {
		r.drawRound(browser, pages, drawn)
	}
	for _, page := range pages {
		r.metrics("page "+page, map[string]float64{
			"uncached-s": middle(drawn.uncached[page]).seconds,
			"cached-s":   middle(drawn.cached[page]).seconds,
		})
	}
}

// compareLastWeeksPages has the two shops take turns, so that a change in the machine's speed touches both alike.
func (r *rig) compareLastWeeksPages(week *rig) {
	const rounds = 25
	var pages []string
	for _, page := range analyticsPages {
		pages = append(pages, page+"&range=7d")
	}
	browser := testkit.NewBrowser(r.b)
	alone := newDrawings()
	among := newDrawings()
	for range rounds {
		week.drawRound(browser, pages, alone)
		r.drawRound(browser, pages, among)
	}
	for _, page := range pages {
		seconds := middle(among.uncached[page]).seconds
		weekAlone := middle(alone.uncached[page]).seconds
		r.metrics("page "+page, map[string]float64{
			"s":            seconds,
			"week-alone-s": weekAlone,
			"times":        seconds / weekAlone,
		})
	}
}
