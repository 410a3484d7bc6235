package server

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"

	"recs/internal/analytics/report"
)

func TestEveryParameterReachesTheReport(t *testing.T) {
	api := newAPI(t, withEverySecret())
	api.get("/v1/reports/trend?since=7d&until=2024-03-01&timezone=Europe/Oslo&where=query=tea,milk&where=shop=ann"+
		"&compare=year&interval=week&by=shop&limit=3", asAdmin)
	assert.Equal(t, []report.Request{{
		Scope: report.Scope{
			Since:    "7d",
			Until:    "2024-03-01",
			Timezone: "Europe/Oslo",
			Where:    []string{"query=tea,milk", "shop=ann"},
		},
		Name:     "trend",
		Compare:  "year",
		Interval: "week",
		By:       "shop",
		Limit:    3,
	}}, api.shop.reportRequests)
}

func TestOnlyAReportThatTakesALimitGetsTheDefault(t *testing.T) {
	api := newAPI(t, withEverySecret())
	api.get("/v1/reports/searches", asAdmin)
	api.get("/v1/reports/overview", asAdmin)
	assert.Equal(t, []report.Request{
		{Name: "searches", Limit: report.DefaultLimit},
		{Name: "overview"},
	}, api.shop.reportRequests)
}

func TestAReportIsItsTableOrItsFigures(t *testing.T) {
	api := newAPI(t, withEverySecret())
	table := decode[report.Table](t, api.get("/v1/reports/searches", asAdmin))
	assert.Equal(t, api.shop.result.Table.Rows, table.Rows)

	api.shop.result = report.Result{Figures: &report.Figures{Visits: 12}}
	figures := decode[report.Figures](t, api.get("/v1/reports/overview", asAdmin))
	assert.EqualValues(t, 12, figures.Visits)
}

func TestAReportDownloadsUnderItsName(t *testing.T) {
	api := newAPI(t, withEverySecret())
	reply := api.get("/v1/reports/searches/csv", asAdmin)
	assert.Equal(t, "text/csv; charset=utf-8", reply.Header().Get("Content-Type"))
	assert.Equal(t, `attachment; filename="searches.csv"`, reply.Header().Get("Content-Disposition"))
	assert.Equal(t, report.CSV(api.shop.result.Grid()), reply.Body.Bytes())

	api.shop.failure = report.ErrUnknownReport
	unknown := api.get("/v1/reports/nothing/csv", asAdmin)
	requireProblem(t, http.StatusNotFound, unknown)
	assert.Empty(t, unknown.Header().Get("Content-Disposition"))
}
