package server

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestWhichPagesMayReadEachRoute(t *testing.T) {
	const elsewhere, local = "https://other.example", "http://localhost:3000"
	const list, events = "/v1/recommendations?product=MUG", "/v1/events"
	keyed := withEverySecret()
	keyless := Options{AdminToken: adminToken}
	listed := withEverySecret()
	listed.Origins = []string{"https://shop.example"}

	for name, c := range map[string]struct {
		options              Options
		target, origin, want string
	}{
		"a list":                   {options: keyed, target: list, origin: elsewhere, want: "*"},
		"a customer's searches":    {options: keyed, target: "/v1/customers/a/searches", origin: elsewhere, want: "*"},
		"a report":                 {options: keyed, target: "/v1/reports/searches", origin: elsewhere},
		"no key":                   {options: keyless, target: list, origin: elsewhere},
		"no key, on this machine":  {options: keyless, target: list, origin: local, want: local},
		"not listed":               {options: listed, target: list, origin: elsewhere},
		"a receipt, if not listed": {options: listed, target: events, origin: elsewhere, want: "*"},
	} {
		method := http.MethodGet
		if c.target == events {
			method = http.MethodPost
		}
		header := newAPI(t, c.options).send(method, c.target, "", withHeader("Origin", c.origin)).Header()
		assert.Equal(t, c.want, header.Get("Access-Control-Allow-Origin"), name)
		assert.Empty(t, header.Get("Access-Control-Allow-Credentials"), name)
	}
}

func TestOnlyTheDemoHasASampleStorefront(t *testing.T) {
	options := withEverySecret()
	assert.Equal(t, http.StatusNotFound, newAPI(t, options).get("/shop/").Code)
	options.SampleStorefront = http.RedirectHandler("/", http.StatusFound)
	assert.Equal(t, http.StatusFound, newAPI(t, options).get("/shop/").Code)
}
