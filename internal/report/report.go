package report

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"recs/internal/cluster"
	"recs/internal/events/summary"
	"recs/internal/period"
	"recs/internal/setup"
	"recs/internal/store"
)

// DefaultLimit is the number of rows of a report.
const DefaultLimit = 20

// The failures that are the caller's.
var (
	ErrBadRequest    = errors.New("bad request")
	ErrUnknownReport = errors.New("there is no report")
)

// Scope is which events to look at, as people type it.
type Scope struct {
	Since, Until, Timezone string
	// Where are each FIELD=VALUE.
	Where []string
}

// Request asks for a report.
type Request struct {
	Scope
	Name  string
	Limit int
	// Compare is "previous" or "year".
	Compare string
	// Interval and By shape a trend.
	Interval, By string
}

// Row is one line of a report.
type Row struct {
	Key   string `json:"key"`
	Name  string `json:"name"`
	Count int64  `json:"count"`
	// Previous is the count in the period compared with.
	Previous *int64 `json:"previous,omitzero"`
	Clicks   *int64 `json:"clicks,omitzero"`
	Family   string `json:"family,omitempty"`
	// Of a trend.
	Visits   *int64 `json:"visits,omitzero"`
	Searches *int64 `json:"searches,omitzero"`
	Views    *int64 `json:"views,omitzero"`
	// Of sales.
	Units   *float64 `json:"units,omitzero"`
	Revenue *float64 `json:"revenue,omitzero"`
	// Top is a customer's commonest queries, or a trend's series.
	Top []Part `json:"top,omitempty"`
}

// Part is one value's share of a row.
type Part struct {
	Key   string `json:"key"`
	Name  string `json:"name"`
	Count int64  `json:"count"`
}

// Table is a report of rows.
type Table struct {
	Definition
	Rows []Row `json:"rows"`
	// Total is the number of searches, or else the count over all rows, shown or not.
	Total int64  `json:"total"`
	Note  string `json:"note,omitempty"`
}

// Result is Figures for the overview, and a Table for every other report.
type Result struct {
	Figures *Figures
	Table   *Table
}

// Body is what the result looks like as JSON.
func (r Result) Body() any {
	if r.Figures != nil {
		return r.Figures
	}
	return r.Table
}

// query is a request, understood.
type query struct {
	Selection
	Definition
	request Request
	// keys limits the rows to those of the period that this one is compared with.
	keys []string
}

// Selection is a Scope, understood.
type Selection struct {
	*Names
	Period     period.Period
	Zone       *time.Location
	conditions []condition
}

// Select checks a scope and resolves the names in it.
func Select(ctx context.Context, s store.Store, scope Scope) (selection Selection, err error) {
	if selection.Period, selection.Zone, err = period.Parse(scope.Since, scope.Until, scope.Timezone, period.Now()); err != nil {
		return selection, fmt.Errorf("%w: %w", ErrBadRequest, err)
	}
	if selection.conditions, err = parseConditions(scope.Where); err != nil {
		return selection, err
	}
	_, kept, err := setup.OpenWithSettings(ctx, s)
	if err != nil {
		return selection, err
	}
	selection.Names = &Names{Store: s, products: kept.Products}
	return selection, selection.resolve(ctx)
}

// Find looks a report up.
func Find(name string) (Definition, error) {
	var names []string
	for _, definition := range Definitions {
		if names = append(names, definition.Name); definition.Name == name {
			return definition, nil
		}
	}
	return Definition{}, fmt.Errorf("%w %.50q; the reports are %v", ErrUnknownReport, name, names)
}

func (r Request) check() error {
	switch {
	case r.Limit < 1 || r.Limit > cluster.MaxTop:
		return fmt.Errorf("%w: the limit must be from 1 to %d", ErrBadRequest, cluster.MaxTop)
	case !slices.Contains([]string{"", "previous", "year"}, r.Compare):
		return fmt.Errorf(`%w: compare is "previous" or "year", not %.50q`, ErrBadRequest, r.Compare)
	case r.Compare != "" && r.Since == "":
		return fmt.Errorf("%w: comparing needs a period; give since", ErrBadRequest)
	case r.Interval != "" && !slices.Contains(intervalNames, r.Interval):
		return fmt.Errorf("%w: the interval must be one of %v", ErrBadRequest, intervalNames)
	}
	return nil
}

// Run answers a request.
func Run(ctx context.Context, s store.Store, request Request) (result Result, err error) {
	q := &query{request: request}
	if q.Definition, err = Find(request.Name); err != nil {
		return result, err
	}
	if err := request.check(); err != nil {
		return result, err
	}
	if q.Selection, err = Select(ctx, s, request.Scope); err != nil {
		return result, err
	}
	var note string
	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() (err error) {
		note, err = q.note(ctx)
		return err
	})
	group.Go(func() (err error) {
		if q.Name == Overview {
			result.Figures, err = q.overview(ctx)
		} else {
			result.Table, err = q.table(ctx)
		}
		return err
	})
	if err := group.Wait(); err != nil {
		return Result{}, err
	}
	if result.Figures != nil {
		result.Figures.Note = note
	} else {
		result.Table.Note = note
	}
	return result, nil
}

// note owns up to summaries that lag, or that there are none.
func (q *query) note(ctx context.Context) (string, error) {
	if !q.source.searches && q.Name != Overview && q.Name != "trend" {
		return "", nil
	}
	pending, err := summary.Pending(ctx, q.Store)
	if err != nil || pending > 0 {
		return fmt.Sprintf("Searches and visits lag behind by %d events; `recs serve` or `recs import events` is catching up, or will when next run.", pending), err
	}
	if count, err := q.Count(ctx, q.Searches(), cluster.Query{}); err != nil || count > 0 {
		return "", err
	}
	return "There is no data on searches: none was imported or collected, or events.index leaves them out.", nil
}

// before is the query for the period compared with, or nil.
func (q *query) before() *query {
	earlier := *q
	since, until := q.Period.Since.In(q.Zone), cmp.Or(q.Period.Until, period.Now()).In(q.Zone)
	switch midnight := func(t time.Time) bool { return t.Hour()+t.Minute()+t.Second() == 0 }; {
	case q.request.Compare == "":
		return nil
	case q.request.Compare == "year":
		earlier.Period = period.Period{Since: since.AddDate(-1, 0, 0), Until: until.AddDate(-1, 0, 0)}
	case midnight(since) && midnight(until):
		// Whole days stay whole across a change of the clocks.
		earlier.Period = period.Period{Since: since.AddDate(0, 0, -int(until.Sub(since).Round(day)/day)), Until: since}
	default:
		earlier.Period = period.Period{Since: since.Add(-until.Sub(since)), Until: since}
	}
	return &earlier
}

const day = 24 * time.Hour

func (q *query) table(ctx context.Context) (table *Table, err error) {
	if q.rows == nil {
		q.rows = countRows
	}
	table = &Table{}
	if table.Rows, table.Total, err = q.rows(ctx, q); err != nil {
		return nil, err
	}
	table.Definition = q.Definition
	if earlier := q.before(); earlier != nil && len(table.Rows) > 0 {
		if err := earlier.compare(ctx, table.Rows); err != nil {
			return nil, err
		}
	}
	names, err := q.Of(ctx, q.Drill, keysOf(table.Rows))
	for i, row := range table.Rows {
		table.Rows[i].Name, table.Rows[i].Family = cmp.Or(names[row.Key].Name, row.Key), names[row.Key].Family
	}
	return table, err
}

// compare gives each row its count in q's period.
func (q *query) compare(ctx context.Context, rows []Row) error {
	q.keys = keysOf(rows)
	earlier, _, err := q.rows(ctx, q)
	counts := make(map[string]int64)
	for i, row := range earlier {
		// The periods of a trend have different keys, and pair off in order.
		if q.Name == "trend" && i < len(rows) {
			row.Key = rows[i].Key
		}
		counts[row.Key] = row.Count
	}
	for i, row := range rows {
		rows[i].Previous = new(counts[row.Key])
	}
	return err
}
