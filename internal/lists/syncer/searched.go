package syncer

import (
	"context"
	"fmt"
	"time"

	"recs/internal/cluster"
	"recs/internal/events/event"
	"recs/internal/lists/assortment"
	"recs/internal/lists/kinds"
	"recs/internal/lists/searched"
	"recs/internal/storage"
)

const (
	// searchSpan is how far back from the newest search events count. A busy shop's is shorter, to hold mostSteps.
	searchSpan         = 365 * 24 * time.Hour
	shortestSearchSpan = time.Hour
	mostSteps          = 500_000
)

// searchSteps matches the events that say what was searched for, or what was chosen.
func searchSteps() cluster.Query {
	choices := cluster.All(cluster.Terms(storage.EventType, searched.Types()), cluster.Exists(storage.EventProduct))
	return cluster.Any(cluster.Term(storage.EventType, event.Search), choices)
}

// publishSearched brings what followed searches up to date, and adds that to what was published.
func (r run) publishSearched(ctx context.Context, in inputs, offer *assortment.Offer, out *published) error {
	last := r.journal.checkpoint.Published[storage.Searched]
	trusted := !r.options.Full && !in.interrupted
	if trusted && last.Paired > 0 && time.Since(last.At) < r.options.DerivedGap {
		return nil
	}
	inputs, goodEnough, err := r.eventInputsOf(ctx, last, digestOfOffer(offer, in))
	if err != nil {
		return err
	}
	if trusted && goodEnough == last.Inputs {
		return nil
	}
	searches, read, err := r.rankSearches(ctx, inputs.events, offer)
	if err != nil {
		return fmt.Errorf("rank what followed searches: %w", err)
	}
	encoded, err := storage.EncodeSearches(searches)
	if err != nil {
		return err
	}
	out.publications[storage.Searched] = storage.Publication{
		Inputs:     inputs.digest(),
		Generation: encoded.Digest,
		Paired:     len(searches),
		At:         r.now,
		Events:     inputs.events,
		EventsRead: read,
	}
	if trusted && (encoded.Digest == last.Generation || len(searches)+last.Paired == 0) {
		return nil
	}
	if err := r.journal.writeAhead(ctx, func(c *storage.Checkpoint) { c.CommitPending = true }); err != nil {
		return err
	}
	out.changed = true
	return r.shop.SaveSearched(ctx, encoded)
}

// mayHaveSearches spares a shop without events every request. It goes by what the sync has read anyway.
func (r run) mayHaveSearches(summaries storage.SummaryProgress, out published) bool {
	_, hadSome := r.journal.checkpoint.Published[storage.Searched]
	views, rankedNow := out.publications[kinds.ViewedTogether]
	return hadSome || summaries.Watermark > 0 || rankedNow && views.Inputs != noSource
}

// rankSearches also tells how many events it read.
func (r run) rankSearches(
	ctx context.Context, mark storage.EventsMark, offer *assortment.Offer,
) (searches []searched.Search, read int64, err error) {
	withQuery := cluster.Exists(storage.EventQuery)
	count, err := r.shop.Events.Count(ctx, withQuery)
	if err != nil || count == 0 {
		return nil, 0, err
	}
	newest, err := r.shop.Events.LatestTime(ctx, withQuery, r.now)
	if err != nil {
		return nil, 0, err
	}
	recent, err := r.recentSteps(ctx, newest)
	if err != nil {
		return nil, 0, err
	}
	log := searched.NewLog(offer.CountedAs)
	err = r.shop.Events.Each(ctx, cluster.All(recent, mark.Marked()), func(stored *storage.StoredEvent) error {
		read++
		log.Add(&stored.Event)
		return nil
	})
	if err != nil {
		return nil, 0, err
	}
	return log.Rank(offer, r.now), read, nil
}

// recentSteps matches those of the longest span that has few enough, and those without a date.
func (r run) recentSteps(ctx context.Context, newest int64) (cluster.Query, error) {
	for span := searchSpan; ; span = span * 2 / 3 {
		old := cluster.Between(storage.TimeField, 0, max(newest-span.Milliseconds(), 1))
		recent := cluster.All(searchSteps(), cluster.Not(old))
		count, err := r.shop.Events.Count(ctx, cluster.All(recent, cluster.Exists(storage.TimeField)))
		if err != nil || count <= mostSteps || span <= shortestSearchSpan {
			return recent, err
		}
	}
}
