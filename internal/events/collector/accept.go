package collector

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"strings"
	"time"

	"recs/internal/base/advice"
	"recs/internal/events/archive"
	"recs/internal/events/delivery"
	"recs/internal/events/normalize"
	"recs/internal/files/input"
	"recs/internal/privacy/pseudonym"
	"recs/internal/storage"
)

// The limits on a request.
const (
	MaxBodyBytes  = 4 << 20
	MaxEventBytes = 64 << 10
	MaxBatch      = 10_000

	maxAgentBytes = 256
)

// The refusals of a whole request. Nothing of it is kept.
var (
	ErrMalformed   = errors.New("the body is not one event, a JSON array of events, or JSON Lines")
	ErrTooMany     = fmt.Errorf("a request may hold up to %d events", MaxBatch)
	ErrTooFast     = errors.New("events are arriving too fast; send these again shortly")
	ErrUnavailable = errors.New("events cannot be stored just now; send these again later")
)

var errLongEvent = fmt.Errorf("the event is longer than the limit of %d KiB", MaxEventBytes>>10)

// Sender is what is known of whoever sent a request.
type Sender struct {
	Agent string
	// Trusted is the admin, or a holder of the ingest key.
	Trusted bool
	// Address is the client's on the network, or empty if only a proxy's is known.
	Address string
	// HasSignature reports whether the request carries a customer's signature. It is nil if the shop signs none.
	HasSignature func(customer string) bool
	// ArchiveRejected is for a trusted sender that cannot be told which of its events are bad, and so keeps none.
	ArchiveRejected bool
}

func (s *Sender) trust(customer string) archive.Trust {
	switch {
	case s.Trusted:
		return archive.Trusted
	case customer != "" && s.HasSignature != nil && !s.HasSignature(customer):
		return archive.Unsigned
	}
	return archive.Public
}

// Receipt answers a request.
type Receipt struct {
	Accepted int `json:"accepted"`
	Rejected int `json:"rejected"`
	// Errors name each rejected event.
	Errors []Rejection `json:"errors,omitempty"`
	// Redated counts the accepted events whose time was not believed, and that are dated by their receipt.
	Redated int `json:"redated,omitzero"`
	// Unsigned counts those that name a customer without the signature, and enter nobody's history.
	Unsigned int `json:"unsigned,omitzero"`
	// Note says the same in words.
	Note string `json:"note,omitempty"`
}

// Rejection is one event that was not accepted.
type Rejection struct {
	// Index counts the request's events from 0.
	Index  int    `json:"index"`
	ID     string `json:"id,omitempty"`
	Reason string `json:"reason"`
}

func (r *Receipt) events() int {
	return r.Accepted + r.Rejected
}

func (r *Receipt) reject(id string, reason error) {
	r.Errors = append(r.Errors, Rejection{
		Index:  r.events(),
		ID:     id[:min(len(id), input.MaxIDBytes)],
		Reason: advice.Word(reason, advice.AsFlag),
	})
	r.Rejected++
}

func (r *Receipt) explain(sender *Sender) {
	var notes []string
	if r.Redated > 0 && sender.Trusted {
		notes = append(notes, "Times outside 2000 to 2039 were replaced by the time of receipt.")
	} else if r.Redated > 0 {
		notes = append(notes, "Times more than a day ago or five minutes ahead were replaced by the time of receipt; "+
			"send older events with the ingest key.")
	}
	if r.Unsigned > 0 {
		notes = append(notes, "Events enter a customer's history only with that customer's expires and signature.")
	}
	r.Note = strings.Join(notes, " ")
}

// Accept returns once the body's good events are on disk.
func (c *Collector) Accept(body string, sender Sender) (Receipt, error) {
	if c.full() {
		return Receipt{}, fmt.Errorf("%w: the backlog has reached its limit", ErrUnavailable)
	}
	reader, _ := c.readers.Get().(*requestReader)
	defer c.readers.Put(reader)
	c.accepting.RLock()
	defer c.accepting.RUnlock()

	now := time.Now()
	if err := reader.read(body, sender, now, c.tombstones); err != nil {
		return Receipt{}, err
	}
	receipt := reader.receipt
	load := load{events: receipt.events() + reader.furtherViews, bytes: len(body), byVisitor: reader.byVisitor}
	if !c.limits.admit(now, &sender, load) {
		return Receipt{}, ErrTooFast
	}
	if len(reader.lines) > 0 {
		if err := c.writer.Append(reader.lines); err != nil {
			return Receipt{}, fmt.Errorf("%w: %w", ErrUnavailable, err)
		}
	}
	c.Accepted.Add(int64(receipt.Accepted))
	c.Rejected.Add(int64(receipt.Rejected))
	return receipt, nil
}

// requestReader turns a request into lines of the archive. It is used again for later requests.
type requestReader struct {
	normalizer *normalize.Normalizer
	parsed     normalize.Parsed

	sender     Sender
	received   int64
	tombstones *storage.Tombstones
	unanswered unanswered

	receipt   Receipt
	lines     []byte
	byVisitor map[string]int
	// furtherViews are those that views of several products become, besides the first.
	furtherViews int
}

func newRequestReader(config normalize.Config, unanswered unanswered) *requestReader {
	return &requestReader{
		normalizer: normalize.New(config, input.Options{}),
		unanswered: unanswered,
		byVisitor:  make(map[string]int),
	}
}

func (r *requestReader) read(body string, sender Sender, now time.Time, tombstones *storage.Tombstones) error {
	if strings.TrimSpace(body) == "" {
		return fmt.Errorf("%w: it is empty", ErrMalformed)
	}
	sender.Agent = strings.ToValidUTF8(sender.Agent[:min(len(sender.Agent), maxAgentBytes)], "")
	r.sender = sender
	r.received = now.UnixMilli()
	r.tombstones = tombstones
	r.receipt = Receipt{}
	r.lines = r.lines[:0]
	r.furtherViews = 0
	clear(r.byVisitor)

	err := input.ParseRecords(body, r.normalizer.IsRecord, r.take)
	if err != nil && !errors.Is(err, ErrTooMany) {
		return fmt.Errorf("%w: %w", ErrMalformed, err)
	}
	r.receipt.explain(&sender)
	return err
}

func (r *requestReader) take(record input.Record) error {
	if err := checkRecord(record); err != nil {
		r.parsed.GivenID = ""
		return r.takeEvent(normalize.Part{Err: err})
	}
	return r.normalizer.Each(record.JSON, &r.parsed, r.takeEvent)
}

func checkRecord(record input.Record) error {
	switch {
	case record.Err != nil:
		return record.Err
	case delivery.IsOwnLine(record.JSON):
		return errors.New("this is a line of an archive or a rejects file; use `recs replay` or `recs import events`")
	}
	return nil
}

// takeEvent accepts or rejects the event that was parsed last.
func (r *requestReader) takeEvent(part normalize.Part) error {
	if r.receipt.events()+r.furtherViews >= MaxBatch {
		return ErrTooMany
	}
	// The limit is each event's, and not that of a batch.
	if len(part.JSON) > MaxEventBytes {
		r.receipt.reject(r.parsed.GivenID, errLongEvent)
		return nil
	}
	if part.Err == nil {
		r.receipt.Accepted++
		r.archive(r.entry(part.JSON))
		return nil
	}
	r.receipt.reject(r.parsed.GivenID, part.Err)
	if r.sender.ArchiveRejected && input.CheckObject(part.JSON) == nil {
		r.archive(archive.Entry{Received: r.received, Trust: archive.Trusted, Event: r.disguised(part.JSON)})
	}
	return nil
}

// archive adds the line of the event that was parsed last.
func (r *requestReader) archive(entry archive.Entry) {
	// The reply is the same for a forgotten customer, so that it tells nobody who was.
	if r.tombstones.IsForgotten(r.parsed.CustomerID) {
		return
	}
	start := len(r.lines)
	r.lines = archive.AppendLine(r.lines, &entry)
	if r.unanswered.has(r.lines[start:], time.UnixMilli(r.received)) {
		r.lines = r.lines[:start]
	}
}

// disguised is the record that was parsed last, without the addresses that stand for its customer.
func (r *requestReader) disguised(record string) string {
	if !r.parsed.HasAddress {
		return record
	}
	return pseudonym.DisguiseRecord(record, r.parsed.CustomerID, r.parsed.SessionID, r.parsed.VisitorID)
}

// entry settles the event that was parsed last, and notes it in the receipt.
func (r *requestReader) entry(record string) archive.Entry {
	parsed := &r.parsed
	parsed.Identity.Occurrence = rand.Uint64()
	parsed.ID = parsed.Identity.DocumentID()
	redated := parsed.Date(r.received, !r.sender.Trusted)
	if redated {
		r.receipt.Redated++
	}
	trust := r.sender.trust(parsed.CustomerID)
	if trust == archive.Unsigned {
		r.receipt.Unsigned++
	}
	documents := 1
	if parsed.IsView() {
		documents = max(1, len(parsed.Items))
	}
	r.furtherViews += documents - 1
	if visitor := visitorOf(parsed); visitor != "" && !r.sender.Trusted {
		r.byVisitor[visitor] += documents
	}
	return archive.Entry{
		Received: r.received,
		Agent:    r.sender.Agent,
		Trust:    trust,
		Location: parsed.Location,
		Event:    r.disguised(record),
	}
}

func visitorOf(parsed *normalize.Parsed) string {
	if parsed.SessionID != "" {
		return parsed.SessionID
	}
	return parsed.CustomerID
}
