package acceptance_test

import (
	"crypto/x509"
	"encoding/pem"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"recs/internal/testkit"
)

func (s *shop) pemFile(name, kind string, content []byte) string {
	return s.file(name, string(pem.EncodeToMemory(&pem.Block{Type: kind, Bytes: content})))
}

func TestServeIsSafeByDefault(t *testing.T) {
	t.Parallel()
	s := offlineShop(t)
	assert.Contains(t, s.fails(exitFailed, "serve", "--listen", ":0"), "RECS_STOREFRONT_KEY")
	assert.Contains(t, s.fails(exitFailed, "serve", "--storefront-key", "same", "--admin-token", "same"), "must differ")

	// This server is here only for its certificate, and a client that trusts it.
	issuer := httptest.NewTLSServer(nil)
	defer issuer.Close()
	key, err := x509.MarshalPKCS8PrivateKey(issuer.TLS.Certificates[0].PrivateKey)
	require.NoError(t, err)
	web := s.serve(
		"--origins", "https://shop.example",
		"--tls-cert", s.pemFile("cert.pem", "CERTIFICATE", issuer.Certificate().Raw),
		"--tls-key", s.pemFile("key.pem", "PRIVATE KEY", key),
	)
	allowedFor := func(origin string) string {
		request, err := http.NewRequestWithContext(t.Context(), "GET", web.url+"/healthz", nil)
		require.NoError(t, err)
		request.Header.Set("Origin", origin)
		reply, err := issuer.Client().Do(request)
		require.NoError(t, err)
		require.NoError(t, reply.Body.Close())
		return reply.Header.Get("Access-Control-Allow-Origin")
	}
	assert.Equal(t, "https://shop.example", allowedFor("https://shop.example"))
	assert.Empty(t, allowedFor("https://other.example"))
	assert.NotContains(t, web.stderr.String(), adminToken)
}

func TestCacheFollowsSyncsAndOutlivesTheCluster(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	s.load(baskets(1, "A B"))
	proxy := s.proxied()
	web := s.serve("--sync")
	listOfA := func() string {
		return spelt(web.admin("/v1/recommendations?no_fallback=1&product=A").Get("recommendations"))
	}
	eventually(t, "the first sync shows", func() bool { return listOfA() == "B:1" })
	s.load(baskets(2, "A B"))
	eventually(t, "the next sync shows", func() bool { return listOfA() == "B:2" })
	assert.Contains(t, web.admin("/metrics").text, `recs_sync_lag_seconds{stage="lists"}`)

	proxy.Set(testkit.Down)
	eventually(t, "it is not ready", func() bool {
		return web.get("/readyz").status == http.StatusServiceUnavailable
	})
	assert.Equal(t, "B:2", listOfA())
	unknown := web.get("/v1/recommendations?product=never-asked")
	assert.Equal(t, http.StatusServiceUnavailable, unknown.status)
	assert.NotContains(t, unknown.text, "127.0.0.1")

	proxy.Set(nil)
	assert.Zero(t, web.end(syscall.SIGTERM))
}

func TestSlowReportsAreMergedLimitedAndStarveNoOne(t *testing.T) {
	t.Parallel()
	const (
		requests          = 40
		differentReports  = 8
		searchesInAReport = 4
		mostAtOnce        = 3
	)
	s := newShop(t)
	s.load(baskets(1, "A B"), "--sync")
	proxy := s.proxied()
	web := s.serve()
	var searches atomic.Int64
	release := make(chan struct{})
	proxy.Set(func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		if strings.HasSuffix(r.URL.Path, "-order-items/_search") {
			searches.Add(1)
			<-release
		}
		next.ServeHTTP(w, r)
	})

	var reports sync.WaitGroup
	for i := range requests {
		path := fmt.Sprint("/v1/reports/sales?limit=", 1+i%differentReports)
		reports.Go(func() { assert.Equal(t, http.StatusOK, web.admin(path).status) })
	}
	eventually(t, "reports are running", func() bool { return searches.Load() == mostAtOnce })
	assert.Equal(t, http.StatusOK, web.get("/v1/recommendations?product=A").status)
	assert.Equal(t, http.StatusOK, web.offer(view("1", "c", "A")).status)
	assert.EqualValues(t, mostAtOnce, searches.Load())

	close(release)
	reports.Wait()
	assert.EqualValues(t, differentReports*searchesInAReport, searches.Load(), "each report makes its searches once")
}
