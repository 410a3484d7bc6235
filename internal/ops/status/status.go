// Package status tells how much a shop has, how fresh each stage is, and what is wrong.
package status

import (
	"context"
	"fmt"
	"slices"
	"time"

	"recs/internal/base/advice"
	"recs/internal/cluster"
	"recs/internal/lists/settings"
	"recs/internal/storage"
	"recs/internal/storage/install"
)

// DefaultMaxLag lets a nightly sync pass.
const DefaultMaxLag = 26 * time.Hour

// Status is a shop's state.
type Status struct {
	Cluster  string   `json:"cluster"`
	Prefix   string   `json:"prefix"`
	Healthy  bool     `json:"healthy"`
	Problems []string `json:"problems"`
	Engine   string   `json:"engine"`
	// Why explains an engine that was not asked for by name.
	Why    string `json:"why,omitempty"`
	Counts Counts `json:"counts"`
	// Stale names the sources of lists that have changed since the last sync.
	Stale  []string `json:"stale"`
	Stages []Stage  `json:"stages"`
	// Charges are the ids that are left out of lists as shipping, fees and the like.
	Charges []string `json:"charges"`
	// CaseTwins are the first groups of ids that differ only in case, and CaseTwinCount the number of all such groups.
	CaseTwins     [][]string `json:"case_twins"`
	CaseTwinCount int        `json:"case_twin_count"`

	NewestOrder time.Time                         `json:"newest_order,omitzero"`
	NewestEvent time.Time                         `json:"newest_event,omitzero"`
	Transforms  map[string]cluster.TransformStats `json:"transforms,omitempty"`
	Settings    settings.Settings                 `json:"settings"`
	Runs        []storage.SyncRun                 `json:"runs"`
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

// reading is a status in the making, and the state that it is made from.
type reading struct {
	shop       *storage.Shop
	installed  storage.Installation
	checkpoint storage.Checkpoint
	imports    storage.Imports
	status     Status
}

// Read fails only if the shop's state cannot be read at all.
func Read(ctx context.Context, shop *storage.Shop, limits Limits) (Status, error) {
	r := reading{shop: shop, status: Status{Cluster: shop.Cluster(), Prefix: shop.Names.Prefix}}
	status := &r.status
	if err := r.readState(ctx); err != nil {
		return *status, err
	}

	// Trouble with one index is the very thing to report, so it neither ends the reading nor is waited out.
	r.shop = shop.Impatient()
	status.note(r.count(ctx))
	status.note(r.listStages(ctx))
	status.note(r.summariesStage(ctx))
	status.note(r.transforms(ctx))
	status.note(status.collectors(ctx, shop, limits))
	status.note(install.CheckRevision(r.installed.Revision))
	if r.installed.NeedsMigration() {
		status.problemf("the upgrade of what an older recs stored is not finished; `recs setup` finishes it")
	}
	if len(status.Runs) > 0 && status.Runs[0].Error != "" {
		status.problemf("the last sync failed: %s", status.Runs[0].Error)
	}
	status.checkLags(limits.MaxLag)
	status.checkAges(limits.MaxAge)
	status.Healthy = len(status.Problems) == 0
	return *status, nil
}

func (r *reading) readState(ctx context.Context) (err error) {
	r.installed, err = install.Open(ctx, r.shop)
	if err != nil {
		return err
	}
	r.status.Settings, err = r.shop.Settings.Load(ctx)
	if err != nil {
		return err
	}
	r.checkpoint, err = r.shop.Checkpoint.Load(ctx)
	if err != nil {
		return err
	}
	r.status.Engine = r.checkpoint.Engine
	r.status.Why = r.checkpoint.Why
	r.status.Runs = r.checkpoint.Runs
	r.status.Charges = r.checkpoint.Findings.Charges
	r.status.CaseTwins = r.checkpoint.Findings.CaseTwins
	r.status.CaseTwinCount = r.checkpoint.Findings.CaseTwinCount
	r.imports, err = r.shop.Imports.Load(ctx)
	r.status.Imports = r.imports.Imports
	return err
}

func (status *Status) problemf(format string, values ...any) {
	status.Problems = append(status.Problems, fmt.Sprintf(format, values...))
}

func (status *Status) note(problem error) {
	if problem != nil && !slices.Contains(status.Problems, advice.Word(problem, advice.AsFlag)) {
		status.problemf("%s", advice.Word(problem, advice.AsFlag))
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

func (r *reading) transforms(ctx context.Context) error {
	if r.installed.NoTransforms != "" {
		return nil
	}
	r.status.Transforms = make(map[string]cluster.TransformStats)
	pivots := install.PivotsOf(r.shop)
	for _, transform := range []cluster.Transform{pivots.Baskets, pivots.Lists} {
		stats, err := transform.Stats(ctx)
		if cluster.IsDenied(err) {
			// A reader need not be allowed to see transforms.
			return nil
		}
		if err != nil {
			return err
		}
		r.status.Transforms[transform.ID] = stats
		if stats.State == cluster.TransformFailed {
			r.status.problemf("the transform %s has failed: %s; `recs sync` restarts it", transform.ID, stats.Reason)
		}
	}
	return nil
}
