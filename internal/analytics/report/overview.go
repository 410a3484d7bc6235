package report

import (
	"context"

	"golang.org/x/sync/errgroup"

	"recs/internal/base/period"
	"recs/internal/storage"
)

var overviewReport = Definition{
	Name:           "overview",
	About:          "Events, visits, customers, searches, and the four rates",
	readsSummaries: true,
	answer:         answerOverview,
}

func answerOverview(ctx context.Context, q *query) (Result, error) {
	if err := q.chooseComparison(noInterval); err != nil {
		return Result{}, err
	}
	var current, previous traffic
	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() (err error) {
		current, err = countTraffic(ctx, q)
		return err
	})
	if q.comparison != nil {
		group.Go(func() (err error) {
			previous, err = countTraffic(ctx, q.earlier())
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return Result{}, err
	}
	figures := current.figures()
	if q.comparison != nil {
		figures.Previous = previous.figures()
		figures.Compared = q.compared()
	}
	return Result{Figures: figures}, nil
}

// countTraffic asks its questions at once.
func countTraffic(ctx context.Context, q *query) (traffic, error) {
	var counted traffic
	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() (err error) {
		counted.counts, err = q.rollups.Total(ctx, q.scope())
		return err
	})
	group.Go(func() (err error) {
		counted.customers, err = countCustomers(ctx, q)
		return err
	})
	if err := group.Wait(); err != nil {
		return traffic{}, err
	}
	return counted, nil
}

// customerCounter is the part of audience.Audience that reports use.
type customerCounter interface {
	Count(ctx context.Context, span period.Period) (int64, error)
}

// countCustomers lists the customers only under a condition, which the stored days know nothing of.
func countCustomers(ctx context.Context, q *query) (int64, error) {
	if len(q.selection.Conditions) == 0 {
		return q.audience.Count(ctx, q.selection.Period)
	}
	return q.events.CountDistinct(ctx, q.selection.Actions(), storage.EventCustomer)
}
