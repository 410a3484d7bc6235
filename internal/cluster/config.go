package cluster

import (
	"crypto/tls"
	"crypto/x509"
	"encoding/base64"
	"errors"
	"net"
	"net/http"
	"net/url"
	"os"
	"strings"
	"time"

	"recs/internal/base/advice"
)

const (
	// DefaultTimeout bounds one request.
	DefaultTimeout = 2 * time.Minute
	// DefaultPatience is how long a failing request is retried. It outlasts the restart of a node.
	DefaultPatience = 2 * time.Minute

	dialTimeout = 5 * time.Second
)

// Config says how to reach a cluster.
type Config struct {
	URLs []string
	// CloudID, if it is set, takes the place of URLs.
	CloudID  string
	APIKey   string
	Username string
	Password string
	// SigningRegion has requests signed for Amazon OpenSearch Service. If it is empty,
	// they are signed only for a domain's own host name, and only if there are no other credentials.
	SigningRegion string
	CAFile        string
	Timeout       time.Duration
	Patience      time.Duration
}

// errBadURL does not repeat the URL, which may hold a password.
var errBadURL = errors.New("the cluster URL must look like https://host:9200; " +
	"give credentials with RECS_USERNAME and RECS_PASSWORD, or RECS_API_KEY")

func (c Config) addresses() ([]*url.URL, error) {
	texts := c.URLs
	if c.CloudID != "" {
		text, err := cloudURL(c.CloudID)
		if err != nil {
			return nil, err
		}
		texts = []string{text}
	}
	var addresses []*url.URL
	for _, text := range texts {
		address, err := parseAddress(text)
		if err != nil {
			return nil, err
		}
		if isCollection(address) {
			return nil, errCollection
		}
		addresses = append(addresses, address)
	}
	return addresses, nil
}

func parseAddress(text string) (*url.URL, error) {
	address, err := url.Parse(strings.TrimRight(strings.TrimSpace(text), "/"))
	if err != nil || address.Host == "" {
		return nil, errBadURL
	}
	if address.Scheme != "http" && address.Scheme != "https" {
		return nil, errBadURL
	}
	// A password with an unescaped "/", "?" or "#" ends the host early, and would be shown as part of the address.
	if strings.Contains(address.Path+address.RawQuery+address.Fragment, "@") {
		return nil, errBadURL
	}
	return address, nil
}

// cloudURL decodes "name:base64(host[:port]$cluster$kibana)".
func cloudURL(cloudID string) (string, error) {
	encoded := cloudID[strings.LastIndex(cloudID, ":")+1:]
	decoded, err := base64.StdEncoding.DecodeString(encoded)
	host, services, hasServices := strings.Cut(string(decoded), "$")
	if err != nil || !hasServices {
		return "", advice.Errorf("%s is not a Cloud ID; copy it from the deployment's page", advice.Named("cloud-id"))
	}
	subdomain, _, _ := strings.Cut(services, "$")
	return "https://" + subdomain + "." + host, nil
}

// roundTripper looks for AWS credentials only if it signs, and not before its first request.
func (c Config) roundTripper(addresses []*url.URL) (http.RoundTripper, error) {
	region, err := c.regionToSignFor(addresses)
	if err != nil {
		return nil, err
	}
	transport, err := c.httpTransport()
	if err != nil {
		return nil, err
	}
	if region == "" {
		return transport, nil
	}
	return newSigner(transport, region), nil
}

func (c Config) httpTransport() (*http.Transport, error) {
	transport := &http.Transport{
		Proxy:               http.ProxyFromEnvironment,
		DialContext:         (&net.Dialer{Timeout: dialTimeout}).DialContext,
		TLSHandshakeTimeout: 2 * dialTimeout,
		MaxIdleConnsPerHost: 64,
		IdleConnTimeout:     time.Minute,
		// Compressing replies costs the cluster more than sending them.
		DisableCompression: true,
	}
	if c.CAFile == "" {
		return transport, nil
	}
	pem, err := os.ReadFile(c.CAFile)
	if err != nil {
		return nil, advice.Errorf("read %s: %w", advice.Named("ca-file"), err)
	}
	roots := x509.NewCertPool()
	if !roots.AppendCertsFromPEM(pem) {
		return nil, advice.Errorf("%s %s holds no PEM certificate", advice.Named("ca-file"), c.CAFile)
	}
	transport.TLSClientConfig = &tls.Config{RootCAs: roots, MinVersion: tls.VersionTLS12}
	return transport, nil
}
