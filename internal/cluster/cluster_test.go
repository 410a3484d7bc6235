package cluster_test

import (
	"encoding/base64"
	"encoding/pem"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"recs/internal/cluster"
)

// answering is a client whose requests are answered by a function.
func answering(t *testing.T, answer func(path, body string) string) *cluster.Client {
	t.Helper()
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		fmt.Fprint(w, answer(r.URL.Path, string(body)))
	}))
	t.Cleanup(server.Close)
	client, err := cluster.New(cluster.Config{URLs: []string{"http://127.0.0.1:1", server.URL}, Patience: 300 * time.Millisecond})
	require.NoError(t, err)
	return client
}

func TestShortAnswersAreErrors(t *testing.T) {
	for reply, want := range map[string]string{
		`{"timed_out":true}`: "ran out of time",
		`{"_shards":{"total":2,"successful":1,"failed":1,"failures":[{"reason":{"reason":"disk broke"}}]}}`: "disk broke",
		`{"_shards":{"total":2,"successful":1,"failed":0}}`:                                                 "unavailable",
		`{"_scroll_id":"s","hits":{"total":{"value":2},"hits":[{"_id":"1"}]}}`:                              "1 of 2",
	} {
		client := answering(t, func(string, string) string { return reply })
		assert.ErrorContains(t, client.Scan(t.Context(), "i", cluster.Search{}, func(*cluster.Hit) error { return nil }), want)
	}
}

func TestBulkRetriesOnlyWhatFailedWithAFreshStamp(t *testing.T) {
	var bodies []string
	client := answering(t, func(path, body string) string {
		if strings.HasSuffix(path, "_search") {
			return `{"aggregations":{"clock":{"buckets":[{"to":1.5e12}]}}}`
		}
		if bodies = append(bodies, body); len(bodies) == 1 {
			return `{"errors":true,"items":[{"index":{"status":201}},{"index":{"status":429,"error":{"type":"busy"}}},{"index":{"status":400,"error":{"type":"mapper_parsing_exception"}}}]}`
		}
		return `{"errors":false,"items":[{"index":{"status":201}}]}`
	})
	var refused []string
	options := cluster.BulkOptions{StampFrom: "i", OnRefusal: func(o cluster.Outcome) error { refused = append(refused, o.ID); return nil }}
	require.NoError(t, client.Write(t.Context(), options, func(bulk *cluster.Bulk) error {
		for _, id := range []string{"a", "b\x01", "c"} {
			require.NoError(t, bulk.Add(cluster.Item{ID: id, Source: []byte(`{"n":1}`)}))
		}
		return nil
	}))
	assert.Equal(t, []string{"c"}, refused)
	require.Len(t, bodies, 2)
	assert.Equal(t, `["b\u0001"]`, gjson.Get(bodies[1], "..#.index._id").Raw)
	first, second := gjson.Get(bodies[0], "..1.ingested_at").Int(), gjson.Get(bodies[1], "..1.ingested_at").Int()
	assert.InDelta(t, 1.5e12, first, 60_000, "the cluster's clock, not this machine's")
	assert.Greater(t, second, first)

	forgetful := answering(t, func(string, string) string { return `{"errors":false,"items":[]}` })
	assert.ErrorContains(t, forgetful.Put(t.Context(), cluster.Ref{Index: "i", ID: "a"}, map[string]int{"n": 1}), "0 of 1 items")
}

func TestTopTermsAsksAgainWhileInDoubt(t *testing.T) {
	client := answering(t, func(_, body string) string {
		if gjson.Get(body, "aggs.top0.terms.shard_size").Int() < 10_000 {
			return `{"aggregations":{"top0":{"doc_count_error_upper_bound":4,"buckets":[{"key":"a","doc_count":9},{"key":"b","doc_count":7,"doc_count_error_upper_bound":4}]}}}`
		}
		return `{"aggregations":{"top0":{"doc_count_error_upper_bound":0,"buckets":[{"key":"b","doc_count":10},{"key":"a","doc_count":9}]}}}`
	})
	buckets, _, err := client.TopTerms(t.Context(), cluster.Over{Index: "i"}, cluster.Top{Field: "f", Limit: 1})
	require.NoError(t, err)
	assert.Equal(t, "b", buckets[0].Key)
}

func TestCredentialsAndTLS(t *testing.T) {
	server := httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprintf(w, `{"version":{"number":%q}}`, r.URL.Path+r.Header.Get("Authorization"))
	}))
	defer server.Close()
	ca := filepath.Join(t.TempDir(), "ca.pem")
	require.NoError(t, os.WriteFile(ca, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw}), 0o600))
	ask := func(config cluster.Config) (string, error) {
		config.URLs = []string{server.URL + "/es/"}
		client, err := cluster.New(config)
		require.NoError(t, err)
		found, err := client.Server(t.Context())
		return found.Version, err
	}
	_, err := ask(cluster.Config{})
	require.ErrorContains(t, err, "--ca-file")
	for want, config := range map[string]cluster.Config{"/es/APIKey k": {CAFile: ca, APIKey: "k"}, "/es/Basic dTpw": {CAFile: ca, Username: "u", Password: "p"}} {
		got, err := ask(config)
		require.NoError(t, err)
		assert.Equal(t, want, got)
	}
	client, err := cluster.New(cluster.Config{CloudID: "shop:" + base64.StdEncoding.EncodeToString([]byte("cloud.example:9243$abc$kibana"))})
	require.NoError(t, err)
	assert.Equal(t, "https://abc.cloud.example:9243", client.Name())
}
