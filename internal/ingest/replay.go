package ingest

import (
	"context"
	"fmt"
	"time"

	"recs/internal/cluster"
	"recs/internal/events/archive"
	"recs/internal/events/summary"
	"recs/internal/period"
)

// SummaryWait is how long a command waits for another process to finish summarising.
const SummaryWait = 30 * time.Minute

// Replayed is what a replay did.
type Replayed struct {
	Files int `json:"files"`
	Read  int `json:"read"`
	// Rejected lines are no longer events to today's normaliser. They stay in the archive.
	Rejected int `json:"rejected"`
}

// Replay indexes again what the archives received in a span. It overwrites, and never deletes.
func (x *Indexer) Replay(ctx context.Context, archives []string, span period.Period) (result Replayed, err error) {
	var files []archive.File
	for _, dir := range archives {
		found, err := archive.List(dir)
		if err != nil {
			return result, err
		}
		files = append(files, found...)
	}
	if len(files) == 0 {
		return result, fmt.Errorf("there are no archive files under %v; name the archive, or the collector's --data-dir", archives)
	}
	refused := 0
	err = x.Write(ctx, x.BulkOptions(func(cluster.Outcome) error { refused++; return nil }), func(bulk *cluster.Bulk) error {
		for _, file := range files {
			// An event received as the hour turns may be in the next hour's file.
			if !span.Overlaps(file.Hour.Add(-time.Minute), file.Hour.Add(time.Hour+time.Minute)) {
				continue
			}
			result.Files++
			if err := x.Reload(ctx); err != nil {
				return err
			}
			if err := file.EachLine(func(line string) error { return x.replayLine(bulk, line, span, &result) }); err != nil {
				return fmt.Errorf("replay %s: %w", file.Path, err)
			}
		}
		return nil
	})
	if result.Rejected += refused; err != nil {
		return result, err
	}
	return result, summary.Update(ctx, x.Store, SummaryWait)
}

func (x *Indexer) replayLine(bulk *cluster.Bulk, line string, span period.Period, result *Replayed) error {
	entry, archived, err := archive.Unwrap(line)
	if err != nil || archived && !span.Holds(time.UnixMilli(entry.Received)) {
		return err
	}
	bad, err := x.AddLines(bulk, line)
	result.Read, result.Rejected = result.Read+1, result.Rejected+bad
	return err
}
