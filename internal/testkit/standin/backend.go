package standin

import (
	"bytes"
	"context"
	"io"
	"net/http"
	"net/http/httputil"
	"net/url"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/tidwall/gjson"
)

// backend is the real OpenSearch.
type backend struct {
	url string
}

// proxy passes requests on as they are.
func (b backend) proxy() http.Handler {
	target, _ := url.Parse(b.url)
	proxy := httputil.NewSingleHostReverseProxy(target)
	proxy.ErrorHandler = func(w http.ResponseWriter, _ *http.Request, _ error) {
		w.WriteHeader(http.StatusBadGateway)
	}
	return proxy
}

func (b backend) get(ctx context.Context, path string) (gjson.Result, error) {
	return b.send(ctx, http.MethodGet, path, nil)
}

func (b backend) sendJSON(ctx context.Context, method, path string, body object) (gjson.Result, error) {
	encoded, err := json.Marshal(body)
	if err != nil {
		return gjson.Result{}, err
	}
	return b.send(ctx, method, path, encoded)
}

// send returns a refusal if the backend answers with an error.
func (b backend) send(ctx context.Context, method, path string, body []byte) (gjson.Result, error) {
	request, err := http.NewRequestWithContext(ctx, method, b.url+path, bytes.NewReader(body))
	if err != nil {
		return gjson.Result{}, err
	}
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("Accept-Encoding", "identity")
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return gjson.Result{}, err
	}
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	if err != nil {
		return gjson.Result{}, err
	}
	reply := gjson.ParseBytes(text)
	if response.StatusCode >= http.StatusMultipleChoices {
		cause := reply.Get("error")
		return gjson.Result{}, refuse(response.StatusCode, cause.Get("type").Str, "%.2000s", cause.Raw)
	}
	return reply, nil
}

func pathOf(indices []string) string {
	return "/" + strings.Join(indices, ",")
}
