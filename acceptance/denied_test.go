package acceptance_test

import (
	"fmt"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"recs/internal/testkit"
)

// refuseWith answers with a status each request that matches.
func refuseWith(status int, matches func(*http.Request) bool) testkit.Fault {
	return func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		if !matches(r) {
			next.ServeHTTP(w, r)
			return
		}
		w.WriteHeader(status)
		fmt.Fprintf(w, `{"error":{"type":"security_exception","reason":"injected"},"status":%d}`, status)
	}
}

func TestADenialOfTheShopsIndexStopsNoEvent(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	index := s.buildStrictIndex("-1")
	s.load(baskets(1, "A B"))
	s.ok("sync", "--products-index", index, "--products-id-field", "sku")
	s.dataDir()
	s.proxied().Set(refuseWith(http.StatusForbidden, func(r *http.Request) bool {
		return strings.Contains(r.URL.Path, index)
	}))
	s.expectOwnIndexDenied(index)
}

// expectOwnIndexDenied wants events to be taken and counted, and all that needs the index to say so once.
func (s *shop) expectOwnIndexDenied(index string) {
	denial := "may not read the shop's own index " + index
	web := s.serve()
	web.post(view("1", "c", "A"))
	eventually(s.t, "the event is indexed", func() bool { return s.rows("products") == "A:1" })
	web.drainAndStop()
	assert.Equal(s.t, 1, strings.Count(web.stderr.String(), "may lack their product's category"), web.stderr.String())

	s.load(view("2", "c", "B"))
	assert.Equal(s.t, "A:1 B:1", s.rows("products"))
	assert.Contains(s.t, s.run("report", "products").stderr, denial)

	for _, line := range []string{"sync", "recommend A", "export"} {
		message := s.fails(exitFailed, strings.Fields(line)...)
		assert.Equal(s.t, 1, strings.Count(message, denial), "%s: %s", line, message)
		assert.Contains(s.t, message, "--print-roles", line)
	}
	status := s.run("status")
	assert.Equal(s.t, exitFailed, status.code)
	assert.Contains(s.t, status.stdout+status.stderr, denial)
}

func TestARefusalIsNotKeptAsTheSelfTestsVerdict(t *testing.T) {
	t.Parallel()
	s := elasticShop(t, "auto")
	s.load(baskets(1, "A B"))
	proxy := s.proxied()
	refusals := []struct {
		status int
		path   string
	}{
		{status: http.StatusForbidden, path: "/_index_template/"},
		// An installation goes on without the pivots that it is denied.
		{status: http.StatusForbidden, path: "/_transform/"},
		{status: http.StatusTooManyRequests, path: "/_index_template/"},
		{status: http.StatusServiceUnavailable, path: "/_index_template/"},
	}
	for _, refusal := range refusals {
		var met atomic.Bool
		proxy.Set(refuseWith(refusal.status, func(r *http.Request) bool {
			matches := r.Method == http.MethodPut && strings.HasPrefix(r.URL.Path, refusal.path+s.Named("test-"))
			met.CompareAndSwap(false, matches)
			return matches
		}))
		synced := s.ok("sync", "--force", "--retry-for", "200ms")
		require.True(t, met.Load(), "the self-test was tried again before %v", refusal)
		assert.Equal(t, "builtin", synced.Get("engine").Str)
		assert.Contains(t, s.run("status").stdout, fmt.Sprint(refusal.status))
	}
	verdict, err := s.Shop().SelfTest.Load(t.Context())
	require.NoError(t, err)
	assert.Zero(t, verdict)
}
