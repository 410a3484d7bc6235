package status

import (
	"context"
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"recs/internal/base/advice"
	"recs/internal/cluster"
	"recs/internal/lists/freshness"
	"recs/internal/storage"
	"recs/internal/storage/install"
)

var now = time.Date(2026, 6, 1, 12, 0, 0, 0, time.UTC)

func hoursAgo(hours int) time.Time {
	return now.Add(-time.Duration(hours) * time.Hour)
}

type fakeRecords struct {
	count                   int64
	latestTime, latestStamp int64
	pending                 int64
	oldestPending           time.Time
	err                     error
}

func (f fakeRecords) Count(context.Context, cluster.Query) (int64, error) {
	return f.count, f.err
}

func (f fakeRecords) LatestTime(context.Context, cluster.Query, time.Time) (int64, error) {
	return f.latestTime, f.err
}

func (f fakeRecords) LatestStamp(context.Context, cluster.Query) (int64, error) {
	return f.latestStamp, f.err
}

func (f fakeRecords) Backlog(context.Context, int64) (int64, time.Time, error) {
	return f.pending, f.oldestPending, f.err
}

type fakeProbe struct {
	stale freshness.Staleness
}

func (f fakeProbe) Check(context.Context, *storage.Checkpoint) (freshness.Staleness, error) {
	return f.stale, nil
}

type fakeDocument[T any] struct {
	value T
}

func (f fakeDocument[T]) Load(context.Context) (T, error) {
	return f.value, nil
}

func collectorOf(entry storage.Collector) fakeDocument[storage.Collectors] {
	entry.Host = "web1"
	entry.Folder = "/data"
	byID := map[string]storage.Collector{"c1": entry}
	return fakeDocument[storage.Collectors]{value: storage.Collectors{ByID: byID}}
}

func transformOf(stats cluster.TransformStats, err error) []transform {
	read := func(context.Context) (cluster.TransformStats, error) { return stats, err }
	return []transform{{id: "shop-baskets", stats: read}}
}

// healthyShop reads a shop that was synced three hours ago, and to which nothing has happened since.
func healthyShop() reader {
	installed := storage.Installation{Format: storage.Format, Migrated: storage.Migrations}
	for install.CheckRevision(installed.Revision) != nil {
		installed.Revision++
	}
	checkpoint := storage.Checkpoint{
		SyncedAt:  hoursAgo(3),
		Published: map[storage.ListKind]storage.Publication{storage.BoughtTogether: {At: hoursAgo(3), Paired: 4}},
	}
	return reader{
		state: state{installed: installed, checkpoint: checkpoint},
		sources: sources{
			lines:      fakeRecords{count: 30},
			events:     fakeRecords{count: 100},
			orders:     fakeRecords{count: 10},
			lists:      fakeRecords{count: 5},
			catalog:    fakeRecords{count: 6},
			searches:   fakeRecords{count: 40},
			visits:     fakeRecords{count: 20},
			freshness:  fakeProbe{},
			summaries:  fakeDocument[storage.SummaryProgress]{value: storage.SummaryProgress{Events: 100}},
			collectors: collectorOf(storage.Collector{Running: true}),
		},
		limits: DefaultLimits,
		now:    now,
	}
}

func TestCounts(t *testing.T) {
	r := healthyShop()
	status := r.read(t.Context(), advice.AsFlag)
	assert.True(t, status.Healthy)
	assert.Equal(t, Counts{
		OrderItems: 30, Orders: 10, OrderNumbers: 10, Lists: 5, Paired: 4,
		Products: 6, ProductDocuments: 6, Events: 100, Searches: 40, Visits: 20,
	}, status.Counts)

	r.state.checkpoint.Findings.Products = 9
	assert.EqualValues(t, 9, r.read(t.Context(), advice.AsFlag).Counts.Products, "a sync's count beats the catalogue's")
}

func TestAnUndatedRecordGoesByWhenItWasStored(t *testing.T) {
	r := healthyShop()
	r.sources.lines = fakeRecords{
		latestTime:  hoursAgo(9).UnixMilli(),
		latestStamp: hoursAgo(2).UnixMilli(),
	}
	status := r.read(t.Context(), advice.AsFlag)
	assert.Equal(t, hoursAgo(2), status.NewestOrder)
	assert.Zero(t, status.NewestEvent)
}

type backlog struct {
	pending int64
	hours   float64
}

func TestWorkAwaitsEveryStageThatItHasYetToPass(t *testing.T) {
	cases := []struct {
		name   string
		change func(*reader)
		want   map[string]backlog
	}{
		{name: "nothing", change: func(*reader) {}, want: map[string]backlog{}},
		{
			name:   "new lines",
			change: func(r *reader) { r.sources.lines = fakeRecords{pending: 7, oldestPending: hoursAgo(2)} },
			want: map[string]backlog{
				"baskets":  {pending: 7, hours: 2},
				"lists":    {pending: 7, hours: 2},
				"products": {pending: 7, hours: 2},
			},
		},
		{
			name: "a catalogue that recs imported",
			change: func(r *reader) {
				r.sources.freshness = fakeProbe{stale: freshness.Staleness{Catalog: true}}
				r.state.imports.ChangedAt = hoursAgo(1)
			},
			want: map[string]backlog{"lists": {pending: 1, hours: 1}, "products": {pending: 1, hours: 1}},
		},
		{
			name: "lines that another program deleted, at a time unknown",
			change: func(r *reader) {
				r.sources.freshness = fakeProbe{stale: freshness.Staleness{Lines: true}}
				r.state.imports.ChangedAt = hoursAgo(50)
			},
			want: map[string]backlog{"baskets": {pending: 1}, "lists": {pending: 1}, "products": {pending: 1}},
		},
		{
			name:   "a new rule",
			change: func(r *reader) { r.sources.freshness = fakeProbe{stale: freshness.Staleness{Rules: true}} },
			want:   map[string]backlog{"lists": {pending: 1}, "products": {pending: 1}},
		},
		{
			name:   "a patch that was cut short",
			change: func(r *reader) { r.state.checkpoint.PatchPending = true },
			want:   map[string]backlog{"products": {pending: 1, hours: 3}},
		},
		{
			name: "a policy that was not executed",
			change: func(r *reader) {
				r.state.installed.Policy = "shop-policy"
				r.state.checkpoint.PolicyPending = true
			},
			want: map[string]backlog{"policy": {pending: 1, hours: 3}},
		},
		{
			name: "events stamped by a clock that is ahead",
			change: func(r *reader) {
				r.sources.events = fakeRecords{count: 103, pending: 3, oldestPending: hoursAgo(-1)}
			},
			want: map[string]backlog{"summaries": {pending: 3}},
		},
	}
	for _, c := range cases {
		r := healthyShop()
		c.change(&r)
		behind := make(map[string]backlog)
		for _, stage := range r.read(t.Context(), advice.AsFlag).Stages {
			if stage.Pending > 0 || stage.LagSeconds != 0 {
				behind[stage.Name] = backlog{pending: stage.Pending, hours: stage.LagSeconds / 3600}
			}
		}
		assert.Equal(t, c.want, behind, c.name)
	}
}

func TestEventsThatAnotherProgramDeletedAwaitTheSummaries(t *testing.T) {
	r := healthyShop()
	r.sources.events = fakeRecords{count: 96}
	assert.Contains(t, r.read(t.Context(), advice.AsFlag).Stages, Stage{Name: "summaries", Pending: 4})
}

// troubles are each a change to a healthy shop, by a part of the one problem that it must give.
var troubles = map[string]func(*reader){
	"the summaries stage is 27h0m0s behind; `recs serve` catches up": func(r *reader) {
		r.sources.events = fakeRecords{pending: 1, oldestPending: hoursAgo(27)}
	},
	"the newest order is 5h0m0s old": func(r *reader) {
		r.limits.MaxAge = time.Hour
		r.sources.lines = fakeRecords{latestTime: hoursAgo(5).UnixMilli()}
	},
	"the last sync failed: disk full": func(r *reader) {
		r.state.checkpoint.Runs = []storage.SyncRun{{Error: "disk full"}, {}}
	},
	"definitions are from a newer recs": func(r *reader) { r.state.installed.Revision++ },
	"older recs stored is not finished": func(r *reader) { r.state.installed.Migrated-- },
	"a deletion of events is under way": func(r *reader) {
		r.sources.summaries = fakeDocument[storage.SummaryProgress]{value: storage.SummaryProgress{Deleting: true}}
	},
	"collector c1 (/data on web1) has set aside 2 events": func(r *reader) {
		r.sources.collectors = collectorOf(storage.Collector{SetAside: 2, OldestWaiting: hoursAgo(1)})
	},
	"has events that have waited 1h0m0s": func(r *reader) {
		r.sources.collectors = collectorOf(storage.Collector{OldestWaiting: hoursAgo(1)})
	},
	"the transform shop-baskets has failed: bad script": func(r *reader) {
		failed := cluster.TransformStats{State: cluster.TransformFailed, Reason: "bad script"}
		r.sources.transforms = transformOf(failed, nil)
	},
}

func TestEachTroubleIsOneProblem(t *testing.T) {
	for want, change := range troubles {
		r := healthyShop()
		change(&r)
		status := r.read(t.Context(), advice.AsFlag)
		assert.False(t, status.Healthy, want)
		require.Len(t, status.Problems, 1, want)
		assert.Contains(t, status.Problems[0], want)
	}
}

func TestWhatIsNoProblem(t *testing.T) {
	r := healthyShop()
	r.state.checkpoint.Runs = []storage.SyncRun{{}, {Error: "an earlier failure"}}
	r.sources.transforms = transformOf(cluster.TransformStats{}, &cluster.Error{Status: http.StatusForbidden})
	r.sources.collectors = collectorOf(storage.Collector{OldestWaiting: now.Add(-time.Minute)})
	r.sources.lines = fakeRecords{pending: 1, oldestPending: hoursAgo(25)}
	// The shop has no dated records, so none is too old.
	r.limits.MaxAge = time.Second
	assert.Empty(t, r.read(t.Context(), advice.AsFlag).Problems)
}

func TestAFailingIndexIsReportedOnceInTheCallersWordsAndTheRestIsRead(t *testing.T) {
	r := healthyShop()
	r.sources.events = fakeRecords{err: advice.Errorf("raise %s", advice.Named("timeout"))}
	status := r.read(t.Context(), func(option advice.Option) string { return "<" + option.Name + ">" })
	assert.Equal(t, []string{"raise <timeout>"}, status.Problems)
	assert.True(t, status.CountsIncomplete)
	assert.EqualValues(t, 30, status.Counts.OrderItems)
	assert.Len(t, status.Stages, 4)
	assert.Len(t, status.Collectors, 1)
}
