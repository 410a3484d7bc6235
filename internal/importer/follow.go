package importer

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/rs/zerolog"

	"recs/internal/cluster"
	"recs/internal/events/event"
	"recs/internal/events/summary"
	"recs/internal/events/tail"
	"recs/internal/input"
	"recs/internal/setup"
	"recs/internal/store"
)

// following is the kind of a log that is being followed. However bad its lines, it is not given up.
const following = "followed events"

const (
	followEvery    = 250 * time.Millisecond
	summariseEvery = 5 * time.Second
)

// Follow imports a log of events as it grows, until ctx ends. It keeps its place in a file under stateDir.
func Follow(ctx context.Context, s store.Store, path, stateDir string, options Options) (Result, error) {
	options.Kind = Events
	im, err := Prepare(input.Files{{Name: path}}, options)
	if err != nil {
		return Result{}, err
	}
	if _, err := setup.Ensure(ctx, s, options.Layout); err != nil {
		return Result{}, err
	}
	entry := im.entry()
	if err := entry.save(ctx, s); err != nil {
		return Result{}, err
	}
	// The state's id tells a cluster that was emptied from the one that has the earlier lines.
	installed, err := s.Fingerprint(ctx, s.State(), cluster.Query{})
	if err != nil {
		return Result{}, err
	}
	log, err := tail.Open(path, stateDir, installed.Indices)
	if err != nil {
		return Result{}, err
	}
	defer log.Close()
	log.IsRecord = event.NewNormalizer(options.Events, options.Options).IsRecord
	f := &follower{Store: s, part: im.parts[Events][0], dirty: true}
	f.events, _ = im.loaders[Events].(*events)
	f.part.Kind = following
	err = f.run(ctx, log)
	f.part.Kind = Events

	last, cancel := context.WithTimeout(context.WithoutCancel(ctx), 2*summariseEvery)
	defer cancel()
	entry.Counts, entry.Finished = im.total().Counts, err == nil
	if closing := errors.Join(entry.save(last, s), summary.Update(last, s, summariseEvery)); closing != nil {
		zerolog.Ctx(ctx).Warn().Err(closing).Msg("the latest events are stored but not summarised; the next import does that")
	}
	return im.result, cmp.Or(err, f.part.rejects.close())
}

type follower struct {
	store.Store
	events       *events
	part         *part
	dirty        bool
	summarisedAt time.Time
}

func (f *follower) run(ctx context.Context, log *tail.Log) error {
	for {
		err := log.Drain(func(records []input.Record) error { return f.deliver(ctx, records) })
		if err == nil && f.dirty && time.Since(f.summarisedAt) > summariseEvery {
			err = summary.Update(ctx, f.Store, 2*store.DefaultLapse)
			f.dirty, f.summarisedAt = err != nil, time.Now()
		}
		switch {
		case ctx.Err() != nil:
			return nil
		case cluster.Passing(err) || errors.Is(err, store.ErrBusy):
			zerolog.Ctx(ctx).Warn().Err(err).Msg("the events wait in the log")
		case err != nil:
			return fmt.Errorf("follow %s: %w", f.part.Name, err)
		}
		_ = store.Sleep(ctx, followEvery)
	}
}

// deliver counts and rejects only once the good lines are stored, since the lines come again after a failure.
func (f *follower) deliver(ctx context.Context, records []input.Record) error {
	options, err := f.events.begin(ctx, f.Store)
	if err != nil {
		return err
	}
	options.OnRefusal = nil
	var bad []unit
	err = f.Write(ctx, options, func(bulk *cluster.Bulk) error {
		for _, record := range records {
			u := f.events.unitOf(record)
			if u.err != nil {
				bad = append(bad, *u)
			}
			if u.err != nil || u.skip {
				continue
			}
			if err := bulk.Add(u.Item); err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		return err
	}
	f.part.Read, f.dirty = f.part.Read+len(records), true
	for i := range bad {
		if err := f.part.reject(&bad[i]); err != nil {
			return err
		}
	}
	if len(bad) > 0 {
		zerolog.Ctx(ctx).Warn().Msgf("%d lines were rejected into %s; on line %d, %v", len(bad), f.part.RejectsFile, bad[0].line, bad[0].err)
	}
	return f.part.rejects.flush()
}
