package storage

import (
	"context"
	"crypto/rand"
	"time"

	"recs/internal/base/period"
	"recs/internal/base/rawjson"
	"recs/internal/cluster"
)

// index is what every repository of many documents can do.
type index struct {
	client *cluster.Client
	name   string
}

// Name is that of the index, or the pattern of the indices.
func (x index) Name() string {
	return x.name
}

// Refresh makes every acknowledged write searchable.
func (x index) Refresh(ctx context.Context) error {
	return x.client.Refresh(ctx, x.name)
}

// Count is the exact number of matches, as of the last refresh.
func (x index) Count(ctx context.Context, query cluster.Query) (int64, error) {
	return x.client.Count(ctx, x.name, query)
}

// Delete deletes every match, refreshed or not.
func (x index) Delete(ctx context.Context, query cluster.Query) (deleted int64, err error) {
	return x.client.DeleteByQuery(ctx, x.name, query)
}

// Totals reads the totals of the matches, and their newest stamp, as of the last refresh.
func (x index) Totals(ctx context.Context, query cluster.Query) (totals cluster.Totals, newest int64, err error) {
	return x.client.Totals(ctx, x.name, query)
}

// EachSource visits the whole documents of the matches, as of the last refresh.
func (x index) EachSource(ctx context.Context, query cluster.Query, visit func(source string)) error {
	return x.client.Scan(ctx, x.name, cluster.Search{Query: query}, func(hit *cluster.Hit) error {
		visit(hit.Source)
		return nil
	})
}

// TimeOf reads a document's TimeField in epoch milliseconds, or gives 0.
func TimeOf(source string) int64 {
	return rawjson.Millis(rawjson.Field(source, TimeField))
}

// Values lists every value that the matches have in a field.
func (x index) Values(ctx context.Context, field string, query cluster.Query) ([]string, error) {
	var values []string
	grouping := cluster.Grouping{Index: x.name, Query: query, Fields: []cluster.Field{{Field: field}}}
	err := x.client.Groups(ctx, grouping, func(group cluster.Answer) {
		values = append(values, group.Key(field))
	})
	return values, err
}

// LatestTime is the greatest TimeField that the matches have before an end, in epoch milliseconds, or 0.
func (x index) LatestTime(ctx context.Context, query cluster.Query, end time.Time) (int64, error) {
	past := cluster.All(query, During(period.Period{Until: end}))
	lastDay := During(period.Period{Since: end.AddDate(0, 0, -1)})
	millis, _, err := x.Aggregator().leadingTimeNear(ctx, past, lastDay, TimeField, cluster.Descending(TimeField))
	return millis, err
}

// LatestStamp is the greatest stamp of the matches, or 0.
func (x index) LatestStamp(ctx context.Context, query cluster.Query) (int64, error) {
	result, err := x.client.Aggregate(ctx, x.name, query, cluster.Aggs{"latest": cluster.Max(cluster.StampField)})
	return result.Answer("latest").Int(), err
}

// Stamped matches the documents that were written in [from, below), by their stamps. 0 leaves an end open.
func Stamped(from, below int64) cluster.Query {
	return cluster.Between(cluster.StampField, from, below)
}

// rewrite replaces each match with the source that edit gives, or leaves it if that is nil. A document
// that is written or deleted meanwhile is never overwritten: it is looked at again if it still matches.
func (x index) rewrite(
	ctx context.Context, query cluster.Query, options cluster.BulkOptions, edit func(*cluster.Hit) []byte,
) (rewritten int64, err error) {
	conflicts := 0
	options.OnSuccess = func(cluster.Outcome) { rewritten++ }
	options.OnRefusal = countConflicts(&conflicts)
	fill := func(bulk *cluster.Bulk) error {
		return x.client.Scan(ctx, x.name, cluster.Search{Query: query, SeqNo: true}, func(hit *cluster.Hit) error {
			source := edit(hit)
			if source == nil {
				return nil
			}
			return bulk.Add(cluster.Item{
				Index: hit.Index, ID: hit.ID, Routing: hit.Routing, IfVersion: hit.Version(), Source: source,
			})
		})
	}
	for {
		if err := x.Refresh(ctx); err != nil {
			return rewritten, err
		}
		conflicts = 0
		if err := x.client.Write(ctx, options, fill); err != nil {
			return rewritten, err
		}
		if conflicts == 0 {
			return rewritten, x.Refresh(ctx)
		}
	}
}

// countConflicts lets conditional writes go on past those that came too late.
func countConflicts(conflicts *int) func(cluster.Outcome) error {
	return func(outcome cluster.Outcome) error {
		if !cluster.IsConflict(outcome.Err) {
			return outcome.Err
		}
		*conflicts++
		return nil
	}
}

// NewGeneration labels the derived documents that are written together.
func NewGeneration() string {
	return rand.Text()[:8]
}

// KeepOnly deletes the documents of every generation but one.
func (x index) KeepOnly(ctx context.Context, generation string) error {
	_, err := x.Delete(ctx, cluster.Not(cluster.Term(generationField, generation)))
	return err
}

// generationField tells the derived documents that a full rebuild wrote from those that it did not reach.
const generationField = "generation"

// checksumField holds, in a derived document, the sum of its sources' sequence numbers.
const checksumField = "checksum"

// ledger names the fields in which a derived document holds the totals of some of its sources.
type ledger struct {
	count, checksum string
}

func (l ledger) aggs() cluster.Aggs {
	return cluster.Aggs{"count": cluster.Sum(l.count), "checksum": cluster.Sum(l.checksum)}
}

// read takes the answers to aggs.
func (ledger) read(answer func(name string) cluster.Answer) cluster.Totals {
	return cluster.Totals{Count: answer("count").Int(), Checksum: answer("checksum").Float()}
}

// accounted reads the totals that the matches hold of their sources.
func (x index) accounted(ctx context.Context, query cluster.Query, fields ledger) (cluster.Totals, error) {
	result, err := x.client.Aggregate(ctx, x.name, query, fields.aggs())
	return fields.read(result.Answer), err
}

// Backlog counts the documents that are stamped from a watermark on, and gives the oldest of those stamps.
func (x index) Backlog(ctx context.Context, watermark int64) (count int64, oldest time.Time, err error) {
	aggs := cluster.Aggs{"oldest": cluster.Min(cluster.StampField)}
	result, err := x.client.Aggregate(ctx, x.name, Stamped(max(watermark, 1), 0), aggs)
	if result.Total() == 0 {
		return 0, time.Time{}, err
	}
	return result.Total(), time.UnixMilli(result.Answer("oldest").Int()), err
}
