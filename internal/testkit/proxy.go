package testkit

import (
	"bytes"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/tidwall/gjson"
)

// Fault sees each request on its way to next.
type Fault func(w http.ResponseWriter, r *http.Request, next http.Handler)

// Proxy stands in front of a cluster.
type Proxy struct {
	*httptest.Server
	fault atomic.Pointer[Fault]
}

// NewProxy passes everything on until it is given a fault. It speaks TLS if secure is set.
func NewProxy(tb testing.TB, target string, secure bool) *Proxy {
	tb.Helper()
	address, _ := url.Parse(target)
	next := httputil.NewSingleHostReverseProxy(address)
	next.ErrorHandler = func(w http.ResponseWriter, _ *http.Request, _ error) { w.WriteHeader(http.StatusBadGateway) }
	p := new(Proxy)
	p.Server = httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		// Replies are looked into, so they must not be compressed.
		r.Header.Set("Accept-Encoding", "identity")
		if fault := p.fault.Load(); fault != nil && *fault != nil {
			(*fault)(w, r, next)
		} else {
			next.ServeHTTP(w, r)
		}
	}))
	if secure {
		p.StartTLS()
	} else {
		p.Start()
	}
	tb.Cleanup(p.Close)
	return p
}

// Set replaces the fault; nil mends it.
func (p *Proxy) Set(fault Fault) { p.fault.Store(&fault) }

// Down drops every connection.
func Down(http.ResponseWriter, *http.Request, http.Handler) { panic(http.ErrAbortHandler) }

// Flaky fails a third of the requests, some of them after the cluster has acted, and a third of the items of the rest.
func Flaky(seed uint64) Fault {
	var mutex sync.Mutex
	random := rand.New(rand.NewPCG(seed, 0))
	roll := func(n int) int {
		mutex.Lock()
		defer mutex.Unlock()
		return random.IntN(n)
	}
	items := FailItems(func(string) (int, string) {
		return map[int]int{0: http.StatusTooManyRequests}[roll(3)], "es_rejected_execution_exception"
	})
	return func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		switch roll(9) {
		case 0:
			w.WriteHeader(http.StatusTooManyRequests)
		case 1:
			w.WriteHeader(http.StatusServiceUnavailable)
		case 2:
			next.ServeHTTP(httptest.NewRecorder(), r)
			Down(w, r, next)
		default:
			items(w, r, next)
		}
	}
}

// FailItems keeps from the cluster each bulk item for whose lines judge gives a status other than 0.
func FailItems(judge func(lines string) (status int, kind string)) Fault {
	return func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		if !strings.HasSuffix(r.URL.Path, "/_bulk") {
			next.ServeHTTP(w, r)
			return
		}
		body, _ := io.ReadAll(r.Body)
		var passed bytes.Buffer
		var answers []string
		for lines := strings.SplitAfter(string(body), "\n"); len(lines) > 1; {
			size := 2
			if strings.HasPrefix(lines[0], `{"delete"`) {
				size = 1
			}
			item, answer := strings.Join(lines[:size], ""), ""
			if status, kind := judge(item); status != 0 {
				answer = fmt.Sprintf(`{"index":{"status":%d,"error":{"type":%q,"reason":"injected"}}}`, status, kind)
			} else {
				passed.WriteString(item)
			}
			answers, lines = append(answers, answer), lines[size:]
		}
		recorded := httptest.NewRecorder()
		if r.ContentLength, r.Body = int64(passed.Len()), io.NopCloser(&passed); r.ContentLength > 0 {
			next.ServeHTTP(recorded, r)
		}
		stored := gjson.GetBytes(recorded.Body.Bytes(), "items").Array()
		for i := range answers {
			if answers[i] == "" && len(stored) > 0 {
				answers[i], stored = stored[0].Raw, stored[1:]
			}
		}
		w.WriteHeader(recorded.Code)
		fmt.Fprintf(w, `{"errors":true,"items":[%s]}`, strings.Join(answers, ","))
	}
}
