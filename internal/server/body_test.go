package server

import (
	"bytes"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/klauspost/compress/gzip"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"recs/internal/events/collector"
)

var asGzip = withHeader("Content-Encoding", "gzip")

func withLength(length int64) change {
	return func(r *http.Request) { r.ContentLength = length }
}

func compress(t *testing.T, text string) string {
	t.Helper()
	var compressed bytes.Buffer
	writer := gzip.NewWriter(&compressed)
	_, err := io.WriteString(writer, text)
	require.NoError(t, err)
	require.NoError(t, writer.Close())
	return compressed.String()
}

func TestTheCollectorGetsABodyAsItWasWritten(t *testing.T) {
	const batch = "{\"id\":\"1\"}\n{\"id\":\"2\"}\n"
	api := newAPI(t, withEverySecret())
	api.post("/v1/events", batch, asStorefront, withHeader("Content-Type", "text/plain"))
	api.post("/v1/events", compress(t, batch), asStorefront, asGzip)
	assert.Equal(t, []string{batch, batch}, api.shop.bodies)
}

func TestABodyPastTheLimitIsRefusedHoweverItComes(t *testing.T) {
	const unknownLength = -1
	api := newAPI(t, withEverySecret())
	largest := strings.Repeat(" ", collector.MaxBodyBytes)
	for name, reply := range map[string]*httptest.ResponseRecorder{
		"declared":   api.post("/v1/events", "", asStorefront, withLength(collector.MaxBodyBytes+1)),
		"chunked":    api.post("/v1/events", largest+" ", asStorefront, withLength(unknownLength)),
		"compressed": api.post("/v1/events", compress(t, largest+" "), asStorefront, asGzip),
	} {
		detail := requireProblem(t, http.StatusRequestEntityTooLarge, reply)
		assert.Equal(t, "a body may be up to 4 MiB; send smaller batches", detail, name)
	}
	assert.Empty(t, api.shop.senders)
	assert.Equal(t, http.StatusOK, api.post("/v1/events", largest, asStorefront).Code)
}

func TestBrokenGzipIsTheSendersFault(t *testing.T) {
	api := newAPI(t, withEverySecret())
	whole := compress(t, `{"id":"1"}`)
	for _, body := range []string{"", `{"id":"not compressed"}`, whole[:len(whole)-4]} {
		requireProblem(t, http.StatusBadRequest, api.post("/v1/events", body, asStorefront, asGzip))
	}
	assert.Empty(t, api.shop.bodies)
}

func readWith(t *testing.T, bodies *bodyReader, body io.Reader) (string, error) {
	request := httptest.NewRequestWithContext(t.Context(), http.MethodPost, "/v1/events", body)
	return bodies.read(httptest.NewRecorder(), request)
}

func TestBodiesInMemoryShareABudget(t *testing.T) {
	bodies := newBodyReader(10)
	held, err := readWith(t, bodies, strings.NewReader("123456"))
	require.NoError(t, err)

	_, err = readWith(t, bodies, strings.NewReader("123456"))
	assert.Equal(t, http.StatusTooManyRequests, statusOf(err))
	assert.NotErrorIs(t, err, collector.ErrMalformed)

	bodies.release(held)
	_, err = readWith(t, bodies, strings.NewReader("1234567890"))
	assert.NoError(t, err)
}

func TestABodyThatBreaksOffGivesItsBytesBack(t *testing.T) {
	bodies := newBodyReader(10)
	broken := io.MultiReader(strings.NewReader("123456"), iotest.ErrReader(io.ErrUnexpectedEOF))
	_, err := readWith(t, bodies, broken)
	require.ErrorIs(t, err, collector.ErrMalformed)

	_, err = readWith(t, bodies, strings.NewReader("1234567890"))
	assert.NoError(t, err)
}
