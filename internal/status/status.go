// Package status tells how much a shop has, how fresh each stage is, and what is wrong.
package status

import (
	"context"
	"fmt"
	"time"

	"golang.org/x/sync/errgroup"

	"recs/internal/cluster"
	"recs/internal/events/summary"
	"recs/internal/importer"
	"recs/internal/settings"
	"recs/internal/setup"
	"recs/internal/store"
	"recs/internal/syncer"
)

// DefaultMaxLag lets a nightly sync pass.
const DefaultMaxLag = 26 * time.Hour

// Counts are numbers of documents.
type Counts struct {
	OrderItems int64 `json:"order_items"`
	Orders     int64 `json:"orders"`
	Lists      int64 `json:"lists"`
	Products   int64 `json:"products"`
	// Matched is the number of lists that found a product.
	Matched  int64 `json:"matched"`
	Oversize int64 `json:"oversize_baskets"`
	Events   int64 `json:"events"`
	Searches int64 `json:"searches"`
	Visits   int64 `json:"visits"`
}

// Stage is one step of the flow.
type Stage struct {
	Name    string    `json:"name"`
	LastRun time.Time `json:"last_run,omitzero"`
	// LagSeconds is the age of the oldest work that awaits it.
	LagSeconds float64 `json:"lag_seconds"`
	// Pending is the number of records that await it, where that is known.
	Pending int64 `json:"pending"`
}

// Status is a shop's state.
type Status struct {
	Cluster  string   `json:"cluster"`
	Prefix   string   `json:"prefix"`
	Healthy  bool     `json:"healthy"`
	Problems []string `json:"problems"`
	Engine   string   `json:"engine"`
	// Why explains an engine that was not asked for by name.
	Why         string                            `json:"why,omitempty"`
	Counts      Counts                            `json:"counts"`
	Stages      []Stage                           `json:"stages"`
	NewestOrder time.Time                         `json:"newest_order,omitzero"`
	NewestEvent time.Time                         `json:"newest_event,omitzero"`
	Transforms  map[string]cluster.TransformStats `json:"transforms,omitempty"`
	Settings    settings.Settings                 `json:"settings"`
	Runs        []syncer.Result                   `json:"runs"`
	Imports     []importer.Entry                  `json:"imports"`
}

// Read counts work that has waited longer than maxLag as a problem.
func Read(ctx context.Context, s store.Store, maxLag time.Duration) (Status, error) {
	status := Status{Cluster: s.Name(), Prefix: s.Prefix}
	installed, kept, err := setup.OpenWithSettings(ctx, s)
	if err != nil {
		return status, err
	}
	progress, err := syncer.Stored.Load(ctx, s)
	if err != nil {
		return status, err
	}
	status.Engine, status.Why, status.Runs, status.Settings = progress.Engine, progress.Why, progress.Runs, kept
	history, err := importer.Stored.Load(ctx, s)
	if status.Imports = history.Imports; err != nil {
		return status, err
	}
	// Trouble with one index is the very thing to report, so it does not end the reading.
	for _, err := range []error{status.count(ctx, s, progress), status.stages(ctx, s, progress, installed), status.transforms(ctx, s, installed), installed.Current()} {
		if err != nil {
			status.Problems = append(status.Problems, err.Error())
		}
	}
	if len(status.Runs) > 0 && status.Runs[0].Error != "" {
		status.Problems = append(status.Problems, "the last sync failed: "+status.Runs[0].Error)
	}
	for _, stage := range status.Stages {
		if stage.LagSeconds > maxLag.Seconds() {
			status.Problems = append(status.Problems, fmt.Sprintf("the %s stage is %s behind; is `recs sync` or `recs serve` running?", stage.Name, time.Duration(stage.LagSeconds)*time.Second))
		}
	}
	status.Healthy = len(status.Problems) == 0
	return status, nil
}

func (status *Status) count(ctx context.Context, s store.Store, progress syncer.Progress) error {
	c := &status.Counts
	c.Matched, c.Oversize = int64(progress.Matched), progress.Oversize
	var group errgroup.Group
	for index, into := range map[string]*int64{
		s.OrderItems(): &c.OrderItems, s.Orders(): &c.Orders, s.Lists(): &c.Lists, status.Settings.Products.Target(s).Index: &c.Products,
		s.Events(): &c.Events, s.Searches(): &c.Searches, s.Visits(): &c.Visits,
	} {
		group.Go(func() (err error) {
			*into, err = s.Impatient().Count(ctx, index, cluster.Query{})
			return err
		})
	}
	for index, into := range map[string]*time.Time{s.OrderItems(): &status.NewestOrder, s.Events(): &status.NewestEvent} {
		group.Go(func() error {
			result, err := s.Impatient().Aggregate(ctx, index, cluster.Query{}, cluster.Aggs{"newest": cluster.Max("@timestamp")})
			if newest := result.Agg("newest.value").Int(); newest != 0 {
				*into = time.UnixMilli(newest).UTC()
			}
			return err
		})
	}
	return group.Wait()
}

// waiting measures the documents of an index that are stamped from mark on.
func waiting(ctx context.Context, s store.Store, index string, mark int64) (pending int64, lagSeconds float64, err error) {
	result, err := s.Impatient().Aggregate(ctx, index, cluster.Between(cluster.StampField, max(mark, 1), 0), cluster.Aggs{"oldest": cluster.Min(cluster.StampField)})
	if result.Total() == 0 {
		return 0, 0, err
	}
	return result.Total(), age(time.UnixMilli(result.Agg("oldest.value").Int())), err
}

func age(since time.Time) float64 { return max(time.Since(since).Round(time.Second).Seconds(), 0) }

func (status *Status) stages(ctx context.Context, s store.Store, progress syncer.Progress, installed setup.Installation) error {
	pending, lag, err := waiting(ctx, s, s.OrderItems(), progress.Mark)
	if err != nil {
		return err
	}
	// A later stage is at least as far behind as the one that feeds it.
	owing := func(owed bool, last time.Time) float64 {
		if owed && !last.IsZero() {
			return max(lag, age(last))
		}
		return lag
	}
	status.Stages = []Stage{{"baskets", progress.GroupedAt, lag, pending}, {"lists", progress.RankedAt, lag, pending}}
	if installed.Policy != "" {
		status.Stages = append(status.Stages, Stage{Name: "policy", LastRun: progress.PolicyAt, LagSeconds: owing(progress.PolicyOwed, progress.RankedAt)})
	}
	status.Stages = append(status.Stages, Stage{Name: "products", LastRun: progress.PatchedAt, LagSeconds: owing(progress.PatchOwed, progress.RankedAt)})
	summaries, err := summary.Stored.Load(ctx, s)
	if err != nil {
		return err
	}
	pending, lag, err = waiting(ctx, s, s.Events(), summaries.Mark)
	status.Stages = append(status.Stages, Stage{"summaries", summaries.At, lag, pending})
	return err
}

func (status *Status) transforms(ctx context.Context, s store.Store, installed setup.Installation) error {
	if installed.NoTransforms != "" {
		return nil
	}
	status.Transforms = make(map[string]cluster.TransformStats)
	for _, id := range []string{s.BasketsTransform(), s.ListsTransform()} {
		stats, err := s.TransformStats(ctx, id)
		if cluster.StatusOf(err) == 403 {
			// A reader need not be allowed to see transforms.
			return nil
		} else if err != nil {
			return err
		}
		if status.Transforms[id] = stats; stats.State == cluster.TransformFailed {
			status.Problems = append(status.Problems, fmt.Sprintf("the transform %s has failed: %s; `recs sync` restarts it", id, stats.Reason))
		}
	}
	return nil
}
