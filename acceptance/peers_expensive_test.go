//go:build peers

package acceptance_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"recs/internal/storage/install"
	"recs/internal/testkit/peers"
)

// TestPeerElasticsearchWithoutExpensiveQueries has a node of its own, since it changes the cluster's settings.
func TestPeerElasticsearchWithoutExpensiveQueries(t *testing.T) {
	t.Parallel()
	s := newTwins(t, peers.Elasticsearch(t)).elastic
	require.NoError(t, install.CheckSearchable(t.Context(), s.Shop()))
	s.do("PUT", "/_cluster/settings", `{"persistent":{"search.allow_expensive_queries":false}}`)

	const wayOut = "set search.allow_expensive_queries to true"
	require.ErrorContains(t, install.CheckSearchable(t.Context(), s.Shop()), wayOut, "also while there are no orders")
	s.load(baskets(1, "A B"))
	assert.Contains(t, s.fails(exitFailed, "sync"), wayOut)
}
