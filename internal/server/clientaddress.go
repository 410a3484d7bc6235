package server

import (
	"net/http"
	"net/netip"
	"slices"
	"strings"
)

// clientAddress is the nearest address on the internet that a request came through. Only a machine of the
// shop's own network is believed about who came before it. It is empty if such a machine names nobody.
func clientAddress(r *http.Request) string {
	peer, ok := parseAddress(r.RemoteAddr)
	if ok && isOnInternet(peer) {
		return networkOf(peer)
	}
	hops := strings.Split(strings.Join(r.Header.Values("X-Forwarded-For"), ","), ",")
	furthest := ""
	for _, hop := range slices.Backward(hops) {
		address, ok := parseAddress(strings.TrimSpace(hop))
		if !ok {
			break
		}
		furthest = networkOf(address)
		if isOnInternet(address) {
			break
		}
	}
	return furthest
}

func parseAddress(text string) (netip.Addr, bool) {
	if withPort, err := netip.ParseAddrPort(text); err == nil {
		return withPort.Addr().Unmap(), true
	}
	address, err := netip.ParseAddr(text)
	return address.Unmap(), err == nil
}

// sharedAddresses are used within carriers' networks, and within many Kubernetes clusters.
var sharedAddresses = netip.MustParsePrefix("100.64.0.0/10")

func isOnInternet(address netip.Addr) bool {
	return address.IsGlobalUnicast() && !address.IsPrivate() && !sharedAddresses.Contains(address)
}

// networkOf takes all the IPv6 addresses of one subscriber for one.
func networkOf(address netip.Addr) string {
	const subscriberBits = 64
	if address.Is4() {
		return address.String()
	}
	return netip.PrefixFrom(address, subscriberBits).Masked().String()
}
