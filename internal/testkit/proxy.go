package testkit

import (
	"crypto/x509"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"
)

// Proxy stands in front of a cluster.
type Proxy struct {
	URL string

	server  *httptest.Server
	cluster http.Handler
	mutex   sync.Mutex
	fault   Fault
}

// NewProxy passes everything on until it is given a fault. It speaks TLS if secure is set.
func NewProxy(tb testing.TB, target string, secure bool) *Proxy {
	tb.Helper()
	address, err := url.Parse(target)
	require.NoError(tb, err)
	forward := httputil.NewSingleHostReverseProxy(address)
	forward.ErrorHandler = func(w http.ResponseWriter, _ *http.Request, _ error) {
		w.WriteHeader(http.StatusBadGateway)
	}

	p := &Proxy{cluster: forward}
	p.server = httptest.NewUnstartedServer(http.HandlerFunc(p.serve))
	if secure {
		p.server.StartTLS()
	} else {
		p.server.Start()
	}
	p.URL = p.server.URL
	tb.Cleanup(p.Close)
	return p
}

// Set replaces the fault; nil mends it.
func (p *Proxy) Set(fault Fault) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.fault = fault
}

// Certificate is the one that a secure proxy shows.
func (p *Proxy) Certificate() *x509.Certificate {
	return p.server.Certificate()
}

// Close stops the proxy before its test ends.
func (p *Proxy) Close() {
	p.server.Close()
}

func (p *Proxy) serve(w http.ResponseWriter, r *http.Request) {
	// Faults look into replies, so those must not be compressed.
	r.Header.Set("Accept-Encoding", "identity")
	p.mutex.Lock()
	fault := p.fault
	p.mutex.Unlock()
	if fault == nil {
		p.cluster.ServeHTTP(w, r)
		return
	}
	fault(w, r, p.cluster)
}
