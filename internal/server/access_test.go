package server

import (
	"maps"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

// routeAccess is who may call each route of the API.
var routeAccess = map[string]access{
	"GET /healthz": anyone,
	"GET /readyz":  anyone,
	"GET /recs.js": anyone,

	"GET /v1/recommendations": storefront,
	"POST /v1/events":         eventSender,

	"GET /v1/customers/{id}/recently-viewed": customer,
	"GET /v1/customers/{id}/recommendations": customer,
	"GET /v1/customers/{id}/searches":        customer,

	"GET /metrics":               staff,
	"GET /v1/dashboard":          staff,
	"GET /v1/facets":             staff,
	"GET /v1/facets/csv":         staff,
	"GET /v1/products":           staff,
	"GET /v1/reports":            staff,
	"GET /v1/reports/{name}":     staff,
	"GET /v1/reports/{name}/csv": staff,
	"GET /v1/rules":              staff,
	"GET /v1/rules/preview":      staff,
	"POST /v1/rules":             adminOnly,
	"DELETE /v1/rules/{id}":      adminOnly,
	"GET /v1/status":             staff,
}

// call makes a request that the route grants to whoever may call it.
func (a *testAPI) call(pattern string, credential change) int {
	method, path, _ := strings.Cut(pattern, " ")
	path = strings.NewReplacer("{id}", "ann", "{name}", "searches").Replace(path)
	return a.send(method, path+"?product=MUG", `{"kind":"hide","product":"TEA"}`, credential).Code
}

func TestEveryRouteHasItsAccessListed(t *testing.T) {
	var described []string
	for path, operations := range readOpenAPI(t).Paths {
		for method := range operations {
			described = append(described, strings.ToUpper(method)+" "+path)
		}
	}
	assert.ElementsMatch(t, slices.Collect(maps.Keys(routeAccess)), described)
}

func TestACredentialOpensOnlyItsOwnRoutes(t *testing.T) {
	api := newAPI(t, withEverySecret())
	everything := []access{storefront, eventSender, customer, staff, adminOnly}
	for _, c := range []struct {
		name       string
		credential change
		opens      []access
	}{
		{name: "nothing", credential: func(*http.Request) {}},
		{name: "admin token", credential: asAdmin, opens: everything},
		{name: "lower-case scheme", credential: withHeader("Authorization", "bearer "+adminToken), opens: everything},
		{name: "session", credential: withCookie(api.signIn()), opens: everything},
		{name: "storefront key", credential: asStorefront, opens: []access{storefront, eventSender}},
		{name: "ingest key as bearer", credential: withBearer(ingestKey), opens: []access{eventSender}},
		{name: "ingest key as key", credential: withParameter("key", ingestKey), opens: []access{eventSender}},
		{name: "own signature", credential: withSignatureOf("ann"), opens: []access{customer}},
		{name: "another customer's signature", credential: withSignatureOf("bob")},
		{name: "wrong token", credential: withBearer("wrong")},
		{name: "wrong key", credential: withParameter("key", "wrong")},
		{name: "other scheme", credential: withHeader("Authorization", "Basic "+adminToken)},
		{name: "admin token as key", credential: withParameter("key", adminToken)},
		{name: "admin token as token", credential: withParameter("token", adminToken)},
		{name: "storefront key as bearer", credential: withBearer(storefrontKey)},
		{name: "signing secret as bearer", credential: withBearer(signingSecret)},
	} {
		t.Run(c.name, func(t *testing.T) {
			for pattern, who := range routeAccess {
				status := api.call(pattern, c.credential)
				if who == anyone || slices.Contains(c.opens, who) {
					assert.Contains(t, []int{http.StatusOK, http.StatusCreated}, status, pattern)
				} else {
					assert.Equal(t, http.StatusUnauthorized, status, pattern)
				}
			}
		})
	}
}

func TestWithNoKeysOnlyTheStorefrontIsOpen(t *testing.T) {
	api := newAPI(t, Options{AdminToken: adminToken})
	for pattern, who := range routeAccess {
		want := http.StatusOK
		if who == adminOnly || who == staff || who == customer {
			want = http.StatusUnauthorized
		}
		assert.Equal(t, want, api.call(pattern, withBearer("")), pattern)
	}
}

func TestARefusalSaysWhatToSend(t *testing.T) {
	api := newAPI(t, withEverySecret())
	for target, advice := range map[string]string{
		"/v1/status":                 "Authorization: Bearer TOKEN",
		"/v1/recommendations":        "?key=",
		"/v1/customers/ann/searches": "?signature=",
	} {
		reply := api.get(target)
		assert.Contains(t, requireProblem(t, http.StatusUnauthorized, reply), advice)
		assert.Equal(t, "Bearer", reply.Header().Get("WWW-Authenticate"))
	}
}

func TestOnlyPublicRepliesMayBeStored(t *testing.T) {
	api := newAPI(t, withEverySecret())
	for _, c := range []struct {
		target     string
		credential change
		want       string
	}{
		{target: "/v1/recommendations?product=MUG", credential: asStorefront, want: ""},
		{target: "/recs.js", credential: asStorefront, want: "public, max-age=3600"},
		{target: "/v1/recommendations?product=MUG", credential: asAdmin, want: "no-store"},
		{target: "/v1/customers/ann/searches", credential: withSignatureOf("ann"), want: "no-store"},
		{target: "/v1/reports/searches/csv", credential: asAdmin, want: "no-store"},
	} {
		header := api.get(c.target, c.credential).Header()
		assert.Equal(t, c.want, header.Get("Cache-Control"), c.target)
		assert.Equal(t, "nosniff", header.Get("X-Content-Type-Options"), c.target)
	}
}

func TestOnlyListedOriginsMayReadRepliesAndNeverWithCookies(t *testing.T) {
	options := withEverySecret()
	options.Origins = []string{"https://shop.example"}
	api := newAPI(t, options)

	listed := api.get("/healthz", withHeader("Origin", "https://shop.example")).Header()
	assert.Equal(t, "https://shop.example", listed.Get("Access-Control-Allow-Origin"))
	assert.Empty(t, listed.Get("Access-Control-Allow-Credentials"))

	fromElsewhere := withHeader("Origin", "https://other.example")
	assert.Empty(t, api.get("/healthz", fromElsewhere).Header().Get("Access-Control-Allow-Origin"))
	withNoneListed := newAPI(t, withEverySecret()).get("/healthz", fromElsewhere)
	assert.Empty(t, withNoneListed.Header().Get("Access-Control-Allow-Origin"))
}
