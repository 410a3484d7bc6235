// Package delivery is the one path by which events reach the cluster, whatever their source.
// Routing, tombstones, refusals and counts are all handled here.
package delivery

import (
	"context"

	"recs/internal/files/input"
)

// Record is an event as JSON, a line of an archive, or a line of a rejects file.
type Record struct {
	input.Record
	// File is the source's own number for the file that the record is in.
	File int
}

// Source is where records come from: files, a followed log, a collector's queue or an archive.
// Give one that comes to an end to Once, and one that goes on to Deliverer.Deliver, over and over.
// Senders that wait for an answer come through a collector.Listener instead.
type Source interface {
	// Feed adds the records that are waiting to a sink. A source that keeps a place
	// moves it only after a Flush has returned nil, and otherwise feeds the records again.
	Feed(ctx context.Context, sink Sink) error
	// Keep takes back records that could not be stored. It is called during a flush, which fails if it does.
	Keep(ctx context.Context, refusals []Refusal) error
}

// Sink takes a source's records.
type Sink interface {
	Add(ctx context.Context, record Record) error
	// Flush returns nil once every record so far is stored, left out by a rule, or kept by its source.
	Flush(ctx context.Context) error
}

// Refusal is a record that could not be stored.
type Refusal struct {
	Record
	Reason error
	// Blocked says that the record is good, and that its index takes no writes for now.
	Blocked bool
}

// Counts say what became of the records that were flushed, of which
// a batch counts as its members. All but Repeats add up to Read.
type Counts struct {
	Read   int
	Stored int
	// Repeats are those of the stored that were there already.
	Repeats int
	// NotIndexed were kept out by the configuration, as a crawler's, or as a forgotten customer's.
	NotIndexed int
	// Deleted had been deleted since they were received.
	Deleted  int
	Rejected int
	Blocked  int
}

func (c *Counts) add(other Counts) {
	c.Read += other.Read
	c.Stored += other.Stored
	c.Repeats += other.Repeats
	c.NotIndexed += other.NotIndexed
	c.Deleted += other.Deleted
	c.Rejected += other.Rejected
	c.Blocked += other.Blocked
}
