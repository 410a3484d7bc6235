// Package status tells how much a shop has, how fresh each stage is, and what is wrong.
package status

import (
	"context"
	"fmt"
	"time"

	"golang.org/x/sync/errgroup"

	"recs/internal/cluster"
	"recs/internal/events/event"
	"recs/internal/settings"
	"recs/internal/setup"
	"recs/internal/storage"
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
	Imports     []storage.Import                  `json:"imports"`
	Collectors  []Collector                       `json:"collectors"`
}

// Limits say what counts as a problem.
type Limits struct {
	// MaxLag is how long work may await a stage.
	MaxLag time.Duration
	// MaxAge is how old the newest order and the newest event may be, or 0 for any age.
	MaxAge time.Duration
}

// DefaultLimits suit a shop that syncs nightly.
var DefaultLimits = Limits{MaxLag: DefaultMaxLag}

// Read fails only if the shop's state cannot be read at all.
func Read(ctx context.Context, s store.Store, limits Limits) (Status, error) {
	status := Status{Cluster: s.Name(), Prefix: s.Prefix}
	installed, kept, err := setup.OpenWithSettings(ctx, s)
	if err != nil {
		return status, err
	}
	status.Settings = kept
	progress, err := syncer.Stored.Load(ctx, s)
	if err != nil {
		return status, err
	}
	status.Engine = progress.Engine
	status.Why = progress.Why
	status.Runs = progress.Runs
	history, err := s.Shop().Imports.Load(ctx)
	if err != nil {
		return status, err
	}
	status.Imports = history.Imports

	// Trouble with one index is the very thing to report, so it does not end the reading.
	status.note(status.count(ctx, s, progress))
	status.note(status.stages(ctx, s, progress, installed))
	status.note(status.transforms(ctx, s, installed))
	status.note(status.collectors(ctx, s.Shop(), limits))
	status.note(setup.CheckRevision(installed.Revision))
	if installed.NeedsMigration() {
		status.problemf("the upgrade of what an older recs stored is not finished; `recs setup` finishes it")
	}
	if len(status.Runs) > 0 && status.Runs[0].Error != "" {
		status.problemf("the last sync failed: %s", status.Runs[0].Error)
	}
	status.checkLags(limits.MaxLag)
	status.checkAges(limits.MaxAge)
	status.Healthy = len(status.Problems) == 0
	return status, nil
}

func (status *Status) problemf(format string, values ...any) {
	status.Problems = append(status.Problems, fmt.Sprintf(format, values...))
}

func (status *Status) note(problem error) {
	if problem != nil {
		status.problemf("%v", problem)
	}
}

func (status *Status) checkLags(maxLag time.Duration) {
	for _, stage := range status.Stages {
		if lag := time.Duration(stage.LagSeconds) * time.Second; lag > maxLag {
			status.problemf("the %s stage is %s behind; is `recs sync` or `recs serve` running?", stage.Name, lag)
		}
	}
}

// checkAges passes over a kind of which the shop has none.
func (status *Status) checkAges(maxAge time.Duration) {
	check := func(kind string, newest time.Time) {
		if age := time.Since(newest).Round(time.Second); maxAge > 0 && !newest.IsZero() && age > maxAge {
			status.problemf("the newest %s is %s old; have they stopped arriving?", kind, age)
		}
	}
	check("order", status.NewestOrder)
	check("event", status.NewestEvent)
}

// dated is a repository whose documents have a time and a stamp.
type dated interface {
	Latest(ctx context.Context, field string, query cluster.Query) (int64, error)
}

// newest is the time of the newest record that is not in the future, so that one wild date hides no silence.
// An undated record goes by when it was stored.
func newest(ctx context.Context, records dated) (time.Time, error) {
	soon := time.Now().Truncate(time.Minute).Add(event.MaxPublicLead)
	byTime, err := records.Latest(ctx, storage.TimeField, cluster.Between(storage.TimeField, 0, soon.UnixMilli()))
	if err != nil {
		return time.Time{}, err
	}
	byStamp, err := records.Latest(ctx, cluster.StampField, cluster.Not(cluster.Exists(storage.TimeField)))
	if err != nil || max(byTime, byStamp) == 0 {
		return time.Time{}, err
	}
	return time.UnixMilli(max(byTime, byStamp)).UTC(), nil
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
	shop := s.Impatient().Shop()
	group.Go(func() (err error) {
		status.NewestOrder, err = newest(ctx, shop.OrderLines)
		return err
	})
	group.Go(func() (err error) {
		status.NewestEvent, err = newest(ctx, shop.Events)
		return err
	})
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

func (status *Status) stages(ctx context.Context, s store.Store, progress syncer.Progress, installed storage.Installation) error {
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
	summaries, err := s.Shop().SummaryProgress.Load(ctx)
	if err != nil {
		return err
	}
	if summaries.Deleting {
		status.problemf("a deletion of events is under way or was cut short, so reports may count deleted " +
			"searches and visits; if it has stopped, run it again")
	}
	pending, lag, err = waiting(ctx, s, s.Events(), summaries.Watermark)
	status.Stages = append(status.Stages, Stage{"summaries", summaries.At, lag, pending})
	return err
}

func (status *Status) transforms(ctx context.Context, s store.Store, installed storage.Installation) error {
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
