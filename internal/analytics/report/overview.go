package report

import (
	"context"

	"golang.org/x/sync/errgroup"

	"recs/internal/cluster"
)

// Figures are the overview. A rate with nothing to divide by is null.
type Figures struct {
	Events           int64    `json:"events"`
	Visits           int64    `json:"visits"`
	Customers        int64    `json:"customers"`
	Searches         int64    `json:"searches"`
	ZeroResultRate   *float64 `json:"zero_result_rate"`
	ClickThroughRate *float64 `json:"click_through_rate"`
	BounceRate       *float64 `json:"bounce_rate"`
	ConversionRate   *float64 `json:"conversion_rate"`
	// Previous is the figures of the period compared with.
	Previous *Figures `json:"previous,omitzero"`
	Compared
	Note string `json:"note,omitempty"`
}

func rate(part, whole int64) *float64 {
	if whole == 0 {
		return nil
	}
	return new(float64(part) / float64(whole))
}

func (q *query) overview(ctx context.Context) (*Figures, error) {
	if err := q.chooseComparison(""); err != nil {
		return nil, err
	}
	group, ctx := errgroup.WithContext(ctx)
	figures := q.gather(ctx, group)
	if q.comparison != nil {
		figures.Previous = q.before().gather(ctx, group)
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	figures.Compared = q.compared()
	return figures, nil
}

// gather fills the figures in once the group is done.
func (q *query) gather(ctx context.Context, group *errgroup.Group) *Figures {
	f, selected := new(Figures), q.Query()
	group.Go(func() (err error) {
		f.Events, err = q.Count(ctx, q.Events(), selected)
		return err
	})
	group.Go(func() (err error) {
		f.Customers, err = q.CountDistinct(ctx, q.Events(), selected, "customer_id")
		return err
	})
	group.Go(func() error {
		result, err := q.Aggregate(ctx, q.Searches(), selected, cluster.Aggs{
			"clicked": cluster.Filter(clicked), "reporting": cluster.Filter(cluster.Exists("zero_results")), "zero": cluster.Filter(cluster.Term("zero_results", true)),
		})
		f.Searches = result.Total()
		f.ClickThroughRate = rate(result.Agg("clicked.doc_count").Int(), f.Searches)
		f.ZeroResultRate = rate(result.Agg("zero.doc_count").Int(), result.Agg("reporting.doc_count").Int())
		return err
	})
	group.Go(func() error {
		result, err := q.Aggregate(ctx, q.Visits(), selected, cluster.Aggs{
			"bounced": cluster.Filter(cluster.Term("events", 1)), "purchased": cluster.Filter(cluster.Term("purchased", true)),
		})
		f.Visits = result.Total()
		f.BounceRate, f.ConversionRate = rate(result.Agg("bounced.doc_count").Int(), f.Visits), rate(result.Agg("purchased.doc_count").Int(), f.Visits)
		return err
	})
	return f
}
