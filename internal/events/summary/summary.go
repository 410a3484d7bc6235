// Package summary keeps a document for each search and each visit, which makes
// reports exact whatever the order in which events arrive, and however often.
package summary

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"time"

	"recs/internal/cluster"
	"recs/internal/store"
)

// windowEvents bounds the new events that are summarised in memory at once.
const windowEvents = 500_000

// Progress says how far the summaries have come.
type Progress struct {
	// Mark is the stamp below which every event is summarised.
	Mark int64     `json:"mark"`
	At   time.Time `json:"at"`
}

// Stored is the shop's progress.
const Stored store.Doc[Progress] = "summaries"

// kind is searches or visits: the index of the summaries, and the events' field that holds their key.
type kind struct{ index, key string }

func kinds(s store.Store) [2]kind { return [2]kind{{s.Visits(), "visit"}, {s.Searches(), "search"}} }

// Update summarises what was indexed before it began, and repairs what deletes left stale.
// It waits up to wait for another process's update.
func Update(ctx context.Context, s store.Store, wait time.Duration) error {
	return store.Lease{Job: "summary", Wait: wait}.Hold(ctx, s, func(ctx context.Context) error { return update(ctx, s) })
}

func update(ctx context.Context, s store.Store) error {
	progress, err := Stored.Load(ctx, s)
	for _, k := range kinds(s) {
		audit := store.Audit{
			Source: s.Events(),
			Query:  cluster.Exists(k.key),
			Derived: func(ctx context.Context) (cluster.Totals, error) {
				if err := s.Refresh(ctx, k.index); err != nil {
					return cluster.Totals{}, err
				}
				return s.Accounted(ctx, k.index, "events")
			},
			Regroup: func(ctx context.Context, from, below int64) (int64, error) {
				return below, regroup(ctx, s, from, below)
			},
		}
		if err == nil {
			progress.Mark, err = audit.Run(ctx, s, progress.Mark)
		}
	}
	if err != nil {
		return fmt.Errorf("summarise searches and visits: %w", err)
	}
	progress.At = time.Now().UTC()
	return errors.Join(s.Refresh(ctx, s.Visits()), Stored.Save(ctx, s, progress))
}

// Pending is the number of events that no summary covers yet.
func Pending(ctx context.Context, s store.Store) (int64, error) {
	progress, err := Stored.Load(ctx, s)
	if err != nil {
		return 0, err
	}
	return s.Count(ctx, s.Events(), cluster.All(cluster.Between(cluster.StampField, progress.Mark, 0), cluster.Any(cluster.Exists("visit"), cluster.Exists("search"))))
}

func regroup(ctx context.Context, s store.Store, from, below int64) error {
	generation := rand.Text()[:8]
	ends, err := windows(ctx, s, from, below)
	for start := from; len(ends) > 0 && err == nil; start, ends = ends[0], ends[1:] {
		g := newGroups(s)
		if err = g.read(ctx, cluster.Between(cluster.StampField, start, ends[0]), true, true); err == nil {
			err = g.complete(ctx, start, generation)
		}
	}
	for _, k := range kinds(s) {
		if err == nil && from == 0 {
			_, err = s.DeleteByQuery(ctx, k.index, cluster.Not(cluster.Term("generation", generation)))
		}
	}
	return err
}

// windows cuts a span of stamps into parts of about windowEvents, and returns where each ends.
func windows(ctx context.Context, s store.Store, from, below int64) (ends []int64, err error) {
	span := cluster.Between(cluster.StampField, from, below)
	result, err := s.Aggregate(ctx, s.Events(), span, cluster.Aggs{"first": cluster.Min(cluster.StampField)})
	if err != nil || result.Total() <= windowEvents {
		return []int64{below}, err
	}
	const steps = 20_000
	step := (below-result.Agg("first.value").Int())/steps + 1
	result, err = s.Aggregate(ctx, s.Events(), span, cluster.Aggs{
		"stamps": {DateHistogram: &cluster.DateHistogram{Field: cluster.StampField, FixedInterval: fmt.Sprint(step, "ms"), MinDocCount: 1}},
	})
	var events int64
	for _, bucket := range result.Agg("stamps.buckets").ForEach {
		start, count := bucket.Get("key").Int(), bucket.Get("doc_count").Int()
		if count > 2*windowEvents && step > 1 {
			// A big import within one step of a long history.
			inner, err := windows(ctx, s, max(start, from), min(start+step, below))
			if err != nil {
				return nil, err
			}
			ends, events = append(ends, inner...), 0
			continue
		}
		if events >= windowEvents {
			ends, events = append(ends, start), 0
		}
		events += count
	}
	return append(ends, below), err
}

// Delete deletes the events that match, and rebuilds only the summaries that they were in.
// It suits few events; after deleting many, Update is quicker.
func Delete(ctx context.Context, s store.Store, query cluster.Query, wait time.Duration) (deleted int64, err error) {
	err = store.Lease{Job: "summary", Wait: wait}.Hold(ctx, s, func(ctx context.Context) error {
		if err := update(ctx, s); err != nil {
			return err
		}
		g := newGroups(s)
		if err := g.read(ctx, query, true, true); err != nil {
			return err
		}
		g.empty()
		if deleted, err = s.DeleteByQuery(ctx, s.Events(), query); err != nil {
			return err
		}
		progress, err := Stored.Load(ctx, s)
		if err == nil {
			err = g.complete(ctx, progress.Mark, "")
		}
		if err != nil {
			return err
		}
		return update(ctx, s)
	})
	return deleted, err
}
