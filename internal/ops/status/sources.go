package status

import (
	"context"
	"time"

	"recs/internal/cluster"
	"recs/internal/lists/freshness"
	"recs/internal/lists/settings"
	"recs/internal/storage"
	"recs/internal/storage/install"
)

// state is the documents without which there is no status.
type state struct {
	installed  storage.Installation
	settings   settings.Settings
	checkpoint storage.Checkpoint
	imports    storage.Imports
}

func loadState(ctx context.Context, shop *storage.Shop) (state, error) {
	installed, err := install.Open(ctx, shop)
	if err != nil {
		return state{}, err
	}
	kept, err := shop.Settings.Load(ctx)
	if err != nil {
		return state{}, err
	}
	checkpoint, err := shop.Checkpoint.Load(ctx)
	if err != nil {
		return state{}, err
	}
	imports, err := shop.Imports.Load(ctx)
	if err != nil {
		return state{}, err
	}
	return state{installed: installed, settings: kept, checkpoint: checkpoint, imports: imports}, nil
}

// sources are all else that a status is read from.
type sources struct {
	lines, events                            records
	orders, lists, catalog, searches, visits countable

	freshness  freshnessProbe
	summaries  document[storage.SummaryProgress]
	collectors document[storage.Collectors]
	// transforms are none if the cluster has no pivots.
	transforms []transform
}

type countable interface {
	Count(ctx context.Context, query cluster.Query) (int64, error)
}

// records are documents that have a time, and that await a stage from their stamps on.
type records interface {
	countable
	LatestTime(ctx context.Context, query cluster.Query, end time.Time) (int64, error)
	LatestStamp(ctx context.Context, query cluster.Query) (int64, error)
	Backlog(ctx context.Context, watermark int64) (count int64, oldest time.Time, err error)
}

type freshnessProbe interface {
	Check(ctx context.Context, checkpoint *storage.Checkpoint) (freshness.Staleness, error)
}

type document[T any] interface {
	Load(ctx context.Context) (T, error)
}

type transform struct {
	id    string
	stats func(ctx context.Context) (cluster.TransformStats, error)
}

func sourcesOf(shop *storage.Shop, kept state) sources {
	// Trouble with one index is the very thing to report, so it is not waited out.
	impatient := shop.Impatient()
	all := sources{
		lines:      impatient.OrderLines,
		events:     impatient.Events,
		orders:     impatient.Orders,
		lists:      impatient.Lists(storage.BoughtTogether),
		catalog:    impatient.Catalog(kept.settings.Products),
		searches:   impatient.Searches,
		visits:     impatient.Visits,
		freshness:  freshness.Probe{Shop: impatient},
		summaries:  impatient.SummaryProgress,
		collectors: shop.Collectors,
	}
	if kept.installed.NoTransforms == "" {
		pivots := install.PivotsOf(impatient)
		all.transforms = []transform{
			{id: pivots.Baskets.ID, stats: pivots.Baskets.Stats},
			{id: pivots.Lists.ID, stats: pivots.Lists.Stats},
		}
	}
	return all
}
