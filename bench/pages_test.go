package bench_test

import (
	"github.com/stretchr/testify/require"

	"recs/internal/testkit"
)

// analyticsPages are those of the dashboard that have a period.
var analyticsPages = []string{"overview", "sales", "search", "catalogue", "recommendations", "explore"}

type pageTimes struct {
	uncached, cached measure
}

// drawPages gives the medians of three rounds. Each has a new server, which has no answer in its cache.
func (r *rig) drawPages(pages []string) map[string]pageTimes {
	browser := testkit.NewBrowser(r.b)
	uncached := make(map[string][]measure)
	cached := make(map[string][]measure)
	for range 3 {
		url, stop := r.serve()
		browser.Open(url + "/?page=pipeline&token=" + adminToken)
		browser.AwaitPanels("")
		for _, page := range pages {
			draw := func() {
				browser.Open(url + "/?page=" + page)
				browser.AwaitPanels("")
			}
			r.clearCaches()
			uncached[page] = append(uncached[page], timed(draw))
			cached[page] = append(cached[page], timed(draw))
			require.False(r.b, browser.Holds(`document.querySelector(".failed") !== null`), page)
		}
		browser.Open("about:blank")
		stop()
	}
	times := make(map[string]pageTimes)
	for _, page := range pages {
		times[page] = pageTimes{uncached: middle(uncached[page]), cached: middle(cached[page])}
	}
	return times
}

func (r *rig) timePages() {
	pages := []string{"rules", "pipeline"}
	for _, page := range analyticsPages {
		pages = append(pages, page, page+"&range=all")
	}
	times := r.drawPages(pages)
	for _, page := range pages {
		own := times[page]
		r.metrics("page "+page, map[string]float64{"uncached-s": own.uncached.seconds, "cached-s": own.cached.seconds})
	}
}
