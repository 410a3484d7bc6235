package server

import (
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/danielgtaylor/huma/v2"
	"github.com/stretchr/testify/require"
)

const (
	adminToken    = "the-admin-token"
	viewerToken   = "the-viewer-token"
	storefrontKey = "the-storefront-key"
	ingestKey     = "the-ingest-key"
	signingSecret = "the-signing-secret"
)

// testAPI is the whole API over a fake shop. Requests go straight to its handler.
type testAPI struct {
	t       *testing.T
	shop    *fakeShop
	handler http.Handler
}

func withEverySecret() Options {
	return Options{
		AdminToken:    adminToken,
		ViewerToken:   viewerToken,
		StorefrontKey: storefrontKey,
		IngestKey:     ingestKey,
		SigningSecret: signingSecret,
	}
}

func newAPI(t *testing.T, options Options) *testAPI {
	shop := newFakeShop()
	return &testAPI{t: t, shop: shop, handler: newHandler(options, shop.features())}
}

// change adds something to a request, such as a credential.
type change func(*http.Request)

var (
	asAdmin      = withBearer(adminToken)
	asViewer     = withBearer(viewerToken)
	asStorefront = withParameter("key", storefrontKey)
)

func withHeader(name, value string) change {
	return func(r *http.Request) { r.Header.Set(name, value) }
}

func withBearer(token string) change {
	return withHeader("Authorization", "Bearer "+token)
}

func withCookie(cookie *http.Cookie) change {
	return func(r *http.Request) { r.AddCookie(cookie) }
}

func withParameter(name, value string) change {
	return func(r *http.Request) {
		query := r.URL.Query()
		query.Set(name, value)
		r.URL.RawQuery = query.Encode()
	}
}

func withSignatureOf(customerID string) change {
	given := signatureFor(signingSecret, customerID, time.Hour)
	return func(r *http.Request) {
		withParameter("expires", given.expires)(r)
		withParameter("signature", given.mac)(r)
	}
}

func signatureFor(secret, subject string, life time.Duration) signature {
	expires := time.Now().Add(life).Unix()
	return signature{expires: strconv.FormatInt(expires, 10), mac: Sign(secret, subject, expires)}
}

func (a *testAPI) send(method, target, body string, changes ...change) *httptest.ResponseRecorder {
	request := httptest.NewRequestWithContext(a.t.Context(), method, target, strings.NewReader(body))
	for _, apply := range changes {
		apply(request)
	}
	reply := httptest.NewRecorder()
	a.handler.ServeHTTP(reply, request)
	return reply
}

func (a *testAPI) get(target string, changes ...change) *httptest.ResponseRecorder {
	return a.send(http.MethodGet, target, "", changes...)
}

func (a *testAPI) post(target, body string, changes ...change) *httptest.ResponseRecorder {
	return a.send(http.MethodPost, target, body, changes...)
}

var asForm = withHeader("Content-Type", "application/x-www-form-urlencoded")

func (a *testAPI) signIn(changes ...change) *http.Cookie {
	a.t.Helper()
	return cookieOf(a.t, a.post("/signin", "token="+adminToken, append(changes, asForm)...))
}

func cookieOf(t *testing.T, reply *httptest.ResponseRecorder) *http.Cookie {
	t.Helper()
	cookie, err := http.ParseSetCookie(reply.Header().Get("Set-Cookie"))
	require.NoError(t, err)
	return cookie
}

// decode requires a success, and gives its JSON.
func decode[T any](t *testing.T, reply *httptest.ResponseRecorder) T {
	t.Helper()
	require.Equal(t, http.StatusOK, reply.Code, reply.Body.String())
	require.Equal(t, jsonMediaType, reply.Header().Get("Content-Type"))
	var value T
	require.NoError(t, unmarshal(reply.Body.Bytes(), &value))
	return value
}

// requireProblem requires a problem of some status, and gives its detail.
func requireProblem(t *testing.T, status int, reply *httptest.ResponseRecorder) string {
	t.Helper()
	require.Equal(t, status, reply.Code, reply.Body.String())
	require.Equal(t, problemMediaType, reply.Header().Get("Content-Type"))
	var problem huma.ErrorModel
	require.NoError(t, unmarshal(reply.Body.Bytes(), &problem))
	require.Equal(t, status, problem.Status)
	return problem.Detail
}
