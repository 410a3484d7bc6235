package cluster

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"net/http"
	"strconv"
	"time"
	"unsafe"

	"github.com/elastic/go-elasticsearch/v8/esapi"
	"github.com/go-json-experiment/json"
	"github.com/rs/zerolog"
	"github.com/tidwall/gjson"
)

// maxReservedBytes bounds the memory that is set aside on the word of a reply's Content-Length.
const maxReservedBytes = 256 << 20

// Request is one call of the REST API. Path may carry a query string.
type Request struct {
	Method string `json:"method"`
	Path   string `json:"path"`
	Body   any    `json:"body"`
}

// Do sends a request, retrying failures that may pass, and returns the reply's body.
func (c *Client) Do(ctx context.Context, request Request) (string, error) {
	if request.Body == nil {
		return c.send(ctx, plainRequest{method: request.Method, path: request.Path})
	}
	return c.sendJSON(ctx, request.Body, func(body io.Reader) esapi.Request {
		return plainRequest{method: request.Method, path: request.Path, body: body}
	})
}

// Read gets a path that may not exist, in which case the result does not either.
func (c *Client) Read(ctx context.Context, path string) (gjson.Result, error) {
	reply, err := c.Do(ctx, Request{Method: http.MethodGet, Path: path})
	if err != nil {
		return gjson.Result{}, IgnoreNotFound(err)
	}
	return gjson.Parse(reply), nil
}

// send makes a request that has no body, retrying failures that may pass.
func (c *Client) send(ctx context.Context, request esapi.Request) (string, error) {
	return c.retryForReply(ctx, func() (string, error) { return c.once(ctx, request) })
}

// sendJSON is send for a request with a body. Each try uses its reader up, so build is called for each.
func (c *Client) sendJSON(ctx context.Context, body any, build func(body io.Reader) esapi.Request) (string, error) {
	encoded, err := encodeBody(body)
	if err != nil {
		return "", err
	}
	return c.retryForReply(ctx, func() (string, error) { return c.once(ctx, build(bytes.NewReader(encoded))) })
}

func encodeBody(body any) ([]byte, error) {
	encoded, err := json.Marshal(body)
	if err != nil {
		return nil, fmt.Errorf("encode a request: %w", err)
	}
	return encoded, nil
}

// once makes one try. It fails with an *Error, an *UnreachableError, or the reason why ctx ended.
func (c *Client) once(ctx context.Context, request esapi.Request) (string, error) {
	attempt, cancel := context.WithTimeout(ctx, c.timeout)
	defer cancel()
	response, err := request.Do(attempt, c.transport)
	if err != nil {
		return "", c.unanswered(ctx, err)
	}
	defer response.Body.Close()
	reply, err := readBody(response)
	if err != nil {
		return "", c.unanswered(ctx, err)
	}
	c.reached.Store(true)
	if response.IsError() {
		return "", newError(c.name, response.StatusCode, reply)
	}
	return reply, nil
}

// unanswered blames the cluster only if the caller was still waiting.
func (c *Client) unanswered(ctx context.Context, err error) error {
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	return &UnreachableError{Cluster: c.name, Err: err}
}

func readBody(response *esapi.Response) (string, error) {
	// A reply that does not tell its length is read all the same.
	length, _ := strconv.Atoi(response.Header.Get("Content-Length"))
	var body bytes.Buffer
	body.Grow(min(max(length, 0), maxReservedBytes) + bytes.MinRead)
	if _, err := body.ReadFrom(response.Body); err != nil {
		return "", err
	}
	// Scans move hundreds of megabytes, so the bytes are not copied. Nothing writes to the buffer again.
	return unsafe.String(unsafe.SliceData(body.Bytes()), body.Len()), nil
}

// plainRequest is an esapi.Request for any method and path.
type plainRequest struct {
	method, path string
	body         io.Reader
}

func (r plainRequest) Do(ctx context.Context, transport esapi.Transport) (*esapi.Response, error) {
	request, err := http.NewRequestWithContext(ctx, r.method, r.path, r.body)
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

// loggingTransport logs each request for debugging, and names the one that timed out. Paths hold no secrets.
type loggingTransport struct {
	next esapi.Transport
}

func (t loggingTransport) Perform(request *http.Request) (*http.Response, error) {
	ctx := request.Context()
	// The next transport changes the URL, so this is read first.
	what := request.Method + " " + request.URL.Path
	began := time.Now()
	response, err := t.next.Perform(request)
	zerolog.Ctx(ctx).Debug().Dur("ms", time.Since(began).Round(time.Millisecond)).Err(err).Msg(what)
	if err != nil && ctx.Err() != nil {
		return response, fmt.Errorf("%s got no answer: %w", what, context.DeadlineExceeded)
	}
	return response, err
}
