package acceptance_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"recs/internal/storage"
)

// awaitList waits until the API gives a product the wanted ids.
func (v *service) awaitList(product, want string) {
	v.t.Helper()
	eventually(v.t, "the API gives "+want, func() bool {
		return spelt(v.admin("/v1/recommendations?no_fallback&product="+product).Get("recommendations"), "id") == want
	})
}

func TestRulesReachTheAPIAtOnceAndDocumentsByTheNextSync(t *testing.T) {
	bothEngines(t, func(t *testing.T, s *shop) {
		s.load("sku,name\nA,Mug\nB,Tea\nC,Pot\nGIFT,Gift card\n")
		s.load(baskets(1, "A B C", "A B"), "--sync")
		web := s.serve()
		s.ok("rules", "add", "pin", "GIFT", "--for", "A", "--note", "for the season")
		hide := s.ok("rules", "add", "hide", "B").Get("id").Str
		s.ok("rules", "add", "block", "A", "--for", "C")
		web.awaitList("A", "GIFT C")
		web.awaitList("C", "")
		assert.JSONEq(t, `["rules"]`, s.ok("status").Get("stale").Raw)

		s.ok("sync")
		assert.Equal(t, map[string]string{"A": "GIFT:0 C:1", "B": "A:2 C:1"}, s.listsIn(s.Products()))
		s.ok("rules", "remove", hide)
		web.awaitList("A", "GIFT B C")

		listing := s.ok("rules", "list")
		assert.Equal(t, "pin:GIFT:for the season block:A:", spelt(listing.Get("rules"), "kind", "product", "note"))
		assert.Equal(t, hide, spelt(listing.Get("history"), "id"))
		assert.JSONEq(t, listing.Raw, web.admin("/v1/rules").text)
	})
}

func TestARuleBeginsAndEndsByItsDates(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	s.load(baskets(1, "A B"), "--sync")
	web := s.serve()
	s.ok("rules", "add", "hide", "A", "--from", "2999-01-01")
	until := time.Now().Add(5 * time.Second).Format(time.RFC3339)
	body := fmt.Sprintf(`{"kind":"hide","product":"B","until":%q}`, until)
	require.Equal(t, http.StatusCreated,
		web.call("POST", "/v1/rules", body, "Authorization", "Bearer "+adminToken).status)
	web.awaitList("A", "")
	web.awaitList("A", "B")
	web.awaitList("B", "A")
}

func TestBadRulesAreRefused(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	s.load(baskets(1, "A B"), "--sync")
	assert.Contains(t, s.fails(1, "rules", "add", "hide", "a"), `"a" is in neither`)
	assert.Contains(t, s.fails(1, "rules", "add", "pin", "A", "--for", "Z"), `"Z" is in neither`)
	assert.Contains(t, s.fails(2, "rules", "add", "block", "A"), "one product's list")
	assert.Contains(t, s.fails(2, "rules", "add", "hide", "A", "--until", "7d"), "2026-11-27")
	assert.Contains(t, s.fails(1, "rules", "remove", "nothing"), "no rule")

	web := s.serve()
	post := func(body string, headers ...string) int {
		return web.call("POST", "/v1/rules", body, headers...).status
	}
	bearer := []string{"Authorization", "Bearer " + adminToken}
	assert.Equal(t, http.StatusBadRequest, post(`{"kind":"hide","product":"a"}`, bearer...))
	assert.Equal(t, http.StatusBadRequest, post(`{"kind":"boost","product":"A"}`, bearer...))

	signIn, err := http.NewRequestWithContext(t.Context(), http.MethodGet, web.url+"/?token="+adminToken, nil)
	require.NoError(t, err)
	reply, err := http.DefaultTransport.RoundTrip(signIn)
	require.NoError(t, err)
	require.NoError(t, reply.Body.Close())
	cookie := reply.Cookies()[0].Name + "=" + reply.Cookies()[0].Value
	const rule = `{"kind":"hide","product":"A"}`
	assert.Equal(t, http.StatusUnauthorized, post(rule, "Cookie", cookie, "Sec-Fetch-Site", "same-site"))
	assert.Empty(t, s.ok("rules", "list").Get("rules").Array())
	assert.Equal(t, http.StatusCreated, post(rule, "Cookie", cookie, "Sec-Fetch-Site", "same-origin"))
}

func TestTheServerFollowsTheKeptSettingsAndNeitherKindOfRuleWipesTheOther(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	s.configure("hide: [B]\npins: [{for: A, products: [D]}]\n")
	s.load(baskets(1, "A B C", "D", "E"), "--sync")
	web := s.serve()
	web.awaitList("A", "D C")
	s.ok("rules", "add", "pin", "E")
	s.configure("hide: [C]\npins: []\n")
	s.ok("sync")
	web.awaitList("A", "E B")
	assert.Equal(t, "hide:C", spelt(s.ok("rules", "list").Get("from_settings"), "kind", "product"))
}

func TestASyncKeepsASettingThatWasSavedWhileItRan(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	s.load(baskets(1, "A B C"))
	other := shopLike(s)
	var once sync.Once
	s.proxied().Set(func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		if strings.HasSuffix(r.URL.Path, "-orders/_bulk") {
			once.Do(func() { assert.Zero(t, other.run("setup", "--hide", "B").code) })
		}
		next.ServeHTTP(w, r)
	})
	s.ok("sync", "--window", "400d")
	status := s.ok("status")
	assert.JSONEq(t, `[["B"],400]`, status.Get("settings.[hide,window_days]").Raw)
	assert.JSONEq(t, `["settings"]`, status.Get("stale").Raw)
}

// shopLike is the same shop as another machine sees it.
func shopLike(s *shop) *shop {
	other := offlineShop(s.t)
	other.Site = s.Site
	for _, name := range []string{"RECS_URL", "RECS_PREFIX", "RECS_ENGINE"} {
		other.env[name] = s.env[name]
	}
	return other
}

func TestFilledDocumentsShowWhatTheAPIShows(t *testing.T) {
	bothEngines(t, func(t *testing.T, s *shop) {
		s.ok("import", s.generateOrders(150), s.generate("products.csv", sampleShop.WriteProducts))
		s.ok("rules", "add", "pin", "SKU-00009")
		s.ok("sync", "--fill")
		check := func() {
			documents := s.documents(s.Products())
			for line := range strings.Lines(s.run("export").stdout) {
				product := gjson.Get(line, "product_id").Str
				stored := spelt(documents[product].Get("recommendation_ids"), "id", "count", "source")
				served := spelt(gjson.Get(line, "recommendations"), "id", "count", "source")
				require.Len(t, strings.Fields(served), 10)
				require.True(t, strings.HasPrefix(stored, served), "%s has %s, and not %s", product, stored, served)
			}
		}
		check()
		if s.env["RECS_ENGINE"] == "transform" {
			before := s.listsIn(s.Products())["SKU-00100"]
			s.do("PUT", "/"+s.Products()+"/_doc/SKU-00100?pipeline="+s.Products(), `{"name":"Anew"}`)
			assert.Equal(t, before, s.listsIn(s.Products())["SKU-00100"])
			s.ok("sync")
		}

		best := strings.Fields(s.entries("id", "SKU-00001", "--limit", "4"))
		changed := s.load(baskets(900_000, best[3], best[3], best[2]), "--sync").Get("sync.changed").Int()
		assert.Less(t, changed, int64(5), "best sellers that shift a little rewrite nothing")
		check()
		assert.Positive(t, s.ok("sync", "--fill=false").Get("changed").Int())
	})
}

func TestStatusSaysWhatTheNextSyncTakesIn(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	stale := func() string { return s.ok("status").Get(`[stale,stages.#(name="lists").pending]`).Raw }
	s.load(baskets(1, "A B"))
	mistake := s.load(baskets(2, "A C"), "--sync").Get("id").Str
	assert.JSONEq(t, `[[],0]`, stale())
	s.ok("delete", "--import", mistake, "--yes")
	assert.JSONEq(t, `[["orders"],1]`, stale())
	s.ok("sync")
	s.load("sku,name,available\nA,Mug,yes\nB,Tea,no\n")
	assert.JSONEq(t, `[["catalogue"],1]`, stale())
	assert.Contains(t, s.run("status").stdout, "changes to the catalogue")
	s.ok("sync")
	assert.JSONEq(t, `[[],0]`, stale())
}

// A restored snapshot brings back an index's identity and sequence numbers. So does a
// proxy that hides the identity of indices which are made anew, and it needs no repository.
func TestACacheOfAnotherHistoryIsNotTrusted(t *testing.T) {
	t.Parallel()
	a := newShop(t)
	a.proxied().Set(func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		r.Header.Del("Accept-Encoding")
		reply := httptest.NewRecorder()
		next.ServeHTTP(reply, r)
		w.Header().Set("Content-Type", "application/json")
		w.WriteHeader(reply.Code)
		_, _ = w.Write(indexUUID.ReplaceAll(reply.Body.Bytes(), []byte(`"uuid":"restored"`)))
	})
	b := shopLike(a)
	a.load(baskets(1, "A WRONG"), "--sync")
	cached, err := filepath.Glob(filepath.Join(a.dir, ".cache", "recs", "*", "*"))
	require.NoError(t, err)
	require.NotEmpty(t, cached)

	b.ok("teardown", "--yes")
	b.load(baskets(1, "A RIGHT"), "--sync")
	_, err = os.Stat(cached[0])
	require.NoError(t, err)
	assert.EqualValues(t, 2, a.load(baskets(2, "X Y"), "--sync").Get("sync.changed").Int())
	want := map[string]string{"A": "RIGHT:1", "RIGHT": "A:1", "X": "Y:1", "Y": "X:1"}
	assert.Equal(t, want, a.listsIn(a.ListsOf(storage.BoughtTogether)))
}

var indexUUID = regexp.MustCompile(`"uuid":"[^"]*"`)

func TestASyncThatStopsBeforeKeepingItsSettingsLeavesNothingOfThem(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	s.load("sku,name\nA,Mug\nB,Tea\nC,Pot\n")
	s.load(baskets(1, "A B C"), "--sync")
	index := s.ownIndex("", "")
	s.do("PUT", "/"+index+"/_doc/A", "{}")
	s.do("PUT", "/"+index+"/_doc/B", "{}")
	proxy := s.proxied()
	proxy.Set(func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		if r.Method != http.MethodGet && strings.HasSuffix(r.URL.Path, "/settings") {
			w.WriteHeader(http.StatusForbidden)
			return
		}
		next.ServeHTTP(w, r)
	})
	s.fails(1, "sync", "--products-index", index)
	proxy.Set(nil)
	s.ok("sync")
	assert.Equal(t, "B:1 C:1", s.lists()["A"])
}
