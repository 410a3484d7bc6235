// Package report answers questions about searches, the catalogue and sales, exactly.
//
// A report is a Definition in a file of its own, and a line in Definitions. queries.go is one to copy:
// it has its own columns, its own query and its own rows. searches.go has the simplest ones.
package report

import (
	"context"

	"recs/internal/analytics/scope"
	"recs/internal/events/audience"
	"recs/internal/events/credits"
	"recs/internal/events/rollup"
	"recs/internal/events/summary"
	"recs/internal/storage"
)

// Run answers a request.
func Run(ctx context.Context, shop *storage.Shop, request Request) (Result, error) {
	definition, err := Find(request.Name)
	if err != nil {
		return Result{}, err
	}
	if err := request.check(definition); err != nil {
		return Result{}, err
	}
	selection, directory, err := scope.Select(ctx, shop, request.Scope)
	if err != nil {
		return Result{}, err
	}
	if definition.readsSummaries && selection.Narrows(storage.EventPlacement) {
		return Result{}, scope.BadRequestf("searches and visits have no placement, so %s cannot be narrowed by one",
			definition.Name)
	}
	q := &query{
		definition: definition,
		request:    request,
		selection:  selection,
		events:     shop.Events.Aggregator(),
		searches:   shop.Searches.Aggregator(),
		visits:     shop.Visits.Aggregator(),
		orderLines: shop.OrderLines.Aggregator(),
		summaries:  summary.New(shop, 0),
		rollups:    rollup.New(shop).NewReader(),
		audience:   audience.New(shop),
		names:      directory,
		trails:     shop.Searches,
		checkpoint: shop.Checkpoint,

		visitors:      shop.Visitors.Aggregator(),
		holdoutShares: shop.HoldoutShares,

		credits:      shop.ListCredits.Aggregator(),
		creditKeeper: credits.New(shop),
	}
	return q.run(ctx)
}

// run has the report answered, with a note if the summaries that it read were behind.
func (q *query) run(ctx context.Context) (Result, error) {
	if !q.definition.readsSummaries {
		return q.definition.answer(ctx, q)
	}
	var result Result
	backlog, err := q.summaries.BacklogDuring(ctx, func() (err error) {
		result, err = q.definition.answer(ctx, q)
		return err
	})
	if err != nil {
		return Result{}, err
	}
	note, err := noteOnSummaries(ctx, backlog, q.searches)
	if err != nil {
		return Result{}, err
	}
	result.addNote(note)
	return result, nil
}
