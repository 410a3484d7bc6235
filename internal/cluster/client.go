// Package cluster is the only code that speaks HTTP to Elasticsearch or
// OpenSearch, and holds every difference between the two.
package cluster

import (
	"bytes"
	"cmp"
	"context"
	"crypto/tls"
	"crypto/x509"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"os"
	"strings"
	"sync/atomic"
	"time"
	"unsafe"

	"github.com/cenkalti/backoff/v5"
	"github.com/elastic/elastic-transport-go/v8/elastictransport"
	"github.com/elastic/go-elasticsearch/v8/esapi"
	"github.com/go-json-experiment/json"
	"github.com/rs/zerolog"
)

const (
	// DefaultTimeout bounds one request.
	DefaultTimeout = 2 * time.Minute
	// DefaultPatience is how long a failing request is retried. It outlasts the restart of a node.
	DefaultPatience = 2 * time.Minute

	dialTimeout = 5 * time.Second
	// A server that has never answered gets few tries, so that a mistyped address fails at once.
	triesBeforeContact = 8
)

// Config says how to reach a cluster.
type Config struct {
	URLs     []string
	CloudID  string
	APIKey   string
	Username string
	Password string
	CAFile   string
	Timeout  time.Duration
	Patience time.Duration
}

// Client is safe for concurrent use.
type Client struct {
	// The bare transport, because elasticsearch.Client refuses every server but Elasticsearch.
	transport esapi.Transport
	name      string
	nodes     int
	timeout   time.Duration
	patience  time.Duration
	reached   *atomic.Bool
}

// New checks the configuration. It sends no request.
func New(config Config) (*Client, error) {
	urls, err := config.addresses()
	if err != nil {
		return nil, err
	}
	httpTransport := &http.Transport{
		Proxy:               http.ProxyFromEnvironment,
		DialContext:         (&net.Dialer{Timeout: dialTimeout}).DialContext,
		TLSHandshakeTimeout: 2 * dialTimeout,
		MaxIdleConnsPerHost: 64,
		IdleConnTimeout:     time.Minute,
		// Compressing replies costs the cluster more than sending them.
		DisableCompression: true,
	}
	if config.CAFile != "" {
		pem, err := os.ReadFile(config.CAFile)
		if err != nil {
			return nil, fmt.Errorf("read --ca-file: %w", err)
		}
		roots := x509.NewCertPool()
		if !roots.AppendCertsFromPEM(pem) {
			return nil, fmt.Errorf("--ca-file %s holds no PEM certificate", config.CAFile)
		}
		httpTransport.TLSClientConfig = &tls.Config{RootCAs: roots, MinVersion: tls.VersionTLS12}
	}
	transport, err := elastictransport.NewClient(
		elastictransport.WithURLs(urls...),
		elastictransport.WithAPIKey(config.APIKey),
		elastictransport.WithBasicAuth(config.Username, config.Password),
		elastictransport.WithTransport(httpTransport),
		elastictransport.WithUserAgent("recs"),
		elastictransport.WithDisableRetry(),
	)
	if err != nil {
		return nil, fmt.Errorf("set up the cluster client: %w", err)
	}
	names := make([]string, len(urls))
	for i, address := range urls {
		names[i] = address.Scheme + "://" + address.Host + address.Path
	}
	return &Client{
		transport: logged{transport},
		name:      strings.Join(names, ","),
		nodes:     len(urls),
		timeout:   cmp.Or(config.Timeout, DefaultTimeout),
		patience:  cmp.Or(config.Patience, DefaultPatience),
		reached:   new(atomic.Bool),
	}, nil
}

func (c Config) addresses() ([]*url.URL, error) {
	texts := c.URLs
	if c.CloudID != "" {
		address, err := cloudAddress(c.CloudID)
		if err != nil {
			return nil, err
		}
		texts = []string{address}
	}
	urls := make([]*url.URL, len(texts))
	for i, text := range texts {
		address, err := url.Parse(strings.TrimRight(strings.TrimSpace(text), "/"))
		if err != nil || address.Host == "" || address.Scheme != "http" && address.Scheme != "https" || strings.Contains(address.Path+address.RawQuery+address.Fragment, "@") {
			// The text may hold a password, so it is not repeated.
			return nil, errors.New("the cluster URL must look like https://host:9200; give credentials with RECS_USERNAME and RECS_PASSWORD, or RECS_API_KEY")
		}
		urls[i] = address
	}
	return urls, nil
}

// cloudAddress decodes "name:base64(host[:port]$cluster$kibana)".
func cloudAddress(cloudID string) (string, error) {
	decoded, err := base64.StdEncoding.DecodeString(cloudID[strings.LastIndex(cloudID, ":")+1:])
	parts := strings.Split(string(decoded), "$")
	if err != nil || len(parts) < 2 {
		return "", errors.New("--cloud-id is not a Cloud ID; copy it from the deployment's page")
	}
	return "https://" + parts[1] + "." + parts[0], nil
}

// logged shows each request with --verbose, and names the one that timed out. Paths hold no secrets.
type logged struct{ esapi.Transport }

func (l logged) Perform(request *http.Request) (*http.Response, error) {
	began, path := time.Now(), request.URL.Path
	response, err := l.Transport.Perform(request)
	zerolog.Ctx(request.Context()).Debug().Dur("ms", time.Since(began).Round(time.Millisecond)).Err(err).Msg(request.Method + " " + path)
	if err != nil && request.Context().Err() != nil {
		err = fmt.Errorf("%s %s got no answer: %w", request.Method, path, context.DeadlineExceeded)
	}
	return response, err
}

// Name is the cluster's address without credentials.
func (c *Client) Name() string { return c.name }

// WithPatience returns a client that gives up retrying after d.
func (c *Client) WithPatience(d time.Duration) *Client {
	clone := *c
	clone.patience = d
	return &clone
}

// Request is one call of the REST API. Path may carry a query string.
type Request struct {
	Method string `json:"method"`
	Path   string `json:"path"`
	Body   any    `json:"body"`
}

// Do sends a request, retrying failures that may pass, and returns the reply's body.
func (c *Client) Do(ctx context.Context, request Request) (string, error) {
	return c.call(ctx, request.Body, func(body io.Reader) esapi.Request { return plainRequest{request, body} })
}

type plainRequest struct {
	Request
	body io.Reader
}

func (r plainRequest) Do(ctx context.Context, transport esapi.Transport) (*esapi.Response, error) {
	request, err := http.NewRequestWithContext(ctx, r.Method, r.Path, r.body)
	if err != nil {
		return nil, err
	}
	if r.body != nil {
		request.Header.Set("Content-Type", "application/json")
	}
	response, err := transport.Perform(request) //nolint:bodyclose // Client.once closes it.
	if err != nil {
		return nil, err
	}
	return &esapi.Response{StatusCode: response.StatusCode, Header: response.Header, Body: response.Body}, nil
}

// send is call for a request without a body.
func (c *Client) send(ctx context.Context, request esapi.Request) (string, error) {
	return c.call(ctx, nil, func(io.Reader) esapi.Request { return request })
}

func (c *Client) call(ctx context.Context, body any, build func(io.Reader) esapi.Request) (string, error) {
	var encoded []byte
	if body != nil {
		var err error
		if encoded, err = json.Marshal(body); err != nil {
			return "", fmt.Errorf("encode a request: %w", err)
		}
	}
	var reply string
	err := c.retry(ctx, func() (err error) {
		var reader io.Reader
		if encoded != nil {
			reader = bytes.NewReader(encoded)
		}
		reply, err = c.once(ctx, build(reader))
		return err
	})
	return reply, err
}

// retry repeats attempt until it works, fails for good, or patience runs out.
func (c *Client) retry(ctx context.Context, attempt func() error) error {
	pauses := backoff.NewExponentialBackOff()
	pauses.InitialInterval, pauses.MaxInterval = 20*time.Millisecond, 3*time.Second
	tries := 0
	_, err := backoff.Retry(ctx, func() (struct{}, error) {
		err := attempt()
		tries++
		if err != nil && (!Passing(err) || !c.reached.Load() && tries >= c.triesAllowed(err)) {
			err = backoff.Permanent(err)
		}
		return struct{}{}, err
	}, backoff.WithBackOff(pauses), backoff.WithMaxElapsedTime(c.patience))
	return err
}

func (c *Client) triesAllowed(err error) int {
	var dial *net.OpError
	if errors.As(err, &dial) && dial.Op == "dial" || errors.Is(err, context.DeadlineExceeded) {
		return c.nodes
	}
	return max(c.nodes, triesBeforeContact)
}

func (c *Client) once(ctx context.Context, request esapi.Request) (string, error) {
	attempt, cancel := context.WithTimeout(ctx, c.timeout)
	defer cancel()
	var body bytes.Buffer
	response, err := request.Do(attempt, c.transport)
	if err == nil {
		defer response.Body.Close()
		body.Grow(contentLength(response.Header) + bytes.MinRead)
		_, err = body.ReadFrom(response.Body)
	}
	if err != nil {
		if ctx.Err() != nil {
			return "", context.Cause(ctx)
		}
		return "", &UnreachableError{Cluster: c.name, Err: err}
	}
	c.reached.Store(true)
	// Scans move hundreds of megabytes, and nothing writes to the buffer again.
	reply := unsafe.String(unsafe.SliceData(body.Bytes()), body.Len())
	if response.IsError() {
		return "", newError(c.name, response.StatusCode, reply)
	}
	return reply, nil
}

func contentLength(header http.Header) (length int) {
	_, _ = fmt.Sscan(header.Get("Content-Length"), &length)
	return min(max(length, 0), 1<<28)
}
