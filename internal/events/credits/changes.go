package credits

import (
	"context"
	"slices"

	"recs/internal/base/intern"
	"recs/internal/cluster"
	"recs/internal/storage"
)

// changes are what an update must follow up.
type changes struct {
	everything bool
	// eventsFrom is the stamp of the first event that may be new.
	eventsFrom int64
	// orders are the credited ones whose revenue may have changed.
	orders []string
}

// totaller is a repository of stamped documents.
type totaller interface {
	Totals(ctx context.Context, query cluster.Query) (totals cluster.Totals, newestStamp int64, err error)
}

func readAll(ctx context.Context, source totaller, query cluster.Query) (storage.Watermarked, error) {
	totals, newest, err := source.Totals(ctx, query)
	return storage.Watermarked{Watermark: newest + 1, Totals: totals}, err
}

func totalsBelow(ctx context.Context, source totaller, query cluster.Query, watermark int64) (cluster.Totals, error) {
	totals, _, err := source.Totals(ctx, cluster.All(query, storage.Stamped(0, watermark)))
	return totals, err
}

// eventTotals adds up the creditable events, but for those whose totals are known.
type eventTotals struct {
	events totaller
	known  storage.Watermarked
}

// all has a watermark no earlier than the epoch, so that the epoch's totals can be the known ones next time.
func (t eventTotals) all(ctx context.Context, epoch int64) (storage.Watermarked, error) {
	later, err := readAll(ctx, t.events, cluster.All(creditable(), storage.Stamped(t.known.Watermark, 0)))
	return storage.Watermarked{
		Watermark: max(later.Watermark, t.known.Watermark, epoch),
		Totals:    t.known.Totals.Plus(later.Totals),
	}, err
}

// below gives the totals of the events that are stamped below a watermark, of which 0 has none.
func (t eventTotals) below(ctx context.Context, watermark int64) (cluster.Totals, error) {
	known := t.known
	if watermark < known.Watermark {
		known = storage.Watermarked{}
	}
	if watermark == known.Watermark {
		return known.Totals, nil
	}
	later, _, err := t.events.Totals(ctx, cluster.All(creditable(), storage.Stamped(known.Watermark, watermark)))
	return known.Totals.Plus(later), err
}

func (k Keeper) changesSince(
	ctx context.Context, events eventTotals, last, now storage.CreditProgress, afterDeletion bool,
) (changes, error) {
	everything := changes{everything: true}
	manyAreNew := areMany(now.Events.Totals.Count-last.Events.Totals.Count, now.Events.Totals.Count)
	mayHoldDeleted := afterDeletion && last.Overtaken
	if last.Events.Watermark == 0 || last.Credits != now.Credits || manyAreNew || mayHoldDeleted {
		return everything, nil
	}
	from, err := firstNewStamp(ctx, events, last, afterDeletion)
	if err != nil || from == 0 {
		return everything, err
	}
	orders, err := k.ordersToReprice(ctx, last.Lines, now.Lines)
	if err != nil || areMany(int64(len(orders)), now.Credits) {
		return everything, err
	}
	return changes{eventsFrom: from, orders: orders}, nil
}

// areMany reports whether following up some changes one by one is more work than redoing all.
func areMany(changed, all int64) bool {
	const costOfFollowing = 8
	return changed > fewChanges && changed*costOfFollowing > all
}

// firstNewStamp is 0 if an event that was credited has been overwritten or deleted.
func firstNewStamp(
	ctx context.Context, events eventTotals, last storage.CreditProgress, afterDeletion bool,
) (int64, error) {
	older, err := events.below(ctx, last.Events.Watermark)
	if err != nil {
		return 0, err
	}
	if older.Equal(last.Events.Totals) {
		return last.Events.Watermark, nil
	}
	if afterDeletion || older.Count <= last.Events.Totals.Count {
		return 0, nil
	}
	// Some were still being written during the last update.
	settled, err := events.below(ctx, last.Settled.Watermark)
	if err != nil || !settled.Equal(last.Settled.Totals) {
		return 0, err
	}
	return last.Settled.Watermark, nil
}

func (k Keeper) ordersToReprice(ctx context.Context, last, now storage.Watermarked) ([]string, error) {
	if now == last {
		return nil, nil
	}
	older, err := totalsBelow(ctx, k.lines, storage.StampedLines(), last.Watermark)
	if err != nil {
		return nil, err
	}
	if !older.Equal(last.Totals) || areMany(now.Totals.Count-last.Totals.Count, now.Totals.Count) {
		return k.credits.Values(ctx, storage.EventOrder, cluster.Query{})
	}
	orders, err := k.ordersTouchedSince(ctx, last.Watermark)
	if err != nil {
		return nil, err
	}
	return valuesAmong(ctx, k.credits, storage.EventOrder, among{field: storage.EventOrder, values: orders})
}

// ordersTouchedSince are those of the new lines, and every order of those orders' customers who
// have credit notes, since any sale or cancellation can move a note from one order to another.
func (k Keeper) ordersTouchedSince(ctx context.Context, watermark int64) ([]string, error) {
	orders, err := k.lines.Values(ctx, storage.LineOrder, storage.Stamped(watermark, 0))
	if err != nil {
		return nil, err
	}
	customers, err := valuesAmong(ctx, k.lines, storage.LineCustomer, among{field: storage.LineOrder, values: orders})
	if err != nil {
		return nil, err
	}
	notes := among{field: storage.LineCustomer, values: customers, only: storage.MayBeCreditNotes()}
	customers, err = valuesAmong(ctx, k.lines, storage.LineCustomer, notes)
	if err != nil {
		return nil, err
	}
	theirs, err := valuesAmong(ctx, k.lines, storage.LineOrder, among{field: storage.LineCustomer, values: customers})
	return slices.Concat(orders, theirs), err
}

// among is the documents that match only, and have one of some values in a field.
type among struct {
	field  string
	values []string
	only   cluster.Query
}

// queries match the documents between them. There is none if there are no values.
func (a among) queries() []cluster.Query {
	var queries []cluster.Query
	for some := range cluster.TermChunks(a.values) {
		queries = append(queries, cluster.All(a.only, cluster.Terms(a.field, some)))
	}
	return queries
}

type valueLister interface {
	Values(ctx context.Context, field string, query cluster.Query) ([]string, error)
}

// valuesAmong lists every value that some documents have in a field.
func valuesAmong(ctx context.Context, source valueLister, field string, documents among) ([]string, error) {
	var distinct intern.Table
	for _, query := range documents.queries() {
		values, err := source.Values(ctx, field, query)
		if err != nil {
			return nil, err
		}
		for _, value := range values {
			distinct.Add(value)
		}
	}
	return distinct.All(), nil
}
