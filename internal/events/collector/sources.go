package collector

import (
	"context"
	"strings"

	"github.com/rs/zerolog"

	"recs/internal/events/archive"
	"recs/internal/events/delivery"
)

// keeper takes back what a collector's sources could not deliver.
type keeper struct {
	collector *Collector
	// setAside is what waits for a blocked index, with what was added here.
	setAside setAsideState
}

// keep is delivery.Source.Keep. A bad line needs no copy: it stays in the archive.
func (k *keeper) keep(ctx context.Context, refusals []delivery.Refusal) error {
	var blocked []string
	var bad []delivery.Refusal
	for _, refusal := range refusals {
		if !refusal.Blocked {
			bad = append(bad, refusal)
			continue
		}
		blocked = append(blocked, refusal.JSON)
		k.setAside.tally.Add(refusal.JSON)
		k.setAside.reason = refusal.Reason.Error()
	}
	if bad != nil {
		k.collector.Undeliverable.Add(int64(len(bad)))
		zerolog.Ctx(ctx).Error().Int("events", len(bad)).AnErr("first", bad[0].Reason).
			Msg("some events cannot be indexed; they stay in the archive, and `recs replay` tries them again")
	}
	if blocked == nil {
		return nil
	}
	return k.collector.writer.SetAside().Add(blocked)
}

// queueSource is the next lines of the queue.
type queueSource struct {
	keeper *keeper
	lines  string
}

// Feed implements delivery.Source.
func (s queueSource) Feed(ctx context.Context, sink delivery.Sink) error {
	for line := range strings.Lines(s.lines) {
		if err := sink.Add(ctx, delivery.ArchiveRecord(strings.TrimSpace(line))); err != nil {
			return err
		}
	}
	return nil
}

// Keep implements delivery.Source.
func (s queueSource) Keep(ctx context.Context, refusals []delivery.Refusal) error {
	return s.keeper.keep(ctx, refusals)
}

// setAsideSource is the lines that were set aside.
type setAsideSource struct {
	keeper *keeper
	files  []archive.File
}

// Feed implements delivery.Source.
func (s setAsideSource) Feed(ctx context.Context, sink delivery.Sink) error {
	for _, file := range s.files {
		err := file.EachLine(func(line string) error { return sink.Add(ctx, delivery.ArchiveRecord(line)) })
		if err != nil {
			return err
		}
	}
	return nil
}

// Keep implements delivery.Source.
func (s setAsideSource) Keep(ctx context.Context, refusals []delivery.Refusal) error {
	return s.keeper.keep(ctx, refusals)
}
