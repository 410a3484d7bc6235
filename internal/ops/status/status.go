// Package status tells how much a shop has, how fresh each stage is, and what is wrong.
package status

import (
	"context"
	"time"

	"recs/internal/base/advice"
	"recs/internal/cluster"
	"recs/internal/lists/settings"
	"recs/internal/storage"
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
	Why string `json:"why,omitempty"`
	// Auto is what the ranking auto has chosen, or nil under any other.
	Auto   *Auto  `json:"auto,omitzero"`
	Counts Counts `json:"counts"`
	// CountsIncomplete says that some counts, or the newest times, could not be read and stand at zero.
	CountsIncomplete bool `json:"counts_incomplete,omitzero"`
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

// Read fails only if the shop's state cannot be read at all. Any other failure is one
// of the status's problems, with the options that it names spelt for the caller.
func Read(ctx context.Context, shop *storage.Shop, limits Limits, spell advice.Spelling) (Status, error) {
	kept, err := loadState(ctx, shop)
	if err != nil {
		return Status{}, err
	}
	r := reader{state: kept, sources: sourcesOf(shop, kept), limits: limits, now: time.Now()}
	status := r.read(ctx, spell)
	status.Cluster = shop.Cluster()
	status.Prefix = shop.Names.Prefix
	return status, nil
}

// reader reads one status.
type reader struct {
	state   state
	sources sources
	limits  Limits
	now     time.Time
}

func (r reader) read(ctx context.Context, spell advice.Spelling) Status {
	checkpoint := r.state.checkpoint
	status := Status{
		Engine:        checkpoint.Engine,
		Why:           checkpoint.Why,
		Auto:          autoOf(r.state.settings, checkpoint.Findings.Choice),
		Charges:       checkpoint.Findings.Charges,
		CaseTwins:     checkpoint.Findings.CaseTwins,
		CaseTwinCount: checkpoint.Findings.CaseTwinCount,
		Runs:          checkpoint.Runs,
		Settings:      r.state.settings,
		Imports:       r.state.imports.Imports,
	}
	found := problems{spell: spell}
	parts := []part{r.readCounts, r.readListStages, r.readSummariesStage, r.readTransforms, r.readCollectors}
	for _, read := range parts {
		if err := read(ctx, &status, &found); err != nil {
			found.addError(err)
		}
	}
	r.checkInstallation(&found)
	r.checkLastSync(&found)
	r.checkLags(status.Stages, &found)
	r.checkAge("order", status.NewestOrder, &found)
	r.checkAge("event", status.NewestEvent, &found)

	status.Problems = found.messages
	status.Healthy = len(found.messages) == 0
	return status
}

// part fills in some fields of a status, and adds the problems that they show. Its failure stops no other part.
type part func(ctx context.Context, status *Status, found *problems) error
