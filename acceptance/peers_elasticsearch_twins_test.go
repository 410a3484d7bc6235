//go:build peers

package acceptance_test

import (
	"bytes"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"recs/internal/cluster"
	"recs/internal/storage"
	"recs/internal/testkit"
)

// exchange is a request, and what the server said of it.
type exchange struct {
	method, path, query, body string
	warnings                  []string
}

// api is the request's method and its path without names, as in "POST _search".
func (e exchange) api() string {
	words := []string{e.method}
	for part := range strings.SplitSeq(e.path, "/") {
		if strings.HasPrefix(part, "_") || part == "scroll" {
			words = append(words, part)
		}
	}
	return strings.Join(words, " ")
}

// recorder passes every request and reply on unchanged.
type recorder struct {
	mutex     sync.Mutex
	exchanges []exchange
}

func recordRequestsOf(s *shop) *recorder {
	r := &recorder{}
	proxy := s.proxied()
	proxy.Set(r.pass)
	s.Site = testkit.At(s.t, proxy.URL, s.Prefix)
	return r
}

func (r *recorder) pass(w http.ResponseWriter, request *http.Request, next http.Handler) {
	// A client that gives up leaves a shorter body, which the server then refuses.
	body, _ := io.ReadAll(request.Body)
	request.Body = io.NopCloser(bytes.NewReader(body))
	reply := httptest.NewRecorder()
	next.ServeHTTP(reply, request)

	r.mutex.Lock()
	r.exchanges = append(r.exchanges, exchange{
		method:   request.Method,
		path:     request.URL.Path,
		query:    request.URL.RawQuery,
		body:     string(body),
		warnings: reply.Header().Values("Warning"),
	})
	r.mutex.Unlock()

	maps.Copy(w.Header(), reply.Header())
	w.WriteHeader(reply.Code)
	_, _ = reply.Body.WriteTo(w)
}

// take gives what was recorded, and forgets it.
func (r *recorder) take() []exchange {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	taken := r.exchanges
	r.exchanges = nil
	return taken
}

// twins are one shop on two servers: Elastic's test distribution, and the tests' cluster for reference.
type twins struct {
	t                  *testing.T
	elastic, reference *shop
	toElastic          *recorder
	toReference        *recorder
}

// newTwins installs both shops. The test fails if Elasticsearch warns of any request.
func newTwins(t *testing.T, elasticURL string, layout ...string) twins {
	t.Helper()
	w := twins{t: t, elastic: offlineShop(t), reference: newShop(t)}
	w.elastic.Site = testkit.At(t, elasticURL, w.reference.Prefix)
	w.elastic.env["RECS_URL"] = elasticURL
	w.elastic.env["RECS_PREFIX"] = w.reference.Prefix
	w.elastic.env["RECS_ENGINE"] = "builtin"
	w.toElastic = recordRequestsOf(w.elastic)
	w.toReference = recordRequestsOf(w.reference)
	t.Cleanup(w.checkWarnings)

	w.reference.ok(with([]string{"setup"}, layout...)...)
	w.installOnElastic(layout)
	return w
}

// installOnElastic does the part of `recs setup` that needs no module. The
// order lines keep their default pipeline, which is absent, and which recs's own writes skip.
func (w twins) installOnElastic(layout []string) {
	for _, request := range w.elastic.ok(with([]string{"setup", "--print"}, layout...)...).Array() {
		path := request.Get("path").Str
		if !strings.HasPrefix(path, "/_") || strings.HasPrefix(path, "/_index_template/") {
			w.elastic.do("PUT", path, request.Get("body").Raw)
		}
	}
	from := w.reference.Shop()
	to := w.elastic.Shop()
	copyState(w.t, from.Tombstones, to.Tombstones)
	copyState(w.t, from.Installation, to.Installation)
	_, err := to.Installation.Update(w.t.Context(), func(installed *storage.Installation) {
		installed.Elasticsearch = true
		installed.Policy = ""
		installed.NoTransforms = "the test distribution has none"
	})
	require.NoError(w.t, err)
}

func copyState[T any](t *testing.T, from, to storage.Document[T]) {
	t.Helper()
	value, err := from.Load(t.Context())
	require.NoError(t, err)
	require.NoError(t, to.Save(t.Context(), value))
}

func (w twins) checkWarnings() {
	sent := make(map[string]int)
	for _, e := range w.toElastic.take() {
		assert.Empty(w.t, e.warnings, "%s %s?%s", e.method, e.path, e.query)
		sent[e.api()]++
	}
	w.t.Logf("sent to Elasticsearch: %v", sent)
}

func (w twins) both() []*shop {
	return []*shop{w.elastic, w.reference}
}

// ok runs a command that must succeed on both servers.
func (w twins) ok(arguments ...string) {
	w.t.Helper()
	for _, s := range w.both() {
		s.ok(arguments...)
	}
}

// agree runs a command on both servers, and requires one answer.
func (w twins) agree(line string, more ...string) gjson.Result {
	w.t.Helper()
	return w.agreeOn("@this", with(strings.Fields(line), more...)...)
}

// agreeOn is agree for the part of the answer at a gjson path.
func (w twins) agreeOn(path string, arguments ...string) gjson.Result {
	w.t.Helper()
	got := w.elastic.ok(arguments...).Get(path)
	want := w.reference.ok(arguments...).Get(path)
	assert.JSONEq(w.t, want.Raw, got.Raw, "recs %v", arguments)
	return got
}

// holdTheSame compares the documents of an index, but for the fields that tell when and in which order they came.
func (w twins) holdTheSame(index string) {
	w.t.Helper()
	want := lastingFields(w.reference, index)
	got := lastingFields(w.elastic, index)
	require.NotEmpty(w.t, want, index)
	require.Len(w.t, got, len(want), index)
	for id := range want {
		require.Equal(w.t, want[id], got[id], "%s in %s", id, index)
	}
}

func lastingFields(s *shop, index string) map[string]map[string]any {
	incidental := []string{"ingested_at", "import_id", "generation", "checksum"}
	documents := make(map[string]map[string]any)
	for id, source := range s.documents(index) {
		documents[id] = make(map[string]any)
		for name, value := range source.Map() {
			if !slices.Contains(incidental, name) {
				documents[id][name] = value.Value()
			}
		}
	}
	return documents
}

// replay has Elasticsearch answer each search that the reference got. Of a change by query it counts the matches.
func (w twins) replay() {
	w.t.Helper()
	replayed := make(map[string]bool)
	for _, e := range w.toReference.take() {
		index, endpoint, _ := strings.Cut(strings.TrimPrefix(e.path, "/"), "/")
		path := e.path + "?" + e.query
		switch endpoint {
		case "_search", "_count":
		case "_delete_by_query", "_update_by_query":
			path = "/" + index + "/_count"
		default:
			continue
		}
		if replayed[path+e.body] {
			continue
		}
		replayed[path+e.body] = true
		reply, err := w.elastic.try("POST", path, e.body)
		require.NoError(w.t, err, "%s %s", path, e.body)
		assert.Zero(w.t, reply.Get("_shards.failed").Int(), "%s %s", path, e.body)
		if scroll := reply.Get("_scroll_id"); scroll.Exists() {
			_, err := w.elastic.try("DELETE", "/_search/scroll", `{"scroll_id":`+scroll.Raw+`}`)
			require.NoError(w.t, cluster.IgnoreNotFound(err))
		}
	}
	require.NotEmpty(w.t, replayed)
	w.t.Logf("replayed %d different searches", len(replayed))
}
