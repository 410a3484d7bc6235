package server

import (
	"bytes"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/rs/zerolog"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"recs/internal/events/collector"
)

func TestABatchWithSomeGoodEventsSucceeds(t *testing.T) {
	api := newAPI(t, withEverySecret())
	api.shop.receipt = collector.Receipt{
		Accepted: 2,
		Rejected: 1,
		Errors:   []collector.Rejection{{Index: 1, Reason: "no type"}},
	}
	assert.Equal(t, api.shop.receipt, decode[collector.Receipt](t, api.post("/v1/events", "[]", asStorefront)))
}

func TestAnEmptyBatchSucceeds(t *testing.T) {
	api := newAPI(t, withEverySecret())
	api.shop.receipt = collector.Receipt{}
	reply := api.post("/v1/events", "[]", asStorefront)
	assert.Equal(t, http.StatusOK, reply.Code)
	assert.JSONEq(t, `{"accepted": 0, "rejected": 0}`, reply.Body.String())
}

func TestABatchOfOnlyBadEventsIsAProblemWithAReceipt(t *testing.T) {
	api := newAPI(t, withEverySecret())
	api.shop.receipt = collector.Receipt{Rejected: 1, Errors: []collector.Rejection{{ID: "e1", Reason: "no type"}}}
	reply := api.post("/v1/events", "{}", asStorefront)
	requireProblem(t, http.StatusBadRequest, reply)
	assert.JSONEq(t, `{
		"title": "Bad Request", "status": 400, "detail": "no type",
		"accepted": 0, "rejected": 1, "errors": [{"index": 0, "id": "e1", "reason": "no type"}]
	}`, reply.Body.String())
}

func TestARefusedBatchSaysWhetherToSendItAgain(t *testing.T) {
	api := newAPI(t, withEverySecret())
	for _, c := range []struct {
		refusal    error
		status     int
		retryAfter string
	}{
		{refusal: collector.ErrMalformed, status: http.StatusBadRequest},
		{refusal: collector.ErrTooMany, status: http.StatusRequestEntityTooLarge},
		{refusal: collector.ErrTooFast, status: http.StatusTooManyRequests, retryAfter: "1"},
		{refusal: collector.ErrUnavailable, status: http.StatusServiceUnavailable, retryAfter: "1"},
	} {
		api.shop.failure = c.refusal
		reply := api.post("/v1/events", "{}", asStorefront)
		requireProblem(t, c.status, reply)
		assert.Equal(t, c.retryAfter, reply.Header().Get("Retry-After"), c.refusal)
	}
}

func TestAFullDiskIsLoggedOnceAndHoldsNoMemory(t *testing.T) {
	const body = "{}"
	shop := newFakeShop()
	shop.failure = collector.ErrUnavailable
	events := newEventHandlers(credentialsOf(withEverySecret(), "tea", new(signedOut)), shop)
	events.bodies = newBodyReader(int64(len(body)))

	var log bytes.Buffer
	ctx := zerolog.New(&log).WithContext(t.Context())
	for range 3 {
		request := httptest.NewRequestWithContext(ctx, http.MethodPost, "/v1/events", strings.NewReader(body))
		require.ErrorIs(t, events.collect(httptest.NewRecorder(), request), collector.ErrUnavailable)
	}
	assert.Equal(t, 1, strings.Count(log.String(), "refusing events"))
}

// senderWith is what the collector is told of whoever posts with the changes.
func (a *testAPI) senderWith(changes ...change) collector.Sender {
	a.t.Helper()
	a.shop.senders = nil
	a.post("/v1/events", "{}", changes...)
	require.Len(a.t, a.shop.senders, 1)
	return a.shop.senders[0]
}

func TestOnlyASecretMakesASenderTrusted(t *testing.T) {
	api := newAPI(t, withEverySecret())
	assert.True(t, api.senderWith(asAdmin).Trusted)
	assert.True(t, api.senderWith(withBearer(ingestKey)).Trusted)
	assert.True(t, api.senderWith(withParameter("key", ingestKey)).Trusted)
	assert.False(t, api.senderWith(asStorefront).Trusted)
	assert.False(t, api.senderWith(withCookie(api.signIn())).Trusted)

	withNoKeys := newAPI(t, Options{AdminToken: adminToken})
	assert.False(t, withNoKeys.senderWith(withBearer(""), withParameter("key", "")).Trusted)
}

func TestAPublicSenderIsKnownByAddressAndSignature(t *testing.T) {
	api := newAPI(t, withEverySecret())
	fromShopper := func(r *http.Request) { r.RemoteAddr = "203.0.113.7:4000" }
	sender := api.senderWith(asStorefront, fromShopper, withSignatureOf("ann"), withHeader("User-Agent", "Firefox"))
	assert.Equal(t, "Firefox", sender.Agent)
	assert.Equal(t, "203.0.113.7", sender.Address)
	require.NotNil(t, sender.HasSignature)
	assert.True(t, sender.HasSignature("ann"))
	assert.False(t, sender.HasSignature("bob"))

	signingNobody := newAPI(t, Options{AdminToken: adminToken})
	assert.Nil(t, signingNobody.senderWith().HasSignature)
}
