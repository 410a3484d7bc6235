package report

import (
	"context"
	"strconv"

	"recs/internal/cluster"
	"recs/internal/storage"
)

var positionsReport = Definition{
	Name:           "positions",
	About:          "Searches with a click at each position",
	Key:            "position",
	Counts:         "searches",
	Drill:          storage.EventPosition,
	Takes:          limitOnly,
	columns:        searchColumns{},
	readsSummaries: true,
	answer:         ranked(rankPositions),
}

// rankPositions gives each row the clicks at its position, not all the clicks of the searches that had one there.
func rankPositions(ctx context.Context, q *query) (ranking, error) {
	positions, err := q.distribution(ctx, storage.EventPosition)
	if err != nil {
		return ranking{}, err
	}
	if len(positions.rows) == 0 || q.onlyKeys != nil {
		return positions, nil
	}
	top := cluster.Top{Field: storage.SummaryRepeatClicks, Limit: cluster.MaxTop}
	buckets, _, err := q.searches.Top(ctx, cluster.Over{Query: q.selection.Query()}, top)
	if err != nil {
		return ranking{}, err
	}
	repeats, err := repeatClicksByPosition(buckets)
	if err != nil {
		return ranking{}, err
	}
	for i, row := range positions.rows {
		// Each search in a row has one first click at that position.
		positions.rows[i].Columns = searchColumns{Clicks: row.Count + repeats[row.Key]}
	}
	return positions, nil
}

// repeatClicksByPosition adds up, for each position, the clicks that followed a search's first one there.
func repeatClicksByPosition(buckets []cluster.Bucket) (map[string]int64, error) {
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
