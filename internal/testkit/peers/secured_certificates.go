package peers

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"net"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

// certifyNode writes a new authority's certificate, and the node's with its key. It gives the administrator's TLS.
func certifyNode(tb testing.TB, config string) *tls.Config {
	tb.Helper()
	authority := issueForNode(tb, "authority", nil)
	node := issueForNode(tb, "node", &authority)
	nodeKey, err := x509.MarshalPKCS8PrivateKey(node.PrivateKey)
	require.NoError(tb, err)
	files := map[string]*pem.Block{
		"ca.pem":   {Type: "CERTIFICATE", Bytes: authority.Leaf.Raw},
		"node.pem": {Type: "CERTIFICATE", Bytes: node.Leaf.Raw},
		"node.key": {Type: "PRIVATE KEY", Bytes: nodeKey},
	}
	for name, block := range files {
		writeSecured(tb, filepath.Join(config, name), string(pem.EncodeToMemory(block)))
	}

	roots := x509.NewCertPool()
	roots.AddCert(authority.Leaf)
	admin := issueForNode(tb, "admin", &authority)
	return &tls.Config{RootCAs: roots, Certificates: []tls.Certificate{admin}, MinVersion: tls.VersionTLS12}
}

// issueForNode makes a certificate for loopback. With no issuer, it is an authority's.
func issueForNode(tb testing.TB, name string, issuer *tls.Certificate) tls.Certificate {
	tb.Helper()
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	require.NoError(tb, err)
	template := &x509.Certificate{
		Subject:               pkix.Name{CommonName: name},
		NotBefore:             time.Now().Add(-time.Hour),
		NotAfter:              time.Now().Add(24 * time.Hour),
		IPAddresses:           []net.IP{net.IPv4(127, 0, 0, 1)},
		BasicConstraintsValid: true,
		IsCA:                  issuer == nil,
	}
	if issuer == nil {
		template.KeyUsage = x509.KeyUsageCertSign
		issuer = &tls.Certificate{Leaf: template, PrivateKey: key}
	}
	encoded, err := x509.CreateCertificate(rand.Reader, template, issuer.Leaf, key.Public(), issuer.PrivateKey)
	require.NoError(tb, err)
	leaf, err := x509.ParseCertificate(encoded)
	require.NoError(tb, err)
	return tls.Certificate{Certificate: [][]byte{encoded}, PrivateKey: key, Leaf: leaf}
}
