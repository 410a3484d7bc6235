package report

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"recs/internal/base/period"
	"recs/internal/cluster"
	"recs/internal/events/summary"
	"recs/internal/storage"
	"recs/internal/storage/install"
	"recs/internal/store"
)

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
	Total int64 `json:"total"`
	Compared
	Note string `json:"note,omitempty"`
}

// Compared is the two periods of a report that compares. Both are zero in any other.
type Compared struct {
	Period         period.Period `json:"period,omitzero"`
	PreviousPeriod period.Period `json:"previous_period,omitzero"`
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

// Compared is the periods that the result sets side by side, if any.
func (r Result) Compared() Compared {
	if r.Figures != nil {
		return r.Figures.Compared
	}
	return r.Table.Compared
}

// query is a request, understood.
type query struct {
	Selection
	Definition
	request Request
	// comparison is nil unless the request compares.
	comparison *period.Comparison
	// keys limits the rows to those of the period that this one is compared with.
	keys []string
}

// Selection is a Scope, understood.
type Selection struct {
	*Names
	Period     period.Period
	Zone       *time.Location
	conditions []condition
	// now is the one instant that the whole of a request takes for the present.
	now time.Time
}

// Select checks a scope and resolves the names in it.
func Select(ctx context.Context, shop *storage.Shop, scope Scope) (Selection, error) {
	s := store.New(shop.Client(), shop.Names.Prefix)
	now := period.Now()
	span, zone, err := period.ParseToNow(scope.Since, scope.Until, scope.Timezone, now)
	if err != nil {
		return Selection{}, fmt.Errorf("%w: %w", ErrBadRequest, err)
	}
	conditions, err := parseConditions(scope.Where)
	if err != nil {
		return Selection{}, err
	}
	if _, err := install.Open(ctx, shop); err != nil {
		return Selection{}, err
	}
	kept, err := shop.Settings.Load(ctx)
	if err != nil {
		return Selection{}, err
	}
	names := &Names{Store: s, products: shop.Catalog(kept.Products)}
	selection := Selection{Names: names, Period: span, Zone: zone, conditions: conditions, now: now}
	if err := selection.resolve(ctx); err != nil {
		return Selection{}, err
	}
	return selection, nil
}

// Find looks a report up.
func Find(name string) (Definition, error) {
	var names []string
	for _, definition := range Definitions {
		if definition.Name == name {
			return definition, nil
		}
		names = append(names, definition.Name)
	}
	return Definition{}, fmt.Errorf("%w %.50q; the reports are %v", ErrUnknownReport, name, names)
}

// Run answers a request.
func Run(ctx context.Context, s *storage.Shop, request Request) (Result, error) {
	definition, err := Find(request.Name)
	if err != nil {
		return Result{}, err
	}
	if err := request.check(definition); err != nil {
		return Result{}, err
	}
	selection, err := Select(ctx, s, request.Scope)
	if err != nil {
		return Result{}, err
	}
	q := &query{Selection: selection, Definition: definition, request: request}
	var note string
	var result Result
	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() (err error) {
		note, err = q.note(ctx)
		return err
	})
	group.Go(func() (err error) {
		result, err = q.answer(ctx)
		return err
	})
	if err := group.Wait(); err != nil {
		return Result{}, err
	}
	if result.Figures != nil {
		result.Figures.Note = note
	} else {
		result.Table.Note = sentences(result.Table.Note, note)
	}
	return result, nil
}

// sentences joins those that are not empty.
func sentences(texts ...string) string {
	return strings.Join(slices.DeleteFunc(texts, func(text string) bool { return text == "" }), " ")
}

func (q *query) answer(ctx context.Context) (result Result, err error) {
	switch q.Name {
	case Overview:
		result.Figures, err = q.overview(ctx)
	case Trend:
		result.Table, err = q.trend(ctx)
	default:
		result.Table, err = q.table(ctx)
	}
	return result, err
}

// note owns up to summaries that lag, or that there are none.
func (q *query) note(ctx context.Context) (string, error) {
	if !q.source.searches && q.Name != Overview && q.Name != Trend {
		return "", nil
	}
	backlog, err := summary.New(q.Shop(), 0).Backlog(ctx)
	switch {
	case err != nil:
		return "", err
	case backlog.Deleting:
		return "A deletion of events is under way or was cut short, so searches and visits may count deleted ones. " +
			"If it has stopped, run it again.", nil
	case backlog.Events > 0:
		return fmt.Sprintf("Searches and visits lag behind by %d events; `recs serve` or `recs import events` is "+
			"catching up, or will when next run.", backlog.Events), nil
	}
	searches, err := q.Count(ctx, q.Searches(), cluster.Query{})
	if err != nil || searches > 0 {
		return "", err
	}
	return "There is no data on searches: none was imported or collected, or events.index leaves them out.", nil
}

func (q *query) table(ctx context.Context) (*Table, error) {
	if q.rows == nil {
		q.rows = countRows
	}
	if err := q.chooseComparison(""); err != nil {
		return nil, err
	}
	rows, total, err := q.rows(ctx, q)
	if err != nil {
		return nil, err
	}
	if q.comparison != nil && len(rows) > 0 {
		if err := q.addPrevious(ctx, rows); err != nil {
			return nil, err
		}
	}
	names, err := q.Of(ctx, q.Drill, keysOf(rows))
	if err != nil {
		return nil, err
	}
	for i, row := range rows {
		rows[i].Name = cmp.Or(names[row.Key].Name, row.Key)
		rows[i].Family = names[row.Key].Family
	}
	return &Table{Definition: q.Definition, Rows: rows, Total: total, Compared: q.compared()}, nil
}
