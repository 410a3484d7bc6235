package summary

import (
	"context"
	"fmt"
	"math/rand/v2"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"recs/internal/base/period"
	"recs/internal/cluster"
	"recs/internal/events/event"
	"recs/internal/storage"
	"recs/internal/storage/install"
	"recs/internal/testkit"
)

// The events lie on both sides of this time, which ends a month.
var monthsEnd = time.Date(2026, time.June, 1, 0, 0, 0, 0, time.UTC)

// history is a shop whose events a test changes behind the summariser's back, and through it.
type history struct {
	t          *testing.T
	site       testkit.Site
	shop       *storage.Shop
	summariser *Summariser
	random     *rand.Rand
	written    []event.Event
}

// newHistory's events settle at once.
func newHistory(t *testing.T, seed uint64) *history {
	site := testkit.Scratch(t, testkit.URL(t))
	h := &history{t: t, site: site, shop: site.Shop(), random: rand.New(rand.NewPCG(seed, 0))}
	_, err := install.Install(t.Context(), h.shop, storage.Layout{})
	require.NoError(t, err)
	h.summariser = New(h.shop, 0)
	h.summariser.settling = settling{leastEvents: 1}
	h.summariser.credits.BatchEvents = 7
	return h
}

func (h *history) oneOf(prefix string, count int) string {
	return fmt.Sprint(prefix, h.random.IntN(count))
}

// invent gives an event at a location new content, under any keys.
func (h *history) invent(location event.Location, at int64) event.Event {
	var e event.Event
	e.Reset()
	e.Location = location
	e.Time = at
	types := []string{event.Search, event.View, event.View, event.Cart, event.Purchase, event.Shown}
	e.Type = types[h.random.IntN(len(types))]
	e.SessionID = h.oneOf("session", 12)
	e.CustomerID = h.oneOf("customer", 8)
	e.ProductID = h.oneOf("product", 2)
	e.Visitor = event.VisitorKey(e.CustomerID)
	switch e.Type {
	case event.Search:
		e.Query = h.oneOf("query", 3)
		e.Search = e.SearchKey()
	case event.View, event.Shown:
		e.Placement = h.oneOf("placement", 2)
	case event.Purchase:
		e.OrderID = h.oneOf("order", 5)
	}
	if e.Type != event.Shown {
		e.Visit = e.VisitKey()
	}
	return e
}

// anyTime is between two numbers of hours after monthsEnd. It often begins an hour or a quarter of one.
func (h *history) anyTime(firstHour, lastHour int) time.Time {
	hours := time.Duration(firstHour + h.random.IntN(lastHour-firstHour))
	minutes := []time.Duration{0, 0, 10, 15, 20, 59}[h.random.IntN(6)]
	return monthsEnd.Add(hours*time.Hour + minutes*time.Minute)
}

func (h *history) newEvent() event.Event {
	at := h.anyTime(-48, 144).UnixMilli()
	e := h.invent(event.Location{ID: fmt.Sprint("e", len(h.written)), Partition: event.PartitionOf(at)}, at)
	h.written = append(h.written, e)
	return e
}

// plainView has neither a list nor a sale, so it is in one visit of its own and one day.
func (h *history) plainView() event.Event {
	e := h.newEvent()
	e.Type = event.View
	e.Placement = ""
	e.Search = event.NoKey
	e.SessionID = e.ID
	e.Visit = e.VisitKey()
	return e
}

// anonymousShownInPlaceOf is in no summary.
func anonymousShownInPlaceOf(older event.Event) event.Event {
	var e event.Event
	e.Reset()
	e.Location = older.Location
	e.Time = older.Time
	e.Type = event.Shown
	return e
}

func (h *history) put(events ...event.Event) {
	writer := h.shop.Events.NewWriter(h.t.Context(), storage.Outcomes{})
	defer writer.Close()
	for i := range events {
		require.NoError(h.t, writer.Put(&events[i], 0))
	}
	require.NoError(h.t, writer.Flush())
}

func (h *history) add(count int) {
	var events []event.Event
	for range count {
		events = append(events, h.newEvent())
	}
	h.put(events...)
}

func (h *history) anyWritten() event.Event {
	return h.written[h.random.IntN(len(h.written))]
}

func (h *history) overwrite() {
	older := h.anyWritten()
	h.put(h.invent(older.Location, older.Time))
}

// putStampedLongAgo stores events as if they had been on their way for an hour.
func (h *history) putStampedLongAgo(events ...event.Event) {
	stamp := fmt.Sprintf(`,%q:%d}`, cluster.StampField, time.Now().Add(-time.Hour).UnixMilli())
	err := h.site.Write(h.t.Context(), cluster.BulkOptions{SkipPipeline: true}, func(bulk *cluster.Bulk) error {
		for _, e := range events {
			source := strings.TrimSuffix(string(storage.AppendEvent(nil, &e)), "}") + stamp
			item := cluster.Item{Index: h.site.EventsOf(e.Partition), ID: e.ID, Source: []byte(source)}
			if err := bulk.Add(item); err != nil {
				return err
			}
		}
		return nil
	})
	require.NoError(h.t, err)
}

// addLate stands alone between updates, since settled events are only counted, and a loss among them would hide it.
func (h *history) addLate() {
	h.update()
	h.putStampedLongAgo(h.newEvent())
	h.update()
}

func (h *history) anyEvent() cluster.Query {
	return cluster.Term("_id", h.anyWritten().ID)
}

func (h *history) delete(query cluster.Query) {
	_, err := h.summariser.Delete(h.t.Context(), query)
	require.NoError(h.t, err)
}

func (h *history) deleteUnannounced() {
	_, err := h.shop.Events.Delete(h.t.Context(), h.anyEvent())
	require.NoError(h.t, err)
}

// failToDelete stops a deletion after the summaries have lost the events.
func (h *history) failToDelete() {
	err := h.summariser.Removing(h.t.Context(), h.anyEvent(), func(context.Context) error { return assert.AnError })
	require.ErrorIs(h.t, err, assert.AnError)
}

func (h *history) dropFirstMonth() {
	month := event.PartitionOf(monthsEnd.UnixMilli() - 1)
	drop := func(ctx context.Context) error { return cluster.IgnoreNotFound(h.shop.Events.Drop(ctx, month)) }
	require.NoError(h.t, h.summariser.Removing(h.t.Context(), h.shop.Events.In(month), drop))
}

func (h *history) loseASummary() {
	_, err := h.shop.Visits.Delete(h.t.Context(), cluster.Term(storage.EventSession, h.oneOf("session", 12)))
	require.NoError(h.t, err)
}

func (h *history) update() {
	require.NoError(h.t, h.summariser.Update(h.t.Context()))
}

// derived gives every derived document, by its index and id.
func (h *history) derived(describe func(hit gjson.Result) string) map[string]string {
	names := h.site.Names
	indices := []string{names.Visits(), names.Searches(), names.Visitors(), names.ListCredits(), names.CustomerDays()}
	documents := make(map[string]string)
	for _, index := range indices {
		require.NoError(h.t, h.site.Refresh(h.t.Context(), index))
		path := "/" + index + "/_search?size=10000&seq_no_primary_term=true" +
			"&_source_excludes=generation,epoch,epoch_events,epoch_checksum"
		reply, err := h.site.Do(h.t.Context(), cluster.Request{Method: http.MethodGet, Path: path})
		require.NoError(h.t, err)
		for _, hit := range gjson.Get(reply, "hits.hits").Array() {
			documents[index+"/"+hit.Get("_id").Str] = describe(hit)
		}
	}
	return documents
}

func content(hit gjson.Result) string { return hit.Get(`_source|@pretty:{"sortKeys":true}|@ugly`).Raw }
func version(hit gjson.Result) string { return hit.Get("_seq_no").Raw }

func (h *history) requireAsIfRebuilt(steps []string) {
	kept := h.derived(content)
	require.NoError(h.t, h.summariser.credits.Invalidate(h.t.Context()))
	require.NoError(h.t, h.summariser.Rebuild(h.t.Context()))
	require.Equal(h.t, h.derived(content), kept, "after %v", steps)
}

func TestUpkeepLeavesWhatARebuildWould(t *testing.T) {
	t.Parallel()
	const seed, rounds, stepsEach = 5, 8, 4
	h := newHistory(t, seed)
	h.rollUpEverything()
	changes := []struct {
		name string
		make func()
	}{
		{name: "add", make: func() { h.add(3) }},
		{name: "add late", make: h.addLate},
		{name: "overwrite", make: h.overwrite},
		{name: "delete one", make: func() { h.delete(h.anyEvent()) }},
		{name: "forget", make: func() { h.delete(cluster.Term(storage.EventCustomer, h.oneOf("customer", 8))) }},
		{name: "delete unannounced", make: h.deleteUnannounced},
		{name: "fail to delete", make: h.failToDelete},
		{name: "drop a month", make: h.dropFirstMonth},
		{name: "lose a summary", make: h.loseASummary},
		{name: "update", make: h.update},
	}
	for range rounds {
		h.summariser.settling.leastEvents = 1
		h.add(20)
		h.update()
		// Some of the events are settled, and some are not.
		h.summariser.settling.leastEvents = int64(1 + 1000*h.random.IntN(2))
		h.add(10)
		h.update()
		var steps []string
		for range stepsEach {
			change := changes[h.random.IntN(len(changes))]
			steps = append(steps, change.name)
			change.make()
		}
		h.update()
		h.requireRollupsToAgree(steps)
		h.requireAsIfRebuilt(steps)
	}
}

// rewritten counts the derived documents that a change writes or deletes.
func (h *history) rewritten(change func()) int {
	before := h.derived(version)
	change()
	h.update()
	after := h.derived(version)
	count := 0
	for id := range before {
		if before[id] != after[id] {
			count++
		}
	}
	return count
}

func TestAChangeToOneEventRewritesOnlyItsOwnSummaries(t *testing.T) {
	t.Parallel()
	h := newHistory(t, 2)
	var events []event.Event
	for range 200 {
		events = append(events, h.plainView())
	}
	h.putStampedLongAgo(events...)
	h.put(h.plainView())
	h.update()
	progress, err := h.shop.SummaryProgress.Load(t.Context())
	require.NoError(t, err)
	require.NotZero(t, progress.Epoch.Settled)

	const visitAndDay = 2
	assert.Equal(t, visitAndDay, h.rewritten(func() { h.delete(cluster.Term("_id", "e1")) }))
	assert.Equal(t, visitAndDay, h.rewritten(h.deleteUnannounced))
	const newestVisitAndTwoDays = 3
	assert.LessOrEqual(t, h.rewritten(func() { h.putStampedLongAgo(h.plainView()) }), newestVisitAndTwoDays)
	assert.Zero(t, h.rewritten(func() {}))
}

func TestADropThatIsCutShortRebuildsOnlyItsOwnMonth(t *testing.T) {
	t.Parallel()
	h := newHistory(t, 4)
	const dropped, kept = 6000, 7000
	var events []event.Event
	for i := range dropped + kept {
		e := h.plainView()
		e.Time = monthsEnd.UnixMilli() + int64(i-dropped)
		e.Partition = event.PartitionOf(e.Time)
		events = append(events, e)
	}
	h.putStampedLongAgo(events...)
	h.update()
	keptVisits := func() cluster.Totals {
		totals, _, err := h.shop.Visits.Totals(t.Context(), storage.During(period.Period{Since: monthsEnd}))
		require.NoError(t, err)
		return totals
	}
	before := keptVisits()

	month := h.shop.Events.In(events[0].Partition)
	err := h.summariser.Removing(t.Context(), month, func(context.Context) error { return assert.AnError })
	require.ErrorIs(t, err, assert.AnError)
	h.update()

	visits, err := h.shop.Visits.Count(t.Context(), cluster.Query{})
	require.NoError(t, err)
	assert.EqualValues(t, dropped+kept, visits)
	assert.Equal(t, before, keptVisits(), "a rewritten document has another sequence number")
}
