package summary

import (
	"context"
	"errors"
	"maps"
	"slices"

	"recs/internal/cluster"
	"recs/internal/events/event"
	"recs/internal/events/rollup"
	"recs/internal/storage"
)

// How much is summarised in memory at once.
const (
	windowEvents = 300_000
	maxTextBytes = 128 << 20
	// touchedAtOnce events are followed up well before the scan that found them expires.
	touchedAtOnce = 50_000
)

var errTooLarge = errors.New("the summaries do not fit in memory at once")

// regrouper makes summaries of events.
type regrouper struct {
	events    storage.Events
	summaries []storage.Summaries
	rollups   rollup.Rollups
	// epoch is the one that the summaries are written for.
	epoch int64
	// only matches the events that count. The zero value matches all.
	only cluster.Query
}

func (r regrouper) newBuilder(kind storage.SummaryKind, keys ...event.Key) *Builder {
	builder := NewBuilder(kind, keys...)
	builder.Epoch = r.epoch
	return builder
}

// regroup is storage.Audit.Regroup, for every kind.
func (r regrouper) regroup(ctx context.Context, from, below int64) (covered int64, err error) {
	generation := storage.NewGeneration()
	ends, err := r.events.StampWindows(ctx, from, below, windowEvents)
	if err != nil {
		return 0, err
	}
	start := from
	for _, end := range ends {
		err := r.regroupInOnePass(ctx, start, end, generation)
		if errors.Is(err, errTooLarge) {
			err = r.regroupByKeys(ctx, storage.Stamped(start, end), generation)
		}
		if err != nil {
			return 0, err
		}
		start = end
	}
	if from != 0 {
		return below, nil
	}
	for _, summaries := range r.summaries {
		if err := summaries.KeepOnly(ctx, generation); err != nil {
			return 0, err
		}
	}
	return below, nil
}

// regroupInOnePass reads the events stamped in [start, end) once for every kind, and then their groups' older ones.
func (r regrouper) regroupInOnePass(ctx context.Context, start, end int64, generation string) error {
	var builders []*Builder
	for _, summaries := range r.summaries {
		builders = append(builders, r.newBuilder(summaries.Kind()))
	}
	if err := r.read(ctx, storage.Stamped(start, end), builders...); err != nil {
		return err
	}
	for i, summaries := range r.summaries {
		if err := r.readOlder(ctx, builders[i], start); err != nil {
			return err
		}
		if err := r.write(ctx, summaries, builders[i], generation); err != nil {
			return err
		}
	}
	return nil
}

// write first drops the rollups that the summaries may be in. Those of visitors are in none.
func (r regrouper) write(ctx context.Context, into storage.Summaries, builder *Builder, generation string) error {
	if into.Kind() != storage.VisitorKind {
		if err := r.rollups.Drop(ctx, slices.Collect(maps.Keys(builder.days))); err != nil {
			return err
		}
	}
	return into.Write(ctx, builder.Summaries, generation)
}

func (r regrouper) readOlder(ctx context.Context, builder *Builder, below int64) error {
	if below == 0 {
		return nil
	}
	for keys := range slices.Chunk(builder.Keys(), cluster.MaxTerms) {
		older := cluster.All(cluster.Terms(builder.kind.KeyField, keys), storage.Stamped(0, below))
		if err := r.read(ctx, older, builder); err != nil {
			return err
		}
	}
	return nil
}

func (r regrouper) read(ctx context.Context, query cluster.Query, builders ...*Builder) error {
	return r.events.Each(ctx, cluster.All(query, r.only), func(e *storage.StoredEvent) error {
		for _, builder := range builders {
			builder.Add(e)
			if builder.bytes > maxTextBytes {
				return errTooLarge
			}
		}
		return nil
	})
}

// regroupByKeys rebuilds the summaries of the matches, some at a time.
func (r regrouper) regroupByKeys(ctx context.Context, query cluster.Query, generation string) error {
	return r.rebuildTouched(ctx, query, generation, func(*storage.StoredEvent) {})
}

// rebuildTouched rebuilds the summaries that the matches belong to, and shows each match to visit.
func (r regrouper) rebuildTouched(
	ctx context.Context, query cluster.Query, generation string, visit func(*storage.StoredEvent),
) error {
	touched := make(touchedKeys)
	seen := 0
	err := r.events.Each(ctx, query, func(e *storage.StoredEvent) error {
		visit(e)
		for _, summaries := range r.summaries {
			touched.add(summaries.Kind(), &e.Event)
		}
		seen++
		if seen%touchedAtOnce != 0 {
			return nil
		}
		return r.drain(ctx, touched, generation)
	})
	if err != nil {
		return err
	}
	return r.drain(ctx, touched, generation)
}

// touchedKeys may hold a key more than once.
type touchedKeys map[storage.SummaryKind][]event.Key

func (t touchedKeys) add(kind storage.SummaryKind, e *event.Event) {
	if key := kind.KeyOf(e); key != event.NoKey {
		t[kind] = append(t[kind], key)
	}
}

// drain rebuilds the touched summaries, and forgets them.
func (r regrouper) drain(ctx context.Context, touched touchedKeys, generation string) error {
	for _, summaries := range r.summaries {
		if err := r.rebuild(ctx, summaries, distinct(touched[summaries.Kind()]), generation); err != nil {
			return err
		}
	}
	clear(touched)
	return nil
}

func distinct(keys []event.Key) []event.Key {
	slices.Sort(keys)
	return slices.Compact(keys)
}

// rebuild makes some summaries anew from all their events, in halves while they are too many.
// One summary always fits, since its size is bounded.
func (r regrouper) rebuild(ctx context.Context, into storage.Summaries, keys []event.Key, generation string) error {
	if len(keys) == 0 {
		return nil
	}
	if len(keys) <= cluster.MaxTerms {
		builder := r.newBuilder(into.Kind(), keys...)
		err := r.read(ctx, cluster.Terms(into.Kind().KeyField, keys), builder)
		if err == nil {
			return r.write(ctx, into, builder, generation)
		}
		if !errors.Is(err, errTooLarge) {
			return err
		}
	}
	middle := len(keys) / 2
	if err := r.rebuild(ctx, into, keys[:middle], generation); err != nil {
		return err
	}
	return r.rebuild(ctx, into, keys[middle:], generation)
}
