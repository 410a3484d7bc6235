package report

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strconv"

	"recs/internal/cluster"
	"recs/internal/storage"
)

// top is the one query builder: a field's commonest values in the report's source.
func (q *query) top(ctx context.Context, top cluster.Top) (rows []Row, total int64, err error) {
	if top.Include = q.keys; q.source.searches {
		top.Aggs = cluster.Aggs{"clicks": cluster.Sum("clicks")}
	}
	over := cluster.Over{Index: q.source.index(q.Store), Query: cluster.All(q.Query(), q.source.only), CountMatches: q.source.searches}
	buckets, total, err := q.TopTerms(ctx, over, top)
	for _, bucket := range buckets {
		row := Row{Key: bucket.Key, Count: bucket.Count}
		if q.source.searches {
			row.Clicks = new(bucket.Aggs.Get("clicks.value").Int())
		}
		for _, part := range bucket.Within {
			row.Top = append(row.Top, Part{part.Key, part.Key, part.Count})
		}
		rows = append(rows, row)
	}
	return rows, total, err
}

func countRows(ctx context.Context, q *query) ([]Row, int64, error) {
	if !q.inKeyOrder {
		return q.top(ctx, cluster.Top{Field: q.field, Limit: q.request.Limit})
	}
	rows, total, err := q.top(ctx, cluster.Top{Field: q.field, Limit: cluster.MaxTop})
	slices.SortFunc(rows, func(a, b Row) int {
		x, _ := strconv.Atoi(a.Key)
		y, _ := strconv.Atoi(b.Key)
		return x - y
	})
	return rows[:min(len(rows), q.request.Limit)], total, err
}

// positionRows counts the clicks at each position, not all those of the searches that had one there.
func positionRows(ctx context.Context, q *query) ([]Row, int64, error) {
	rows, total, err := countRows(ctx, q)
	if err != nil || len(rows) == 0 || q.keys != nil {
		return rows, total, err
	}
	repeats, err := q.repeatClicks(ctx)
	for i, row := range rows {
		rows[i].Clicks = new(row.Count + repeats[row.Key])
	}
	return rows, total, err
}

// repeatClicks counts, for each position, the clicks that followed a search's first one there.
func (q *query) repeatClicks(ctx context.Context) (map[string]int64, error) {
	over := cluster.Over{Index: q.Searches(), Query: q.Query()}
	buckets, _, err := q.TopTerms(ctx, over, cluster.Top{Field: storage.SummaryRepeatClicks, Limit: cluster.MaxTop})
	if err != nil {
		return nil, err
	}
	clicks := make(map[string]int64)
	for _, bucket := range buckets {
		repeat, err := storage.ParseRepeatClicks(bucket.Key)
		if err != nil {
			return nil, err
		}
		clicks[strconv.FormatInt(repeat.Position, 10)] += repeat.Clicks * bucket.Count
	}
	return clicks, nil
}

func keysOf(rows []Row) (keys []string) {
	for _, row := range rows {
		keys = append(keys, row.Key)
	}
	return keys
}

func customerRows(ctx context.Context, q *query) ([]Row, int64, error) {
	if slices.ContainsFunc(q.conditions, func(c condition) bool { return c.field == "customer_id" }) {
		q.Key, q.Drill = "query", "query"
		return q.top(ctx, cluster.Top{Field: "text", Limit: q.request.Limit})
	}
	const mostCustomers, queriesEach = 2000, 3
	rows, total, err := q.top(ctx, cluster.Top{Field: "customer_id", Limit: min(q.request.Limit, mostCustomers)})
	if err != nil || len(rows) == 0 || q.keys != nil {
		return rows, total, err
	}
	// Asked apart, since nesting it under every customer would cost ten times as much.
	leaders := *q
	leaders.keys = keysOf(rows)
	leaders.source.only = cluster.Terms("customer_id", leaders.keys)
	rows, _, err = leaders.top(ctx, cluster.Top{Field: "customer_id", Limit: len(rows), Within: &cluster.Top{Field: "text", Limit: queriesEach}})
	return rows, total, err
}

func familyRows(ctx context.Context, q *query) (rows []Row, total int64, err error) {
	families, err := q.families(ctx)
	if err != nil {
		return nil, 0, err
	}
	// One search does for all but the very largest trees of categories.
	counts, over := make(map[string]int64), cluster.Over{Index: q.Events(), Query: cluster.All(q.Query(), q.source.only)}
	for categories := range slices.Chunk(slices.Sorted(maps.Keys(families)), cluster.MaxTop) {
		buckets, _, err := q.TopTerms(ctx, over, cluster.Top{Field: "category", Limit: len(categories), Include: categories})
		if err != nil {
			return nil, 0, err
		}
		for _, bucket := range buckets {
			counts[families[bucket.Key]] += bucket.Count
		}
	}
	for family, count := range counts {
		if total += count; family != "" && (q.keys == nil || slices.Contains(q.keys, family)) {
			rows = append(rows, Row{Key: family, Count: count})
		}
	}
	slices.SortFunc(rows, byCount)
	return rows[:min(len(rows), q.request.Limit)], total, nil
}

func byCount(a, b Row) int { return cmp.Or(cmp.Compare(b.Count, a.Count), cmp.Compare(a.Key, b.Key)) }
