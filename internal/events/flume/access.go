package flume

import (
	"crypto/tls"
	"crypto/x509"
	"net"
	"net/netip"
	"os"
	"slices"
	"strings"

	"recs/internal/base/advice"
)

// Options configure a Listener.
type Options struct {
	Listen string
	// Allow has the only addresses and networks that may connect. If it is empty, any may.
	Allow []string
	// TLSCert and TLSKey are PEM files. With them, every sender must speak TLS.
	TLSCert, TLSKey string
	// ClientCA is a PEM file. With it, every sender must show a certificate that one of its authorities signed.
	ClientCA string
}

// access says who may send.
type access struct {
	allowed []netip.Prefix
	// tls is nil for none.
	tls *tls.Config
}

// accessAt refuses options that would let anyone on the network send trusted events.
func (o Options) accessAt(host net.IP) (access, error) {
	if !host.IsLoopback() && len(o.Allow) == 0 && o.ClientCA == "" {
		return access{}, advice.Errorf("%s is not a loopback address and Flume's events are trusted, "+
			"so name the senders with %s or %s", o.Listen, advice.Named("flume-allow"), advice.Named("flume-client-ca"))
	}
	var result access
	for _, text := range o.Allow {
		network, err := parseNetwork(strings.TrimSpace(text))
		if err != nil {
			return access{}, advice.Errorf("%s takes addresses and networks, such as 10.0.0.7 or 10.0.0.0/24, not %q",
				advice.Named("flume-allow"), text)
		}
		result.allowed = append(result.allowed, network)
	}
	if o.TLSCert == "" && o.TLSKey == "" && o.ClientCA == "" {
		return result, nil
	}
	config, err := o.loadTLS()
	if err != nil {
		return access{}, err
	}
	result.tls = config
	return result, nil
}

func parseNetwork(text string) (netip.Prefix, error) {
	if strings.Contains(text, "/") {
		return netip.ParsePrefix(text)
	}
	address, err := netip.ParseAddr(text)
	if err != nil {
		return netip.Prefix{}, err
	}
	address = address.Unmap()
	return address.Prefix(address.BitLen())
}

func (o Options) loadTLS() (*tls.Config, error) {
	certFlag, keyFlag := advice.Named("flume-tls-cert"), advice.Named("flume-tls-key")
	if o.TLSCert == "" || o.TLSKey == "" {
		return nil, advice.Errorf("TLS for Flume needs both %s and %s", certFlag, keyFlag)
	}
	certificate, err := tls.LoadX509KeyPair(o.TLSCert, o.TLSKey)
	if err != nil {
		return nil, advice.Errorf("read %s and %s: %w", certFlag, keyFlag, err)
	}
	config := &tls.Config{Certificates: []tls.Certificate{certificate}, MinVersion: tls.VersionTLS12}
	if o.ClientCA == "" {
		return config, nil
	}
	authorities, err := os.ReadFile(o.ClientCA)
	if err != nil {
		return nil, advice.Errorf("read %s: %w", advice.Named("flume-client-ca"), err)
	}
	config.ClientAuth = tls.RequireAndVerifyClientCert
	config.ClientCAs = x509.NewCertPool()
	if !config.ClientCAs.AppendCertsFromPEM(authorities) {
		return nil, advice.Errorf("%s has no PEM certificate; give %s one", o.ClientCA, advice.Named("flume-client-ca"))
	}
	return config, nil
}

func (a access) checkAddress(sender net.Addr) error {
	if len(a.allowed) == 0 {
		return nil
	}
	tcp, _ := sender.(*net.TCPAddr)
	// A socket that takes both families gives IPv4 addresses in IPv6's form.
	address := tcp.AddrPort().Addr().Unmap().WithZone("")
	if !slices.ContainsFunc(a.allowed, func(network netip.Prefix) bool { return network.Contains(address) }) {
		return advice.Errorf("%s is not in %s", address, advice.Named("flume-allow"))
	}
	return nil
}
