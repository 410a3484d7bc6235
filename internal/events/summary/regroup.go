package summary

import (
	"context"
	"crypto/rand"
	"errors"
	"slices"

	"recs/internal/cluster"
	"recs/internal/events/event"
	"recs/internal/storage"
)

// How much is summarised in memory at once.
const (
	windowEvents = 300_000
	maxTextBytes = 128 << 20
)

var errTooLarge = errors.New("the summaries do not fit in memory at once")

// regroup is storage.Audit.Regroup, for every kind.
func (s *Summariser) regroup(ctx context.Context, from, below int64) (covered int64, err error) {
	generation := rand.Text()[:8]
	ends, err := s.events.StampWindows(ctx, from, below, windowEvents)
	if err != nil {
		return 0, err
	}
	start := from
	for _, end := range ends {
		err := s.regroupInOnePass(ctx, start, end, generation)
		if errors.Is(err, errTooLarge) {
			err = s.regroupByKeys(ctx, storage.Stamped(start, end), generation)
		}
		if err != nil {
			return 0, err
		}
		start = end
	}
	if from != 0 {
		return below, nil
	}
	for _, summaries := range s.summaries {
		if err := summaries.KeepOnly(ctx, generation); err != nil {
			return 0, err
		}
	}
	return below, nil
}

// regroupInOnePass reads the events stamped in [start, end) once for every kind, and then their groups' older ones.
func (s *Summariser) regroupInOnePass(ctx context.Context, start, end int64, generation string) error {
	var builders []*Builder
	for _, summaries := range s.summaries {
		builders = append(builders, NewBuilder(summaries.Kind()))
	}
	if err := s.read(ctx, storage.Stamped(start, end), builders...); err != nil {
		return err
	}
	for i, summaries := range s.summaries {
		if err := s.readOlder(ctx, builders[i], start); err != nil {
			return err
		}
		if err := summaries.Write(ctx, builders[i].Summaries, generation); err != nil {
			return err
		}
	}
	return nil
}

func (s *Summariser) readOlder(ctx context.Context, builder *Builder, below int64) error {
	if below == 0 {
		return nil
	}
	for keys := range slices.Chunk(builder.Keys(), cluster.MaxTerms) {
		older := cluster.All(cluster.Terms(builder.kind.KeyField, keys), storage.Stamped(0, below))
		if err := s.read(ctx, older, builder); err != nil {
			return err
		}
	}
	return nil
}

func (s *Summariser) read(ctx context.Context, query cluster.Query, builders ...*Builder) error {
	return s.events.Each(ctx, query, func(e *storage.StoredEvent) error {
		for _, builder := range builders {
			builder.Add(e)
			if builder.bytes > maxTextBytes {
				return errTooLarge
			}
		}
		return nil
	})
}

// regroupByKeys rebuilds the summaries of the matches, a few at a time.
func (s *Summariser) regroupByKeys(ctx context.Context, query cluster.Query, generation string) error {
	keys, err := s.keysOf(ctx, query)
	if err != nil {
		return err
	}
	for _, summaries := range s.summaries {
		if err := s.rebuild(ctx, summaries, keys[summaries.Kind()], generation); err != nil {
			return err
		}
	}
	return nil
}

// keysOf is the keys of the matches' summaries.
func (s *Summariser) keysOf(ctx context.Context, query cluster.Query) (map[storage.SummaryKind][]event.Key, error) {
	keys := make(map[storage.SummaryKind][]event.Key)
	err := s.events.Each(ctx, query, func(e *storage.StoredEvent) error {
		for _, summaries := range s.summaries {
			kind := summaries.Kind()
			if key := kind.KeyOf(&e.Event); key != event.NoKey {
				keys[kind] = append(keys[kind], key)
			}
		}
		return nil
	})
	for kind := range keys {
		slices.Sort(keys[kind])
		keys[kind] = slices.Compact(keys[kind])
	}
	return keys, err
}

// rebuild makes some summaries anew from all their events, in halves while they are too many.
// One summary always fits, since its size is bounded.
func (s *Summariser) rebuild(ctx context.Context, into storage.Summaries, keys []event.Key, generation string) error {
	if len(keys) == 0 {
		return nil
	}
	if len(keys) <= cluster.MaxTerms {
		builder := NewBuilder(into.Kind(), keys...)
		err := s.read(ctx, cluster.Terms(into.Kind().KeyField, keys), builder)
		if err == nil {
			return into.Write(ctx, builder.Summaries, generation)
		}
		if !errors.Is(err, errTooLarge) {
			return err
		}
	}
	middle := len(keys) / 2
	if err := s.rebuild(ctx, into, keys[:middle], generation); err != nil {
		return err
	}
	return s.rebuild(ctx, into, keys[middle:], generation)
}
