package importer

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"github.com/rs/zerolog"

	"recs/internal/base/pause"
	"recs/internal/cluster"
	"recs/internal/events/delivery"
	"recs/internal/events/normalize"
	"recs/internal/events/placement"
	"recs/internal/events/summary"
	"recs/internal/events/tail"
	"recs/internal/files/input"
	"recs/internal/storage"
	"recs/internal/storage/install"
	"recs/internal/store"
)

const (
	followEvery    = 250 * time.Millisecond
	summariseEvery = 5 * time.Second
	// closingLimit bounds the work that is left when following is stopped.
	closingLimit = 10 * time.Second
)

// Follow imports a log of events as it grows, until ctx ends. It keeps its place in a file under stateDir.
func Follow(ctx context.Context, shop *storage.Shop, path, stateDir string, options Options) (Result, error) {
	s := store.New(shop.Client(), shop.Names.Prefix)
	im := newImport(options)
	if err := im.checkEventOptions(); err != nil {
		return Result{}, err
	}
	if _, err := install.Ensure(ctx, s.Shop(), options.Layout); err != nil {
		return Result{}, err
	}
	// The identity tells a cluster that was emptied from the one that has the earlier lines.
	identity, err := shop.Identity(ctx)
	if err != nil {
		return Result{}, err
	}
	log, err := tail.Open(path, stateDir, identity)
	if err != nil {
		return Result{}, err
	}
	defer log.Close()
	log.IsRecord = normalize.New(im.options.Events, im.options.Options).IsRecord

	f := &follower{im: im, shop: shop, log: log, part: im.newPart(&input.File{Name: path}, Events)}
	defer im.closeRejects()
	began := time.Now().UTC()
	if err := im.record(ctx, shop, began, false); err != nil {
		return Result{}, err
	}
	err = f.run(ctx, placement.NewCatalog(s.Shop()))

	closing, cancel := context.WithTimeout(context.WithoutCancel(ctx), closingLimit)
	defer cancel()
	recordErr := im.record(closing, shop, began, err == nil)
	if err := errors.Join(recordErr, summary.New(shop, summariseEvery).Update(closing)); err != nil {
		zerolog.Ctx(ctx).Warn().Err(err).Msg("the latest events are stored but not summarised; the next import does that")
	}
	return im.result.total(), err
}

// follower is the delivery.Source of a log. However bad its lines, it is not given up.
type follower struct {
	im   *Import
	shop *storage.Shop
	log  *tail.Log
	part *part
	// summarised is false once events were stored since the summaries were last updated.
	summarised atomic.Bool
}

// Feed implements delivery.Source.
func (f *follower) Feed(ctx context.Context, sink delivery.Sink) error {
	return f.log.Drain(func(records []input.Record) error {
		defer f.summarised.Store(false)
		for _, record := range records {
			if err := sink.Add(ctx, delivery.Record{Record: record}); err != nil {
				return err
			}
		}
		if err := sink.Flush(ctx); err != nil {
			return err
		}
		f.part.Read += len(records)
		return nil
	})
}

// Keep implements delivery.Source.
func (f *follower) Keep(ctx context.Context, refusals []delivery.Refusal) error {
	for _, refusal := range refusals {
		f.part.rejectEvent(refusal)
	}
	f.part.rejects.flush()
	zerolog.Ctx(ctx).Warn().Str("rejects_file", f.part.RejectsFile).
		Msgf("%d lines were rejected; on line %d, %v", len(refusals), refusals[0].Line, refusals[0].Reason)
	return nil
}

func (f *follower) run(ctx context.Context, catalog delivery.FreshCatalog) error {
	deliverer, err := delivery.Start(ctx, f.shop, "followed import", catalog, f.im.deliveryOptions())
	if err != nil {
		return err
	}
	defer deliverer.Close(ctx)
	defer func() { f.im.noteDelivered(deliverer.Counts()) }()

	// Summarising may wait for an erasure, which in turn waits for deliveries to go on.
	summarising, stop := context.WithCancel(ctx)
	var background sync.WaitGroup
	background.Go(func() { f.keepSummarising(summarising) })
	defer background.Wait()
	defer stop()

	for ctx.Err() == nil {
		err := deliverer.Deliver(ctx, f)
		switch {
		case err == nil || ctx.Err() != nil:
		case cluster.Passing(err) || cluster.IsBlocked(err):
			zerolog.Ctx(ctx).Warn().Err(err).Msg("the events wait in the log")
		default:
			return fmt.Errorf("follow %s: %w", f.part.Name, err)
		}
		_ = pause.For(ctx, followEvery)
	}
	return nil
}

func (f *follower) keepSummarising(ctx context.Context) {
	summariser := summary.New(f.shop, 2*storage.DefaultLapse)
	for pause.For(ctx, followEvery) == nil {
		if f.summarised.Swap(true) {
			continue
		}
		if err := summariser.Update(ctx); err != nil && ctx.Err() == nil {
			f.summarised.Store(false)
			zerolog.Ctx(ctx).Warn().Err(err).Msg("cannot summarise events")
		}
		_ = pause.For(ctx, summariseEvery)
	}
}
