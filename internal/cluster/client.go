package cluster

import (
	"cmp"
	"fmt"
	"net/url"
	"strings"
	"sync/atomic"
	"time"

	"github.com/elastic/elastic-transport-go/v8/elastictransport"
	"github.com/elastic/go-elasticsearch/v8/esapi"
)

// Client is safe for concurrent use.
type Client struct {
	// transport is used bare, because elasticsearch.Client refuses every server but Elasticsearch.
	transport esapi.Transport
	name      string
	nodes     int
	timeout   time.Duration
	patience  time.Duration
	// reached says that the cluster has answered at least once. Copies of the client share it.
	reached *atomic.Bool
}

// New checks the configuration. It sends no request.
func New(config Config) (*Client, error) {
	addresses, err := config.addresses()
	if err != nil {
		return nil, err
	}
	roundTripper, err := config.roundTripper(addresses)
	if err != nil {
		return nil, err
	}
	transport, err := elastictransport.NewClient(
		elastictransport.WithURLs(addresses...),
		elastictransport.WithAPIKey(config.APIKey),
		elastictransport.WithBasicAuth(config.Username, config.Password),
		elastictransport.WithTransport(roundTripper),
		elastictransport.WithUserAgent("recs"),
		elastictransport.WithDisableRetry(),
	)
	if err != nil {
		return nil, fmt.Errorf("set up the cluster client: %w", err)
	}
	return &Client{
		transport: loggingTransport{next: transport},
		name:      withoutCredentials(addresses),
		nodes:     len(addresses),
		timeout:   cmp.Or(config.Timeout, DefaultTimeout),
		patience:  cmp.Or(config.Patience, DefaultPatience),
		reached:   new(atomic.Bool),
	}, nil
}

func withoutCredentials(addresses []*url.URL) string {
	var texts []string
	for _, address := range addresses {
		texts = append(texts, address.Scheme+"://"+address.Host+address.Path)
	}
	return strings.Join(texts, ",")
}

// Name is the cluster's address without credentials.
func (c *Client) Name() string {
	return c.name
}

// WithPatience returns a client that gives up retrying after d.
func (c *Client) WithPatience(d time.Duration) *Client {
	clone := *c
	clone.patience = d
	return &clone
}

// withoutRetries returns a client that tries each request once. A patience of 0 would have no end.
func (c *Client) withoutRetries() *Client {
	return c.WithPatience(time.Nanosecond)
}

func (c *Client) withTimeout(d time.Duration) *Client {
	clone := *c
	clone.timeout = d
	return &clone
}
