package acceptance_test

import (
	"crypto/hmac"
	"crypto/sha256"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// accessLevel is what a credential gives, or a route needs. Each includes those before it.
type accessLevel int

const (
	anyone accessLevel = iota
	storefront
	admin
)

// levelByOpenRoute holds whatever the API gains to be the admin's, until it is listed here.
var levelByOpenRoute = map[string]accessLevel{
	"/healthz":            anyone,
	"/readyz":             anyone,
	"/openapi.json":       anyone,
	"/recs.js":            anyone,
	"/v1/recommendations": storefront,
	"/v1/events":          storefront,
}

type credential struct {
	name    string
	level   accessLevel
	query   string
	headers []string
}

var credentials = []credential{
	{name: "none", level: anyone},
	{
		name:    "wrong ones",
		level:   anyone,
		query:   "&key=wrong",
		headers: []string{"Authorization", "Bearer wrong", "Cookie", "recs_session=9999999999.00"},
	},
	{name: "the storefront's key", level: storefront, query: "&key=shop-key"},
	{
		name:    "the storefront's key as a token",
		level:   storefront,
		query:   "&key=shop-key",
		headers: []string{"Authorization", "Bearer shop-key"},
	},
	{name: "the admin's token", level: admin, headers: []string{"Authorization", "Bearer " + adminToken}},
}

func TestEveryRouteWithEveryCredential(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	s.load(baskets(1, "A B"), "--sync")
	web := s.serve("--storefront-key", "shop-key", "--signing-secret", signingSecret)

	for route, methods := range methodsByRoute(t, web) {
		for _, method := range methods {
			checkCredentials(t, web, strings.ToUpper(method), route)
		}
	}

	const forTheStorefront = `{"recommendations":[{"id":"B","name":"","source":"bought_together"}]}`
	assert.JSONEq(t, forTheStorefront, web.get("/v1/recommendations?product=A&key=shop-key&explain=1").text)
	assert.JSONEq(t, s.ok("recommend", "A").Raw, web.admin("/v1/recommendations?product=A").text)
	assert.JSONEq(t, s.report("overview").Raw, web.admin("/v1/reports/overview").text)
	filtered := web.get("/v1/recommendations?product=A&key=shop-key&filter=cost=3")
	assert.Equal(t, http.StatusBadRequest, filtered.status)

	checkSignatures(t, web)
	checkProblems(t, web)
}

// methodsByRoute has the routes of the API's description, the open ones and the dashboard's.
func methodsByRoute(t *testing.T, web *service) map[string][]string {
	methods := map[string][]string{"/": {"get"}}
	for route := range levelByOpenRoute {
		methods[route] = []string{"get"}
	}
	described := web.get("/openapi.json").Get("paths").Map()
	require.Greater(t, len(described), 12)
	for route, operations := range described {
		methods[route] = slices.Collect(maps.Keys(operations.Map()))
	}
	return methods
}

func checkCredentials(t *testing.T, web *service, method, route string) {
	t.Helper()
	needed, isOpen := levelByOpenRoute[route]
	if !isOpen {
		needed = admin
	}
	url := strings.NewReplacer("{id}", "7", "{name}", "searches").Replace(route) + "?product=A&field=type"
	body := "[]"
	statusIfAllowed := http.StatusOK
	switch {
	case method == "POST" && strings.HasPrefix(route, "/v1/rules"):
		body = `{"kind":"block","product":"A","for":"B"}`
		statusIfAllowed = http.StatusCreated
	case method == "DELETE":
		statusIfAllowed = http.StatusNotFound
	}

	for _, held := range credentials {
		want := http.StatusUnauthorized
		if held.level >= needed {
			want = statusIfAllowed
		}
		reply := web.call(method, url+held.query, body, held.headers...)
		assert.Equal(t, want, reply.status, "%s %s with %s: %s", method, url, held.name, reply.text)
	}
}

// checkSignatures signs by the manual's recipe, and not with the server's own code.
func checkSignatures(t *testing.T, web *service) {
	cases := map[string]struct {
		signedFor string
		life      time.Duration
		want      int
	}{
		"their own":          {signedFor: "7", life: time.Hour, want: http.StatusOK},
		"another customer's": {signedFor: "8", life: time.Hour, want: http.StatusUnauthorized},
		"expired":            {signedFor: "7", life: -time.Second, want: http.StatusUnauthorized},
		"too long-lived":     {signedFor: "7", life: 9999 * time.Hour, want: http.StatusUnauthorized},
	}
	for name, c := range cases {
		expires := time.Now().Add(c.life).Unix()
		mac := hmac.New(sha256.New, []byte(signingSecret))
		fmt.Fprintf(mac, "%s\n%d", c.signedFor, expires)
		path := fmt.Sprintf("/v1/customers/7/recently-viewed?expires=%d&signature=%x", expires, mac.Sum(nil))
		assert.Equal(t, c.want, web.get(path).status, name)
	}
}

func checkProblems(t *testing.T, web *service) {
	statusByPath := map[string]int{
		"/v1/recommendations?product=Z":         http.StatusNotFound,
		"/v1/recommendations":                   http.StatusBadRequest,
		"/v1/recommendations?product=A&limit=x": http.StatusBadRequest,
		"/v1/reports/weather":                   http.StatusNotFound,
		"/v1/reports/searches?since=soon":       http.StatusBadRequest,
		"/v1/facets?field=x&index=other":        http.StatusBadRequest,
		"/v1/events":                            http.StatusMethodNotAllowed,
		"/nowhere":                              http.StatusNotFound,
	}
	for path, want := range statusByPath {
		reply := web.admin(path)
		assert.Equal(t, want, reply.status, path)
		assert.Equal(t, "application/problem+json", reply.header.Get("Content-Type"), path)
	}
}
