package server

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"

	"recs/internal/analytics/report"
	"recs/internal/base/advice"
	"recs/internal/cluster"
	"recs/internal/lists/rules"
	"recs/internal/storage"
)

func TestAnErrorHasItsStatusHoweverItIsWrapped(t *testing.T) {
	for _, c := range []struct {
		err  error
		want int
	}{
		{err: report.ErrBadRequest, want: http.StatusBadRequest},
		{err: report.ErrUnknownReport, want: http.StatusNotFound},
		{err: rules.ErrUnknown, want: http.StatusNotFound},
		{err: errTooManyReports, want: http.StatusTooManyRequests},
		{err: errReportTooSlow, want: http.StatusServiceUnavailable},
		{err: storage.ErrNotInstalled, want: http.StatusServiceUnavailable},
		{err: errors.Join(report.ErrBadRequest, context.Canceled), want: http.StatusServiceUnavailable},
		{err: &cluster.Error{Status: http.StatusTooManyRequests}, want: http.StatusServiceUnavailable},
		{err: &cluster.Error{Status: http.StatusForbidden}, want: http.StatusInternalServerError},
		{err: errors.New("unforeseen"), want: http.StatusInternalServerError},
	} {
		assert.Equal(t, c.want, statusOf(fmt.Errorf("answer: %w", c.err)), c.err)
	}
}

func TestOnlyTheAdminIsToldTheCauseOfOurFailure(t *testing.T) {
	const (
		cause = "read /var/lib/recs: permission denied"
		vague = "recs cannot do this just now; try again later"
	)
	api := newAPI(t, withEverySecret())
	api.shop.failure = errors.New(cause)
	for _, c := range []struct {
		target     string
		credential change
		want       string
	}{
		{target: "/v1/status", credential: asAdmin, want: cause},
		{target: "/v1/reports/searches/csv", credential: asAdmin, want: cause},
		{target: "/v1/recommendations?product=MUG", credential: asAdmin, want: cause},
		{target: "/v1/recommendations?product=MUG", credential: asStorefront, want: vague},
		{target: "/v1/customers/ann/searches", credential: withSignatureOf("ann"), want: vague},
		{target: "/v1/customers/ann/recently-viewed", credential: withSignatureOf("ann"), want: vague},
	} {
		detail := requireProblem(t, http.StatusInternalServerError, api.get(c.target, c.credential))
		assert.Equal(t, c.want, detail, c.target)
	}
	assert.Equal(t, vague, requireProblem(t, http.StatusInternalServerError, api.post("/v1/events", "", asStorefront)))
}

func TestAdviceNamesAParameterOrElseTheServersCommand(t *testing.T) {
	api := newAPI(t, withEverySecret())
	for option, spelling := range map[advice.Option]string{
		advice.Named("since"):              "since",
		advice.Named("no-fallback"):        "no_fallback",
		advice.Set("where", "customer=ID"): "where=customer=ID",
		advice.Named("facet-indices"):      "`recs serve --facet-indices`",
	} {
		advised := advice.Errorf("%w: give %s", report.ErrBadRequest, option)
		api.shop.failure = fmt.Errorf("answer: %w", advised)
		want := fmt.Sprintf("answer: %s: give %s", report.ErrBadRequest, spelling)
		for _, target := range []string{"/v1/facets", "/v1/facets/csv", "/v1/recommendations?product=MUG"} {
			assert.Equal(t, want, requireProblem(t, http.StatusBadRequest, api.get(target, asAdmin)), target)
		}
	}
}

func TestAReportsRefusalsNameNoFlags(t *testing.T) {
	shop := newFakeShop()
	wired := shop.features()
	wired.analytics = checkedReports{fakeShop: shop}
	api := &testAPI{t: t, shop: shop, handler: newHandler(withEverySecret(), wired)}
	for target, parameter := range map[string]string{
		"/v1/reports/overview?limit=5":          "limit",
		"/v1/reports/searches?limit=0":          "limit",
		"/v1/reports/searches?compare=previous": "since",
		"/v1/reports/trend?interval=fortnight":  "interval",
	} {
		detail := requireProblem(t, http.StatusBadRequest, api.get(target, asAdmin))
		assert.Contains(t, detail, parameter)
		assert.NotContains(t, detail, "--")
	}
}

// checkedReports gives the real refusals, which come before a report reads anything of the shop.
type checkedReports struct {
	*fakeShop
}

func (checkedReports) Report(ctx context.Context, request report.Request) (report.Result, error) {
	return report.Run(ctx, nil, request)
}

func TestAWrongAddressOrMethodIsAProblemThatShowsTheWay(t *testing.T) {
	api := newAPI(t, withEverySecret())
	assert.Contains(t, requireProblem(t, http.StatusNotFound, api.get("/v1/nothing")), "/openapi.json")

	reply := api.get("/v1/events")
	assert.Equal(t, "this route takes POST", requireProblem(t, http.StatusMethodNotAllowed, reply))
	assert.Equal(t, http.MethodPost, reply.Header().Get("Allow"))
}

func TestACallerIsToldWhenToTryAgain(t *testing.T) {
	api := newAPI(t, withEverySecret())
	api.shop.failure = storage.ErrNotInstalled
	for _, target := range []string{"/v1/status", "/v1/reports/searches/csv", "/v1/recommendations?product=MUG"} {
		reply := api.get(target, asAdmin)
		requireProblem(t, http.StatusServiceUnavailable, reply)
		assert.Equal(t, "1", reply.Header().Get("Retry-After"), target)
	}
}
