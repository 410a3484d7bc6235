package report

import (
	"cmp"
	"context"
	"slices"

	"recs/internal/cluster"
)

// ranking is a report's rows for one period, in the order in which they are shown.
type ranking struct {
	// rows need a Key, a Count and, if the report has its own, Columns. There may be more than the limit.
	rows []Row
	// total is the count over all rows, also those that were not read.
	total int64
	// values counts the rows that there are, for a ranking that does not read them all. It may be left zero.
	values cluster.ValueCount
	// note is what a reader should know about the rows, if anything.
	note string
}

// rankFunc computes a ranking for the period of q.selection.
type rankFunc func(ctx context.Context, q *query) (ranking, error)

// ranked makes a whole report of a ranking. It cuts the rows to the limit, names their keys
// and, if the request compares, calls rank once more to give each row its previous count.
func ranked(rank rankFunc) answerFunc {
	return func(ctx context.Context, q *query) (Result, error) {
		if err := q.chooseComparison(noInterval); err != nil {
			return Result{}, err
		}
		current, err := rank(ctx, q)
		if err != nil {
			return Result{}, err
		}
		rows := q.withinLimit(current.rows)
		if err := q.addPreviousByKey(ctx, rank, rows); err != nil {
			return Result{}, err
		}
		if err := q.addNames(ctx, rows); err != nil {
			return Result{}, err
		}
		table := &Table{Definition: q.definition, Rows: rows, Total: current.total, Compared: q.compared()}
		table.Note = current.note
		table.RowCount = q.countRows(current)
		return Result{Table: table}, nil
	}
}

// countRows is zero unless the request asks for it.
func (q *query) countRows(current ranking) cluster.ValueCount {
	if !q.request.CountRows {
		return cluster.ValueCount{}
	}
	if current.values.Count > 0 {
		return current.values
	}
	// A ranking that has just as many rows as the limit may have stopped reading there.
	return cluster.ValueCount{Count: len(current.rows), AtLeast: len(current.rows) == q.request.Limit}
}

// withinLimit is the leading rows, or all of them for a report that takes no limit.
func (q *query) withinLimit(rows []Row) []Row {
	if !q.definition.Accepts(OptionLimit) {
		return rows
	}
	return rows[:min(len(rows), q.request.Limit)]
}

// addPreviousByKey gives each row its key's count in the period compared with, if there is one.
func (q *query) addPreviousByKey(ctx context.Context, rank rankFunc, rows []Row) error {
	if q.comparison == nil || len(rows) == 0 {
		return nil
	}
	earlier := q.earlier()
	earlier.onlyKeys = keysOf(rows)
	// A key that leads now need not have been among the leaders then.
	earlier.request.Limit = cluster.MaxTop
	previous, err := rank(ctx, earlier)
	if err != nil {
		return err
	}
	counts := make(map[string]int64)
	for _, row := range previous.rows {
		counts[row.Key] = row.Count
	}
	for i, row := range rows {
		rows[i].Previous = new(counts[row.Key])
	}
	return nil
}

func (q *query) addNames(ctx context.Context, rows []Row) error {
	entries, err := q.names.Of(ctx, q.definition.Drill, keysOf(rows))
	if err != nil {
		return err
	}
	for i, row := range rows {
		rows[i].Name = entries.NameOrID(row.Key)
		rows[i].Family = entries[row.Key].Family
	}
	return nil
}

func keysOf(rows []Row) []string {
	var keys []string
	for _, row := range rows {
		keys = append(keys, row.Key)
	}
	return keys
}

// rankByCount puts the greatest count first and ties in the order of their keys, and adds up the total.
func rankByCount(rows []Row) ranking {
	slices.SortFunc(rows, func(a, b Row) int {
		return cmp.Or(cmp.Compare(b.Count, a.Count), cmp.Compare(a.Key, b.Key))
	})
	var total int64
	for _, row := range rows {
		total += row.Count
	}
	return ranking{rows: rows, total: total}
}
