package importer

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"github.com/rs/zerolog"

	"recs/internal/base/advice"
	"recs/internal/base/pause"
	"recs/internal/cluster"
	"recs/internal/events/delivery"
	"recs/internal/events/placement"
	"recs/internal/events/summary"
	"recs/internal/events/tail"
	"recs/internal/files/input"
	"recs/internal/storage"
	"recs/internal/storage/install"
)

const (
	followEvery    = 250 * time.Millisecond
	summariseEvery = 5 * time.Second
	// closingLimit bounds the work that is left when following is stopped.
	closingLimit = 10 * time.Second
)

// Follow imports a log of events as it grows, until ctx ends. It keeps its place in a file under stateDir.
func Follow(ctx context.Context, shop *storage.Shop, path, stateDir string, options Options) (Result, error) {
	im := newImport(options)
	if err := im.checkEventOptions(); err != nil {
		return Result{}, err
	}
	if _, err := install.Ensure(ctx, shop, options.Layout); err != nil {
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
	log.IsRecord = im.isEvent()

	f := &follower{im: im, shop: shop, log: log, part: im.newPart(&input.File{Name: path}, Events)}
	f.tally = newEventTally()
	defer im.closeRejects()
	began := time.Now().UTC()
	if err := noteInHistory(ctx, shop, im.result.historyEntry(began)); err != nil {
		return Result{}, err
	}
	err = f.run(ctx)
	f.part.result.Events = f.tally.result(im.options.Events.Fields, nil)
	entry := im.result.historyEntry(began)
	entry.Finished = err == nil
	f.finish(ctx, entry)
	return im.result.total(), err
}

// follower is the delivery.Source of a log. However bad its lines, it is not given up.
type follower struct {
	im   *Import
	shop *storage.Shop
	log  *tail.Log
	part *part
	// tally covers the lines that are delivered. pending and pendingRead cover those that may yet be fed again.
	tally, pending *eventTally
	pendingRead    int
	// summarised is false once events were stored since the summaries were last updated.
	summarised atomic.Bool
}

// Feed implements delivery.Source.
func (f *follower) Feed(ctx context.Context, sink delivery.Sink) error {
	return f.log.Drain(func(records []input.Record) error {
		defer f.summarised.Store(false)
		f.pending = newEventTally()
		f.pendingRead = 0
		for _, record := range records {
			if err := sink.Add(ctx, delivery.Record{Record: record}); err != nil {
				return err
			}
		}
		if err := sink.Flush(ctx); err != nil {
			return err
		}
		f.part.result.Read += f.pendingRead
		f.tally.summary.add(&f.pending.summary)
		f.tally.mapped |= f.pending.mapped
		return nil
	})
}

func (f *follower) observe(_ delivery.Record, prepared delivery.Prepared, reason error) {
	f.pendingRead++
	if reason == nil {
		f.pending.note(prepared)
	}
}

// Keep implements delivery.Source.
func (f *follower) Keep(ctx context.Context, refusals []delivery.Refusal) error {
	for _, refusal := range refusals {
		f.part.rejectEvent(refusal)
	}
	f.part.rejects.flush()
	first := refusals[0]
	reason := advice.Word(first.Reason, f.im.options.Spelling)
	zerolog.Ctx(ctx).Warn().Str("rejects_file", f.part.result.RejectsFile).
		Msgf("%d lines were rejected; on line %d, %s", len(refusals), first.Line, reason)
	return nil
}

// run delivers the log's new lines until ctx ends, or until a failure that waiting cannot mend.
func (f *follower) run(ctx context.Context) error {
	catalog := placement.NewCatalog(f.shop)
	options := f.im.deliveryOptions()
	options.Observe = f.observe
	deliverer, err := delivery.Start(ctx, f.shop, "followed import", catalog, options)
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
		if err != nil && ctx.Err() == nil {
			if !cluster.Passing(err) && !cluster.IsBlocked(err) {
				return fmt.Errorf("follow %s: %w", f.part.result.Name, err)
			}
			zerolog.Ctx(ctx).Warn().Err(err).Msg("the events wait in the log")
		}
		_ = pause.For(ctx, followEvery)
	}
	return nil
}

func (f *follower) keepSummarising(ctx context.Context) {
	summariser := summary.New(f.shop, 2*storage.DefaultLapse)
	for pause.For(ctx, followEvery) == nil {
		wasSummarised := f.summarised.Swap(true)
		if wasSummarised {
			continue
		}
		if err := summariser.Update(ctx); err != nil && ctx.Err() == nil {
			f.summarised.Store(false)
			zerolog.Ctx(ctx).Warn().Err(err).Msg("cannot summarise events")
		}
		_ = pause.For(ctx, summariseEvery)
	}
}

// finish records the import and summarises its last events, although ctx has mostly ended by then.
func (f *follower) finish(ctx context.Context, entry storage.Import) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), closingLimit)
	defer cancel()
	historyErr := noteInHistory(ctx, f.shop, entry)
	summaryErr := summary.New(f.shop, summariseEvery).Update(ctx)
	if err := errors.Join(historyErr, summaryErr); err != nil {
		zerolog.Ctx(ctx).Warn().Err(err).
			Msg("the latest events are stored but not summarised; the next import does that")
	}
}
