package acceptance_test

import (
	"crypto/hmac"
	"crypto/sha256"
	"crypto/x509"
	"encoding/pem"
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"recs/internal/testkit"
)

// Credentials, the weakest first.
const anyone, storefront, admin = 0, 1, 2

func checkCredentials(t *testing.T, web *service, method, url string, needed int) {
	t.Helper()
	body, allowed := "[]", http.StatusOK
	switch {
	case method == "POST" && strings.HasPrefix(url, "/v1/rules"):
		body, allowed = `{"kind":"block","product":"A","for":"B"}`, http.StatusCreated
	case method == "DELETE":
		allowed = http.StatusNotFound
	}
	call := func(key string, headers ...string) response { return web.call(method, url+key, body, headers...) }
	for held, replies := range [][]response{
		anyone: {
			call(""), call("&key=wrong", "Authorization", "Bearer wrong", "Cookie", "recs_session=9999999999.00"),
		},
		storefront: {call("&key=shop-key"), call("&key=shop-key", "Authorization", "Bearer shop-key")},
		admin:      {call("", "Authorization", "Bearer "+adminToken)},
	} {
		want := http.StatusUnauthorized
		if held >= needed {
			want = allowed
		}
		for _, reply := range replies {
			assert.Equal(t, want, reply.status, "%s %s with credential %d: %s", method, url, held, reply.text)
		}
	}
}

func TestEveryRouteWithEveryCredential(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	s.load(baskets(1, "A B"), "--sync")
	web := s.serve("--storefront-key", "shop-key", "--signing-secret", "backend")
	needs := map[string]int{
		"/healthz": anyone, "/readyz": anyone, "/openapi.json": anyone, "/recs.js": anyone, "/v1/recommendations": storefront, "/v1/events": storefront, "/": admin,
	}
	paths := web.call("GET", "/openapi.json", "").Get("paths").Map()
	require.Greater(t, len(paths), 12)
	// Whatever the API gains is held to be the admin's until it is listed above.
	for path := range paths {
		if _, listed := needs[path]; !listed {
			needs[path] = admin
		}
	}
	for path, needed := range needs {
		methods := slices.Collect(maps.Keys(paths[path].Map()))
		if methods == nil {
			methods = []string{"get"}
		}
		url := strings.NewReplacer("{id}", "7", "{name}", "searches").Replace(path) + "?product=A&field=type"
		for _, method := range methods {
			checkCredentials(t, web, strings.ToUpper(method), url, needed)
		}
	}
	assert.JSONEq(t, `{"recommendations":[{"id":"B","name":"","source":"bought_together"}]}`, web.call("GET", "/v1/recommendations?product=A&key=shop-key&explain=1", "").text)
	assert.JSONEq(t, s.ok("recommend", "A").Raw, web.admin("/v1/recommendations?product=A").text)
	assert.JSONEq(t, s.ok("report", "overview").Raw, web.admin("/v1/reports/overview").text)

	signed := func(customer string, life time.Duration) string {
		expires, mac := time.Now().Add(life).Unix(), hmac.New(sha256.New, []byte("backend"))
		fmt.Fprintf(mac, "%s\n%d", customer, expires)
		return fmt.Sprintf("?expires=%d&signature=%x", expires, mac.Sum(nil))
	}
	for query, status := range map[string]int{signed("7", time.Hour): 200, signed("8", time.Hour): 401, signed("7", -time.Second): 401, signed("7", 9999*time.Hour): 401} {
		assert.Equal(t, status, web.call("GET", "/v1/customers/7/recently-viewed"+query, "").status)
	}
	for path, status := range map[string]int{
		"/v1/recommendations?product=Z": 404, "/v1/recommendations": 400, "/v1/recommendations?product=A&limit=x": 400, "/v1/reports/weather": 404,
		"/v1/reports/searches?since=soon": 400, "/v1/facets?field=x&index=other": 400, "/v1/events": 405, "/nowhere": 404,
	} {
		reply := web.admin(path)
		assert.Equal(t, status, reply.status, path)
		assert.Equal(t, "application/problem+json", reply.header.Get("Content-Type"), path)
	}
	assert.Equal(t, 400, web.call("GET", "/v1/recommendations?product=A&key=shop-key&filter=cost=3", "").status)
}

func TestServeIsSafeByDefault(t *testing.T) {
	t.Parallel()
	s := offlineShop(t)
	assert.Contains(t, s.fails(1, "serve", "--listen", ":0"), "RECS_STOREFRONT_KEY")
	assert.Contains(t, s.fails(1, "serve", "--storefront-key", "same", "--admin-token", "same"), "must differ")

	issuer := httptest.NewTLSServer(nil)
	defer issuer.Close()
	key, err := x509.MarshalPKCS8PrivateKey(issuer.TLS.Certificates[0].PrivateKey)
	require.NoError(t, err)
	certificate := s.file("cert.pem", string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: issuer.Certificate().Raw})))
	web := s.serve("--origins", "https://shop.example", "--tls-cert", certificate, "--tls-key", s.file("key.pem", string(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key}))))
	for origin, allowed := range map[string]string{"https://shop.example": "https://shop.example", "https://other.example": ""} {
		request, err := http.NewRequestWithContext(t.Context(), "GET", web.url+"/healthz", nil)
		require.NoError(t, err)
		request.Header.Set("Origin", origin)
		reply, err := issuer.Client().Do(request)
		require.NoError(t, err)
		assert.Equal(t, allowed, reply.Header.Get("Access-Control-Allow-Origin"))
		require.NoError(t, reply.Body.Close())
	}
	assert.NotContains(t, web.stderr.String(), adminToken)
}

func TestCacheFollowsSyncsAndOutlivesTheCluster(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	s.load(baskets(1, "A B"))
	proxy := s.proxied()
	web := s.serve("--sync")
	list := func(product string) string {
		return spelt(web.admin("/v1/recommendations?no_fallback=1&product=" + product).Get("recommendations"))
	}
	eventually(t, "the first sync shows", func() bool { return list("A") == "B:1" })
	s.load(baskets(2, "A B"))
	eventually(t, "the next sync shows", func() bool { return list("A") == "B:2" })
	assert.Contains(t, web.admin("/metrics").text, `recs_sync_lag_seconds{stage="lists"}`)

	proxy.Set(testkit.Down)
	eventually(t, "it is not ready", func() bool { return web.call("GET", "/readyz", "").status == 503 })
	assert.Equal(t, "B:2", list("A"))
	unknown := web.call("GET", "/v1/recommendations?product=never-asked", "")
	assert.Equal(t, 503, unknown.status)
	assert.NotContains(t, unknown.text, "127.0.0.1")
	proxy.Set(nil)
	assert.Zero(t, web.end(syscall.SIGTERM))
}

func TestSlowReportsAreMergedLimitedAndStarveNoOne(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	s.load(baskets(1, "A B"), "--sync")
	proxy := s.proxied()
	web := s.serve()
	var running atomic.Int64
	release := make(chan struct{})
	proxy.Set(func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		if strings.HasSuffix(r.URL.Path, "-order-items/_search") {
			running.Add(1)
			<-release
		}
		next.ServeHTTP(w, r)
	})
	var reports sync.WaitGroup
	for i := range 40 {
		reports.Go(func() { assert.Equal(t, 200, web.admin(fmt.Sprint("/v1/reports/sales?limit=", 1+i%8)).status) })
	}
	eventually(t, "reports are running", func() bool { return running.Load() == 3 })
	assert.Equal(t, 200, web.call("GET", "/v1/recommendations?product=A", "").status)
	assert.Equal(t, 200, web.call("POST", "/v1/events", view("1", "c", "A")).status)
	assert.EqualValues(t, 3, running.Load())
	close(release)
	reports.Wait()
	assert.EqualValues(t, 8*3, running.Load(), "each of the eight different reports makes its three searches once")
}
