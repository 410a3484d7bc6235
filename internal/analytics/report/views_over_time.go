package report

import (
	"context"

	"golang.org/x/sync/errgroup"

	"recs/internal/analytics/scope"
	"recs/internal/cluster"
	"recs/internal/events/rollup"
	"recs/internal/storage"
)

var viewsReport = Definition{
	Name:    "views",
	About:   "Views over time, and those of the leading products, categories or shops",
	Key:     "time",
	Counts:  "views",
	Takes:   []Option{OptionInterval, OptionBy},
	split:   splitByLeaders,
	columns: viewsColumns{},
	answer:  overTimeline(selectedViews, viewsRows),
}

var splitByLeaders = split{
	choices: []string{"product", "category", "shop"},
	effect:  "add the views of the leading values of",
	subject: "a trend",
}

var viewsBy = map[string]rollup.Table{
	storage.EventProduct:  rollup.ViewedProducts,
	storage.EventCategory: rollup.ViewedCategories,
	storage.EventShop:     rollup.ViewedShops,
}

// maxSeries is the number of values that a trend is split into.
const maxSeries = 5

type viewsColumns struct {
	// Top has the views of each series, in the same order in every row.
	Top parts `json:"top,omitempty"`
}

// series is a value whose views a trend shows apart.
type series struct {
	id, name string
	views    countsByStart
}

func selectedViews(q *query) cluster.Query {
	return q.selected(storage.Views())
}

func viewsRows(ctx context.Context, q *query, axis timeAxis) ([]timedRow, error) {
	var intervals []storage.Interval
	var leaders []series
	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() (err error) {
		intervals, err = q.rollups.EventTimeline(ctx, q.scope(), axis.whole())
		return err
	})
	group.Go(func() (err error) {
		leaders, err = leadingSeries(ctx, q, axis)
		return err
	})
	if err := group.Wait(); err != nil {
		return nil, err
	}
	var rows []timedRow
	for _, interval := range intervals {
		counted := intervalCount{start: interval.Start, count: interval.Views}
		rows = append(rows, axis.row(counted, viewsColumns{Top: viewsOfEach(leaders, counted.start)}))
	}
	return rows, nil
}

// leadingSeries finds the most viewed values of the field that the report is split by, if it is.
func leadingSeries(ctx context.Context, q *query, axis timeAxis) ([]series, error) {
	if q.request.By == "" {
		return nil, nil
	}
	field := scope.Field(q.request.By)
	top, err := q.rollups.Top(ctx, viewsBy[field], q.scope(), maxSeries, false)
	if err != nil || len(top.Tallies) == 0 {
		return nil, err
	}
	ids := keysOf(rowsOfTallies(top.Tallies))
	entries, err := q.names.Of(ctx, field, ids)
	if err != nil {
		return nil, err
	}
	overTime := cluster.Top{Field: field, Limit: maxSeries, Include: ids, Aggs: axis.unlessEmpty()}
	theirViews := cluster.Over{Query: cluster.All(selectedViews(q), cluster.Terms(field, ids))}
	leaders, _, err := q.events.Top(ctx, theirViews, overTime)
	if err != nil {
		return nil, err
	}
	var all []series
	for _, leader := range leaders {
		views := countsOf(leader.Answer(timeAgg).Buckets())
		all = append(all, series{id: leader.Key, name: entries.NameOrID(leader.Key), views: views})
	}
	return all, nil
}

// viewsOfEach gives each series' views in the interval that begins at start.
func viewsOfEach(all []series, start int64) parts {
	var views parts
	for _, one := range all {
		views = append(views, Part{Key: one.id, Name: one.name, Count: one.views[start]})
	}
	return views
}
