package dashboard_test

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"recs/internal/server/dashboard"
	"recs/internal/testkit"
)

// shopPage has timers that run ten times as fast, and a clock that skip moves on.
const shopPage = `<!doctype html><html lang="en"><input id="box"><div id="near"></div>
<div style="height: 5000px"></div><div id="far"></div><div style="height: 5000px"></div>
<template id="card"><a data-recs="url"><b data-recs="name"></b></a><button>Add</button></template>
<script>
  const realTimeout = setTimeout, realNow = Date.now;
  let skipped = 0;
  window.setTimeout = (run, milliseconds) => realTimeout(run, milliseconds / 10);
  Date.now = () => realNow() + skipped;
  const skip = (minutes) => skipped += minutes * 60000;
  const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));
  const frame = () => new Promise(requestAnimationFrame);
  const painted = () => frame().then(frame).then(frame);
  const queued = () => Object.keys(localStorage).filter((key) => key.includes(" event ")).length;
  addEventListener("click", (event) => event.preventDefault());
</script>
<script src="/recs.js" data-customer="42" %s></script>`

const twoEntries = `{"recommendations": [
	{"id": "TEA", "name": "<img src=x> Tea", "source": "bought_together",
		"fields": {"url": "/tea", "price": 4.5, "currency": "EUR"}},
	{"id": "POT", "name": "Pot", "source": "best_seller", "fields": {"url": "javascript:alert(1)"}}
]}`

// site is a shop's pages and a stand-in for the API, on an origin of their own, with a tab open on it.
type site struct {
	t    *testing.T
	url  string
	tab  *testkit.Browser
	down atomic.Bool
	// refused counts the posts that came while it was down.
	refused atomic.Int64

	mutex        sync.Mutex
	events       []gjson.Result
	listRequests []*url.URL
}

func newSite(t *testing.T, browser *testkit.Browser) *site {
	script, err := dashboard.Script()
	require.NoError(t, err)
	s := &site{t: t}
	mux := http.NewServeMux()
	mux.HandleFunc("/recs.js", func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write(script) })
	mux.HandleFunc("/{$}", func(w http.ResponseWriter, _ *http.Request) { fmt.Fprintf(w, shopPage, "") })
	mux.HandleFunc("/ask", func(w http.ResponseWriter, _ *http.Request) { fmt.Fprintf(w, shopPage, "data-consent") })
	mux.HandleFunc("/v1/events", s.collect)
	mux.HandleFunc("/v1/", s.recommend)
	server := httptest.NewServer(mux)
	t.Cleanup(server.Close)
	s.url = server.URL
	s.tab = browser.NewTab(t)
	s.tab.Open(s.url)
	return s
}

func (s *site) collect(w http.ResponseWriter, r *http.Request) {
	if s.down.Load() {
		s.refused.Add(1)
		w.WriteHeader(http.StatusServiceUnavailable)
		return
	}
	body, err := io.ReadAll(r.Body)
	if err != nil {
		return
	}
	s.mutex.Lock()
	defer s.mutex.Unlock()
	for line := range strings.Lines(string(body)) {
		s.events = append(s.events, gjson.Parse(line))
	}
}

func (s *site) recommend(w http.ResponseWriter, r *http.Request) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.listRequests = append(s.listRequests, r.URL)
	query := r.URL.Query()
	switch {
	case query.Get("product") == "HELD" && query.Has("visitor"):
		fmt.Fprint(w, `{"recommendations": [], "holdout": true}`)
	case query.Get("product") == "UNKNOWN":
		w.WriteHeader(http.StatusNotFound)
	default:
		fmt.Fprint(w, twoEntries)
	}
}

func (s *site) requests() []*url.URL {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return slices.Clone(s.listRequests)
}

// received has every event that was posted, repeats too, in the order in which they were tracked.
func (s *site) received() []gjson.Result {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return slices.SortedStableFunc(slices.Values(s.events), func(a, b gjson.Result) int {
		return int(a.Get("timestamp").Int() - b.Get("timestamp").Int())
	})
}

// spelt gives each event received as those of these fields that it has, between colons.
func (s *site) spelt(fields ...string) []string {
	var events []string
	for _, event := range s.received() {
		var values []string
		for _, field := range fields {
			if event.Get(field).Exists() {
				values = append(values, event.Get(field).String())
			}
		}
		events = append(events, strings.Join(values, ":"))
	}
	return events
}

func (s *site) distinct(field string) int {
	return len(slices.Compact(slices.Sorted(slices.Values(s.spelt(field)))))
}

// run runs statements in the tab, and waits until all that they tracked is acknowledged.
func (s *site) run(statements string) {
	s.tab.Run(statements + "; await painted()")
	s.tab.Await("queued() === 0")
}

func (s *site) await(what string, holds func() bool) {
	require.Eventually(s.t, holds, 20*time.Second, 10*time.Millisecond, what)
}
