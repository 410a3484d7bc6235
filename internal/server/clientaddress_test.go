package server

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestTheClientIsTheNearestAddressOnTheInternet(t *testing.T) {
	const (
		proxy   = "10.0.0.1:4000"
		shopper = "203.0.113.7"
		claimed = "198.51.100.9"
	)
	for _, c := range []struct {
		name, peer string
		forwarded  []string
		want       string
	}{
		{name: "no proxy", peer: shopper + ":4000", want: shopper},
		{name: "a stranger is not believed", peer: shopper + ":4000", forwarded: []string{claimed}, want: shopper},
		{name: "one proxy", peer: proxy, forwarded: []string{shopper}, want: shopper},
		{name: "a proxy on loopback", peer: "[::1]:4000", forwarded: []string{shopper}, want: shopper},
		{name: "a proxy in a cluster", peer: "100.64.0.1:4000", forwarded: []string{shopper}, want: shopper},
		{name: "two proxies", peer: proxy, forwarded: []string{shopper + ", 192.168.0.2"}, want: shopper},
		{name: "the client's own claim", peer: proxy, forwarded: []string{claimed + ", " + shopper}, want: shopper},
		{name: "a header for each hop", peer: proxy, forwarded: []string{claimed, shopper}, want: shopper},
		{name: "a hop with a port", peer: proxy, forwarded: []string{shopper + ":5000"}, want: shopper},
		{name: "an intranet", peer: proxy, forwarded: []string{"10.0.0.9, 10.0.0.2"}, want: "10.0.0.9"},
		{name: "a proxy that names nobody", peer: proxy, want: ""},
		{name: "an unreadable hop", peer: proxy, forwarded: []string{claimed + ", unknown"}, want: ""},
		{name: "IPv4 within IPv6", peer: "[::ffff:" + shopper + "]:4000", want: shopper},
		{name: "an IPv6 subscriber", peer: "[2001:db8:1:2:3:4:5:6]:4000", want: "2001:db8:1:2::/64"},
	} {
		request := &http.Request{RemoteAddr: c.peer, Header: http.Header{"X-Forwarded-For": c.forwarded}}
		assert.Equal(t, c.want, clientAddress(request), c.name)
	}
}
