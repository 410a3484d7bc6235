package server

import (
	"context"
	"errors"
	"maps"
	"net/http"
	"strings"

	"github.com/danielgtaylor/huma/v2"
	"github.com/rs/zerolog"

	"recs/internal/analytics/report"
	"recs/internal/base/advice"
	"recs/internal/cluster"
	"recs/internal/events/collector"
	"recs/internal/lists/recommend"
	"recs/internal/lists/rules"
	"recs/internal/storage"
)

// statuses are those of the errors that callers can expect. An error that wraps several gets the first.
var statuses = []struct {
	err    error
	status int
}{
	{err: collector.ErrUnavailable, status: http.StatusServiceUnavailable},
	{err: storage.ErrNotInstalled, status: http.StatusServiceUnavailable},
	{err: errNotReady, status: http.StatusServiceUnavailable},
	{err: context.DeadlineExceeded, status: http.StatusServiceUnavailable},
	{err: context.Canceled, status: http.StatusServiceUnavailable},

	{err: collector.ErrTooFast, status: http.StatusTooManyRequests},
	{err: errTooManyReports, status: http.StatusTooManyRequests},

	{err: collector.ErrTooMany, status: http.StatusRequestEntityTooLarge},
	{err: errBodyTooLarge, status: http.StatusRequestEntityTooLarge},

	{err: recommend.ErrUnknownProduct, status: http.StatusNotFound},
	{err: report.ErrUnknownReport, status: http.StatusNotFound},
	{err: rules.ErrUnknown, status: http.StatusNotFound},

	{err: recommend.ErrBadRequest, status: http.StatusBadRequest},
	{err: report.ErrBadRequest, status: http.StatusBadRequest},
	{err: rules.ErrInvalid, status: http.StatusBadRequest},
	{err: collector.ErrMalformed, status: http.StatusBadRequest},
}

func statusOf(err error) int {
	for _, known := range statuses {
		if errors.Is(err, known.err) {
			return known.status
		}
	}
	if cluster.Passing(err) {
		return http.StatusServiceUnavailable
	}
	return http.StatusInternalServerError
}

// adminError is a failure of the admin's or a viewer's request on a route that others may call too.
type adminError struct {
	cause error
}

func (e adminError) Error() string { return e.cause.Error() }

func (e adminError) Unwrap() error { return e.cause }

// problemOf is the reply to a request that failed on a route of some access.
func problemOf(ctx context.Context, err error, who access, spell advice.Spelling) huma.StatusError {
	if problem, ok := errors.AsType[huma.StatusError](err); ok {
		return problem
	}
	status := statusOf(err)
	if status == http.StatusInternalServerError {
		zerolog.Ctx(ctx).Error().Err(err).Msg("a request failed")
	}
	_, askedByStaff := errors.AsType[adminError](err)
	maySeeCause := who == adminOnly || who == staff || askedByStaff
	if status >= http.StatusInternalServerError && !maySeeCause {
		return huma.NewError(status, "recs cannot do this just now; try again later")
	}
	return huma.NewError(status, advice.Word(err, spell))
}

// headersOf tell a caller to try again where the trouble may pass.
func headersOf(problem huma.StatusError) http.Header {
	status := problem.GetStatus()
	if status == http.StatusServiceUnavailable || status == http.StatusTooManyRequests {
		return http.Header{"Retry-After": {"1"}}
	}
	return nil
}

// withHeaders is a problem for huma to write.
func withHeaders(problem huma.StatusError) error {
	return huma.ErrorWithHeaders(problem, headersOf(problem))
}

func writeProblem(w http.ResponseWriter, problem huma.StatusError) {
	maps.Copy(w.Header(), headersOf(problem))
	w.Header().Set("Content-Type", problemMediaType)
	w.WriteHeader(problem.GetStatus())
	_ = marshal(w, problem)
}

// parameterNames is a set of names of query parameters.
type parameterNames map[string]bool

// spell names an option as the parameter that sets it. One that no parameter sets is the operator's.
func (known parameterNames) spell(option advice.Option) string {
	name := strings.ReplaceAll(option.Name, "-", "_")
	if !known[name] {
		return spellForOperator(option)
	}
	if option.Value == "" {
		return name
	}
	return name + "=" + option.Value
}

// spellForOperator names an option as part of the command that starts the server.
func spellForOperator(option advice.Option) string {
	return advice.Run("serve", option).String()
}
