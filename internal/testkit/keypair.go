package testkit

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"net"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

// KeyPair names two PEM files.
type KeyPair struct {
	Certificate, Key string
}

// NewKeyPair makes a self-signed certificate for loopback, which a server or a client may show.
func NewKeyPair(tb testing.TB) KeyPair {
	tb.Helper()
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	require.NoError(tb, err)
	template := &x509.Certificate{
		Subject:     pkix.Name{CommonName: "recs test"},
		IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1)},
		NotBefore:   time.Now().Add(-time.Hour),
		NotAfter:    time.Now().Add(time.Hour),
	}
	certificate, err := x509.CreateCertificate(rand.Reader, template, template, key.Public(), key)
	require.NoError(tb, err)
	encodedKey, err := x509.MarshalPKCS8PrivateKey(key)
	require.NoError(tb, err)

	write := func(kind string, content []byte) string {
		path := filepath.Join(tb.TempDir(), "file.pem")
		require.NoError(tb, os.WriteFile(path, pem.EncodeToMemory(&pem.Block{Type: kind, Bytes: content}), 0o600))
		return path
	}
	return KeyPair{Certificate: write("CERTIFICATE", certificate), Key: write("PRIVATE KEY", encodedKey)}
}
