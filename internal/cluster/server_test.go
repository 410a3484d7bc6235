package cluster_test

import (
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"recs/internal/cluster"
)

// request is one that a test's server was sent.
type request struct {
	method, path, parameters, body string
}

type reply struct {
	status int
	body   string
}

func ok(body string) reply {
	return reply{status: http.StatusOK, body: body}
}

// server answers by a function, one request at a time, and notes what it was asked.
type server struct {
	url    string
	answer func(request) reply

	mutex    sync.Mutex
	received []request
}

func (s *server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body)
	asked := request{method: r.Method, path: r.URL.Path, parameters: r.URL.RawQuery, body: string(body)}
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.received = append(s.received, asked)
	answer := s.answer(asked)
	w.WriteHeader(answer.status)
	_, _ = io.WriteString(w, answer.body)
}

func (s *server) requests() []request {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return slices.Clone(s.received)
}

func answering(t *testing.T, answer func(request) reply) (*cluster.Client, *server) {
	t.Helper()
	s := &server{answer: answer}
	listening := httptest.NewServer(s)
	t.Cleanup(listening.Close)
	s.url = listening.URL
	client, err := cluster.New(cluster.Config{URLs: []string{s.url}, Patience: time.Minute})
	require.NoError(t, err)
	return client, s
}

// replying gives some replies in turn, and then repeats the last.
func replying(t *testing.T, replies ...reply) (*cluster.Client, *server) {
	t.Helper()
	return answering(t, func(request) reply {
		next := replies[0]
		if len(replies) > 1 {
			replies = replies[1:]
		}
		return next
	})
}

func TestServerTellsTheKindsApart(t *testing.T) {
	for want, body := range map[string]string{
		"Elasticsearch 8.19.1": `{"version":{"number":"8.19.1"}}`,
		"OpenSearch 3.5.0":     `{"version":{"number":"3.5.0","distribution":"opensearch"}}`,

		"Elasticsearch Serverless":         `{"version":{"number":"8.11.0","build_flavor":"serverless"}}`,
		"OpenSearch in compatibility mode": `{"version":{"number":"7.10.2"},"tagline":"The OpenSearch Project"}`,
	} {
		client, _ := replying(t, ok(body))
		found, err := client.Server(t.Context())
		require.NoError(t, err)
		assert.Equal(t, want, found.String())
	}

	client, _ := replying(t, ok("<html>"))
	_, err := client.Server(t.Context())
	assert.Contains(t, inShell(err), "does not answer like Elasticsearch or OpenSearch; check --url")
}

func TestVersionsAreComparedAsNumbers(t *testing.T) {
	for version, want := range map[string]bool{
		"8.2.0": true, "8.10.0": true, "9.0.0-SNAPSHOT": true, "8.1.9": false, "7.17.3": false, "": false,
	} {
		assert.Equal(t, want, cluster.Server{Version: version}.AtLeast(8, 2, 0), version)
	}
}

func TestFullestDiskPassesOverNodesWithoutOne(t *testing.T) {
	client, _ := replying(t, ok(`{"nodes":{
		"a":{"fs":{"total":{"total_in_bytes":100,"available_in_bytes":50}}},
		"b":{"fs":{"total":{"total_in_bytes":200,"available_in_bytes":50}}},
		"c":{"fs":{}}}}`))
	used, err := client.FullestDisk(t.Context())
	require.NoError(t, err)
	assert.InDelta(t, 0.75, used, 1e-9)
}

func TestMissingPrivilegesAreOfTheClusterAndOfTheIndices(t *testing.T) {
	client, s := replying(t, ok(`{"has_all_requested":false,
		"cluster":{"monitor":false},"index":{"recs-*":{"read":true,"write":false}}}`))
	missing, err := client.MissingPrivileges(t.Context(), cluster.Privileges{
		Cluster: []string{"monitor"},
		Indices: []cluster.IndexPrivileges{{Names: []string{"recs-*"}, Privileges: []string{"read", "write"}}},
	})
	require.NoError(t, err)
	assert.Equal(t, []string{"monitor on the cluster", "write on recs-*"}, missing)
	assert.JSONEq(t, `{"cluster":["monitor"],"index":[{"names":["recs-*"],"privileges":["read","write"]}]}`,
		s.requests()[0].body)
}
