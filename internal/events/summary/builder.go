package summary

import (
	"maps"
	"slices"
	"time"

	"recs/internal/cluster"
	"recs/internal/events/event"
	"recs/internal/storage"
)

// Builder makes the summaries of one kind from their events, in memory and in any order.
type Builder struct {
	// Epoch, unless it is 0, has the events that are stamped from it on totalled apart too.
	Epoch int64

	kind   storage.SummaryKind
	groups map[event.Key]*group
	bytes  int
	// days are those of all the events that it was given.
	days map[storage.Day]bool
}

// NewBuilder begins with a summary for each of keys. One that is given no event says that its document is to go.
func NewBuilder(kind storage.SummaryKind, keys ...event.Key) *Builder {
	b := &Builder{kind: kind, groups: make(map[event.Key]*group, len(keys)), days: make(map[storage.Day]bool)}
	for _, key := range keys {
		b.groups[key] = newGroup(kind)
	}
	return b
}

// Add takes an event, and copies what it keeps of it.
func (b *Builder) Add(e *storage.StoredEvent) {
	// An event without a key counts for its day too, since it may have overwritten one that had a key.
	if e.Time != 0 {
		b.days[storage.DayOf(time.UnixMilli(e.Time))] = true
	}
	key := b.kind.KeyOf(&e.Event)
	if key == event.NoKey {
		return
	}
	g := b.groups[key]
	if g == nil {
		g = newGroup(b.kind)
		b.groups[key] = g
	}
	before := g.bytes()
	g.add(e)
	if b.Epoch != 0 && e.Stamp >= b.Epoch {
		g.inEpoch = g.inEpoch.Plus(cluster.Totals{Count: 1, Checksum: float64(e.SeqNo)})
	}
	b.bytes += g.bytes() - before
}

// Keys are those of the summaries so far.
func (b *Builder) Keys() []event.Key {
	return slices.Collect(maps.Keys(b.groups))
}

// Summaries yields each summary. It is reused.
func (b *Builder) Summaries(yield func(*storage.Summary) bool) {
	var summary storage.Summary
	for key, g := range b.groups {
		summary = g.summary(key)
		if g.inEpoch.Count > 0 {
			summary.Epoch = b.Epoch
			summary.InEpoch = g.inEpoch
		}
		if !yield(&summary) {
			return
		}
	}
}
