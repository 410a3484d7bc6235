package report

import (
	"cmp"
	"context"
	"slices"
	"strconv"

	"recs/internal/cluster"
	"recs/internal/storage"
)

// paginationReport has no Drill: a condition on a page also selects the searches that went deeper.
var paginationReport = Definition{
	Name:           "pagination",
	About:          "The deepest page that searches reached",
	Key:            "page",
	Counts:         "searches",
	Takes:          limitOnly,
	columns:        searchColumns{},
	readsSummaries: true,
	answer:         ranked(rankPages),
}

func rankPages(ctx context.Context, q *query) (ranking, error) {
	return q.distribution(ctx, storage.SummaryLastPage)
}

// distribution counts the searches for every value of a field of whole numbers, the least value first.
func (q *query) distribution(ctx context.Context, field string) (ranking, error) {
	counted, err := q.rankSearches(ctx, everySearch, cluster.Top{Field: field, Limit: cluster.MaxTop})
	if err != nil {
		return ranking{}, err
	}
	slices.SortFunc(counted.rows, func(a, b Row) int { return cmp.Compare(keyAsNumber(a), keyAsNumber(b)) })
	return counted, nil
}

func keyAsNumber(row Row) int {
	// The field is mapped as a whole number, so its keys parse.
	number, _ := strconv.Atoi(row.Key)
	return number
}
