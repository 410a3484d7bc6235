package acceptance_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"recs/internal/privacy/guard"
)

func TestAddressesAreNeverStoredInClear(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	var orders strings.Builder
	orders.WriteString("order,sku,customer id\n1,A,Ada@example.org\n1,B,Ada@example.org\n")
	// The second address comes only after many plain ids.
	for order := range 1100 {
		fmt.Fprintf(&orders, "n%d,C,%d\n", order, order)
	}
	orders.WriteString("2,A,bob@example.org\n2,TEST,bob@example.org\n")
	s.load(orders.String(), "--sync", "--exclude-customers", "Bob@example.org")
	assert.Equal(t, "B:1", s.lists()["A"])
	assert.Equal(t, "7", s.ok("customer", "7").Get("order_lines.0.customer_id").Str)

	s.load(view("1", "ada@example.org", "A"))
	s.dataDir()
	s.configure("events: {url: {query: [q]}}")
	web := s.serve()
	web.post(linesOf(
		view("2", "ADA@example.org", "B"),
		`{"query":"order of Cy@example.org"}`,
		`{"url":"/search?q=cy%40example.org"}`,
	))
	web.drainAndStop()
	s.checkGone("example.org")

	assert.Equal(t, "[email]:1 order of [email]:1", s.rows("searches"))
	assert.Equal(t, "B A", spelt(s.ok("recently-viewed", "ada@example.org").Get("products"), "id"))
	assertFields(t, `{"events":2,"order_lines":2,"archive_events":1}`, s.ok("forget", "Ada@Example.org"))
	assert.Zero(t, s.load(view("1", "ada@example.org", "A")).Get("repeats").Int())
	assert.Empty(t, s.rows("products"))
}

func TestASessionThatIsAnAddressIsDisguised(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	s.load(`{"query":"mug","session_id":"Ada@example.org"}`)
	web := s.serve()
	web.post(`[{"query":"tea","session_id":"ada@example.org"},{"query":"pot","session_id":"bo@example.org"}]`)
	web.drainAndStop()
	assertFields(t, `{"events":3,"visits":2}`, s.report("overview"))
	assert.NotContains(t, s.everythingInTheCluster(), "example.org")
}

func TestACollectorThatOutlivesATeardownTakesUpTheNewKey(t *testing.T) {
	t.Parallel()
	const address = "ada@example.org"
	s := newShop(t)
	s.ok("setup")
	writer, err := guard.Join(t.Context(), s.Shop(), "collector")
	require.NoError(t, err)
	defer writer.Close(t.Context())
	s.ok("teardown", "--yes")
	s.ok("setup")

	require.NoError(t, writer.Confirm(t.Context()))
	assert.Equal(t, s.ok("customer", address).Get("stored_as").Str, writer.Tombstones().Key.Pseudonym(address))
	writers, err := s.Shop().Writers.Load(t.Context())
	require.NoError(t, err)
	assert.Len(t, writers.ByID, 1, "an erasure waits for it")
}
