package acceptance_test

import (
	"bytes"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

// refuseExpensiveQueries answers a search of the orders' sizes as Elasticsearch does if it allows no expensive queries.
func refuseExpensiveQueries(w http.ResponseWriter, r *http.Request, next http.Handler) {
	body, _ := io.ReadAll(r.Body)
	r.Body = io.NopCloser(bytes.NewReader(body))
	if r.Method != http.MethodPost || !bytes.Contains(body, []byte(`{"products.length":`)) {
		next.ServeHTTP(w, r)
		return
	}
	const reason = "[products.length] is not indexed and 'search.allow_expensive_queries' is set to false."
	w.WriteHeader(http.StatusInternalServerError)
	fmt.Fprintf(w, `{"error":{"reason":"all shards failed","root_cause":[{"reason":%q}]}}`, reason)
}

func TestAClusterWithoutExpensiveQueriesIsRefusedByName(t *testing.T) {
	t.Parallel()
	s := elasticShop(t, "builtin")
	s.load(baskets(1, "A B"))
	s.proxied().Set(refuseExpensiveQueries)

	const wayOut = "set search.allow_expensive_queries to true"
	assert.Contains(t, s.fails(exitFailed, "setup"), wayOut)
	assert.Contains(t, s.fails(exitFailed, "sync"), wayOut)
	doctor := s.run("doctor")
	assert.Equal(t, exitFailed, doctor.code)
	assert.Contains(t, doctor.stdout, wayOut)
}

// refuseRangesOfOrders answers as OpenSearch does if it allows no expensive queries.
func refuseRangesOfOrders(w http.ResponseWriter, r *http.Request, next http.Handler) {
	body, _ := io.ReadAll(r.Body)
	r.Body = io.NopCloser(bytes.NewReader(body))
	if !bytes.Contains(body, []byte(`{"range":{"order_id":`)) {
		next.ServeHTTP(w, r)
		return
	}
	const reason = "[range] queries on [text] or [keyword] fields cannot be executed " +
		"when 'search.allow_expensive_queries' is set to false."
	w.WriteHeader(http.StatusBadRequest)
	fmt.Fprintf(w, `{"error":{"reason":"all shards failed","root_cause":[{"reason":%q}]}}`, reason)
}

func TestADeletedLineIsFoundWithoutExpensiveQueries(t *testing.T) {
	t.Parallel()
	s := elasticShop(t, "builtin")
	s.load(baskets(1, slices.Repeat([]string{"A B"}, 600)...))
	s.ok("sync")
	s.do("POST", "/"+s.OrderItems()+"/_delete_by_query?max_docs=1", `{"query":{"match_all":{}}}`)
	s.proxied().Set(refuseRangesOfOrders)

	s.ok("sync")
	assert.Equal(t, "B:599", s.lists()["A"])
}

func TestAnIndexWithoutSequenceNumbersIsRefusedBeforeAnyWork(t *testing.T) {
	t.Parallel()
	s := elasticShop(t, "builtin")
	s.load(baskets(1, "A B"))
	own := s.ownIndex("", "")
	s.ok("setup", "--products-index", own)
	s.proxied().Set(func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		if r.URL.Path != "/"+own {
			next.ServeHTTP(w, r)
			return
		}
		reply := httptest.NewRecorder()
		next.ServeHTTP(reply, r)
		fmt.Fprint(w, strings.Replace(reply.Body.String(), `"uuid"`, `"disable_sequence_numbers":"true","uuid"`, 1))
	})

	for _, command := range []string{"setup", "sync"} {
		assert.Contains(t, s.fails(exitFailed, command, "--products-index", own), "index.disable_sequence_numbers")
	}
	assert.Empty(t, s.lists())
	doctor := s.run("doctor")
	assert.Equal(t, exitFailed, doctor.code)
	assert.Contains(t, doctor.stdout, "index.disable_sequence_numbers")
}
