package server

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"recs/internal/analytics/report"
)

func TestACustomerGetsOnlyTheirOwnSearches(t *testing.T) {
	api := newAPI(t, withEverySecret())
	api.get("/v1/customers/ann/searches?since=7d&where=customer=bob", withSignatureOf("ann"))
	assert.Equal(t, []report.Request{{
		Name:  "customer-searches",
		Scope: report.Scope{Since: "7d", Where: []string{"customer=ann"}},
		Limit: 10,
	}}, api.shop.reportRequests)
}

func TestACustomerIsNotToldOfTheShopsTraffic(t *testing.T) {
	const note = "900 events are not summarised yet"
	api := newAPI(t, withEverySecret())
	api.shop.result.Table.Note = note

	table := decode[report.Table](t, api.get("/v1/customers/ann/searches", withSignatureOf("ann")))
	assert.Len(t, table.Rows, 1)
	assert.Empty(t, table.Note)
	assert.Equal(t, note, api.shop.result.Table.Note, "the cached table is shared with the admin")
}

func TestRecentViewsTakeAWindowAndALimit(t *testing.T) {
	api := newAPI(t, withEverySecret())
	api.get("/v1/customers/ann/recently-viewed", withSignatureOf("ann"))
	api.get("/v1/customers/a%2Fb/recently-viewed?within=2h&until=2024-03-01&limit=3", withSignatureOf("a/b"))
	assert.Equal(t, []report.RecentRequest{
		{Customer: "ann", Window: report.DefaultRecentWindow, Limit: 10},
		{Customer: "a/b", Window: "2h", Until: "2024-03-01", Limit: 3},
	}, api.shop.recentRequests)
}
