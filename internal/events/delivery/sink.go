package delivery

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"recs/internal/cluster"
	"recs/internal/events/archive"
	"recs/internal/events/event"
	"recs/internal/files/input"
	"recs/internal/storage"
)

// A sink flushes by itself past these, since it holds each record until then.
const (
	maxHeldRecords  = 100_000
	maxHeldBytes    = 32 << 20
	maxHeldRefusals = 1000
)

// EventStore is where events are written.
type EventStore interface {
	NewWriter(ctx context.Context, outcomes storage.Outcomes) storage.EventWriter
	Get(ctx context.Context, locations []event.Location) ([]*storage.StoredEvent, error)
}

// Guard is a writer's place among the shop's, as package guard gives it.
type Guard interface {
	Tombstones() *storage.Tombstones
	Outdated() bool
	Confirm(ctx context.Context) error
	Leave(ctx context.Context) error
	Close(ctx context.Context)
}

// write is one that is in flight. Its place in sink.writes is its tag.
type write struct {
	record Record
	// item is as in Prepared.
	item int
	// supersedes marks the removal of the copy that format 1 stored under another id.
	supersedes bool
}

// sink is one delivery.
type sink struct {
	deliverer *Deliverer
	source    Source
	writer    storage.EventWriter

	// These cover the records since the last flush.
	writes    []write
	heldBytes int
	counts    Counts
	refusals  []Refusal

	// outcomes are those of the writes that did more or less than make a new document.
	outcomes      []cluster.Outcome
	outcomesMutex sync.Mutex
}

func newSink(ctx context.Context, deliverer *Deliverer, source Source) *sink {
	s := &sink{deliverer: deliverer, source: source}
	s.writer = deliverer.events.NewWriter(ctx, storage.Outcomes{OnSuccess: s.noteSuccess, OnRefusal: s.noteRefusal})
	return s
}

func (s *sink) noteSuccess(outcome cluster.Outcome) {
	if outcome.Existed {
		s.note(outcome)
	}
}

// noteRefusal ends the delivery only for a fault that is neither one event's nor one index's.
func (s *sink) noteRefusal(outcome cluster.Outcome) error {
	failure := outcome.Err
	if !failure.BadDocument() && !failure.Blocked() && !cluster.IsConflict(failure) && !cluster.IsNotFound(failure) {
		return failure
	}
	s.note(outcome)
	return nil
}

func (s *sink) note(outcome cluster.Outcome) {
	s.outcomesMutex.Lock()
	defer s.outcomesMutex.Unlock()
	s.outcomes = append(s.outcomes, outcome)
}

// Add implements Sink.
func (s *sink) Add(ctx context.Context, record Record) error {
	if err := s.take(record); err != nil {
		return err
	}
	full := len(s.writes) >= maxHeldRecords || s.heldBytes >= maxHeldBytes || len(s.refusals) >= maxHeldRefusals
	if !full && !s.deliverer.guard.Outdated() {
		return ctx.Err()
	}
	if err := s.Flush(ctx); err != nil {
		return err
	}
	return s.deliverer.Refresh(ctx)
}

func (s *sink) take(record Record) error {
	s.heldBytes += len(record.JSON)
	return s.deliverer.preparer.Each(record.Record, func(part input.Record, prepared Prepared, reason error) error {
		return s.takeEvent(Record{Record: part, File: record.File}, prepared, reason)
	})
}

func (s *sink) takeEvent(record Record, prepared Prepared, reason error) error {
	s.counts.Read++
	if _, newer := errors.AsType[*archive.NewerError](reason); newer {
		// Passing over such a line in a queue would lose an event that the newer build can store.
		return reason
	}
	if observe := s.deliverer.preparer.options.Observe; observe != nil {
		observe(record, prepared, reason)
	}
	switch {
	case reason != nil:
		s.refuse(Refusal{Record: record, Reason: reason})
	case prepared.Verdict == NotIndexed:
		s.counts.NotIndexed++
	case prepared.Verdict == Deleted:
		s.counts.Deleted++
	default:
		s.counts.Stored++
		return s.store(record, prepared)
	}
	return nil
}

func (s *sink) tag(w write) int64 {
	s.writes = append(s.writes, w)
	return int64(len(s.writes) - 1)
}

func (s *sink) store(record Record, prepared Prepared) error {
	if prepared.MigratedID != "" && s.deliverer.hadFormat1 {
		older := event.Location{ID: prepared.MigratedID, Partition: prepared.Partition}
		if err := s.writer.Remove(older, s.tag(write{record: record, supersedes: true})); err != nil {
			return err
		}
	}
	if prepared.IsPublic() {
		return s.writer.Create(prepared.Event, s.tag(write{record: record, item: prepared.item}))
	}
	return s.writer.Put(prepared.Event, s.tag(write{record: record}))
}

func (s *sink) refuse(refusal Refusal) {
	s.refusals = append(s.refusals, refusal)
	if refusal.Blocked {
		s.counts.Blocked++
	} else {
		s.counts.Rejected++
	}
}

// Flush implements Sink.
func (s *sink) Flush(ctx context.Context) error {
	conflicts, err := s.settle()
	if err != nil {
		return err
	}
	if s.deliverer.renew && len(conflicts) > 0 {
		if err := s.renew(ctx, conflicts); err != nil {
			return err
		}
	}
	if len(s.refusals) > 0 {
		slices.SortStableFunc(s.refusals, inSourceOrder)
		if err := s.source.Keep(ctx, s.refusals); err != nil {
			return err
		}
	}
	s.deliverer.counts.add(s.counts)
	s.counts = Counts{}
	s.refusals = nil
	s.heldBytes = 0
	return nil
}

func inSourceOrder(a, b Refusal) int {
	if a.File != b.File {
		return a.File - b.File
	}
	return a.Line - b.Line
}

// settle waits for the writes in flight, and returns the public records whose events were there already.
func (s *sink) settle() (conflicts []write, err error) {
	if err := s.writer.Flush(); err != nil {
		return nil, err
	}
	for _, outcome := range s.outcomes {
		w := s.writes[outcome.Tag]
		switch {
		case outcome.Err == nil:
			s.counts.Repeats++
		case w.supersedes:
			// Whatever kept the older copy from going, the event's own write tells of it.
		case cluster.IsConflict(outcome.Err):
			s.counts.Repeats++
			conflicts = append(conflicts, w)
		default:
			s.counts.Stored--
			s.refuse(refusalOf(w.record, outcome.Err))
		}
	}
	s.outcomes = s.outcomes[:0]
	clear(s.writes)
	s.writes = s.writes[:0]
	return conflicts, nil
}

func refusalOf(record Record, failure *cluster.Error) Refusal {
	if failure.BadDocument() {
		return Refusal{Record: record, Reason: fmt.Errorf("the cluster refused it: %s", failure.Reason)}
	}
	return Refusal{Record: record, Reason: fmt.Errorf("its index takes no writes: %s", failure.Reason), Blocked: true}
}

// renew stores public records over their own copies. Of several with one id the first received stands,
// and none replaces a trusted event.
func (s *sink) renew(ctx context.Context, conflicts []write) error {
	preparer := s.deliverer.preparer
	locations := make([]event.Location, len(conflicts))
	for i, conflict := range conflicts {
		prepared, err := preparer.prepareAgain(conflict.record.Record, conflict.item)
		if err != nil {
			return err
		}
		locations[i] = prepared.Location
	}
	stored, err := s.deliverer.events.Get(ctx, locations)
	if err != nil {
		return err
	}
	for i, conflict := range conflicts {
		prepared, err := preparer.prepareAgain(conflict.record.Record, conflict.item)
		if err != nil {
			return err
		}
		if stored[i] == nil || !stored[i].IsPublic() || stored[i].PostedAt < prepared.PostedAt {
			continue
		}
		// Its outcome counts it as a repeat again.
		s.counts.Repeats--
		if err := s.writer.Put(prepared.Event, s.tag(conflict)); err != nil {
			return err
		}
	}
	_, err = s.settle()
	return err
}
