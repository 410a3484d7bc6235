package delivery

import (
	"cmp"

	"recs/internal/events/archive"
	"recs/internal/events/event"
	"recs/internal/events/normalize"
	"recs/internal/files/input"
	"recs/internal/storage"
)

// Options say how records become events.
type Options struct {
	Events normalize.Config
	Input  input.Options
	// ImportID marks the events of one import.
	ImportID string
	// RestoreDeleted stores archived events even if they were deleted since they were received.
	RestoreDeleted bool
	// Renew lets an archived public event replace its own stored copy, so that it gains today's fields.
	Renew bool
	// Observe, if it is set, is told of each event that a delivery reads, and of each record that is none.
	Observe func(record Record, prepared Prepared, reason error)
}

// Catalog knows where products belong.
type Catalog interface {
	Place(product string) (category, shop string)
}

// Verdict is what is to become of a good record.
type Verdict int

// The verdicts.
const (
	Store Verdict = iota
	NotIndexed
	Deleted
)

// Prepared is a record's event, ready to be stored.
type Prepared struct {
	*event.Event
	Verdict Verdict
	// MigratedID is the id of the document that format 1 may have stored for the same record, if that is another.
	MigratedID string
	// Action and Mapped are as in normalize.Parsed.
	Action string
	Mapped normalize.FieldSet
	// item is which of the products of its record a view is of.
	item int
}

// Preparer makes the events that are stored. It does no I/O, and is not safe for concurrent use.
type Preparer struct {
	Tombstones *storage.Tombstones
	// Catalog may be nil.
	Catalog Catalog

	options    Options
	normalizer *normalize.Normalizer
	routing    *normalize.Routing
	parsed     normalize.Parsed
}

// NewPreparer begins with no tombstones and no catalogue.
func NewPreparer(options Options) *Preparer {
	return &Preparer{
		Tombstones: new(storage.Tombstones),
		options:    options,
		normalizer: normalize.New(options.Events, options.Input),
		routing:    normalize.NewRouting(options.Events),
	}
}

// Visitor is given an event, or else the reason why a record is none. The event is valid until it returns.
// The record is the one to keep if the event cannot be stored: that which was given, or one member of its batch.
type Visitor func(record input.Record, prepared Prepared, reason error) error

// Each prepares each event of a record, of which there is mostly one. Its only errors are visit's.
func (p *Preparer) Each(record input.Record, visit Visitor) error {
	from, err := originOf(record)
	if err != nil {
		return visit(record, Prepared{}, err)
	}
	if from.Received != 0 {
		// A line of an archive was settled as one event at its receipt.
		if err := p.normalizer.Parse(from.Event, &p.parsed); err != nil {
			return visit(record, Prepared{}, err)
		}
		return p.visitParsed(record, &from, visit)
	}
	return p.normalizer.Each(from.Event, &p.parsed, func(part normalize.Part) error {
		partRecord, partOrigin := record, from
		if part.InBatch {
			partOrigin.occurrence += uint64(part.Place)
			partRecord = input.Record{
				Line:   record.Line,
				JSON:   part.JSON,
				Err:    input.CheckObject(part.JSON),
				Prefix: partOrigin.occurrence,
			}
		}
		if part.Err != nil {
			return visit(partRecord, Prepared{}, part.Err)
		}
		return p.visitParsed(partRecord, &partOrigin, visit)
	})
}

// visitParsed makes a view of each product where a record has several, as each has its own position and its own
// place in a history. A cart or a purchase stays one event.
func (p *Preparer) visitParsed(record input.Record, from *origin, visit Visitor) error {
	prepared := p.judge(from)
	if !prepared.IsView() || len(prepared.Items) == 0 {
		return visit(record, prepared, nil)
	}
	for item := range prepared.Items {
		if err := visit(record, viewOf(prepared, item), nil); err != nil {
			return err
		}
	}
	return nil
}

// viewOf is the view of one of a view's several products.
func viewOf(whole Prepared, item int) Prepared {
	view := *whole.Event
	viewed := view.Items[item]
	view.Items = nil
	view.ID = event.ItemID(view.ID, item)
	view.ProductID = viewed.ProductID
	if view.IsListClick() {
		view.Source = cmp.Or(viewed.Source, view.Source)
	}
	if item > 0 {
		view.Category = viewed.Category
		view.Shop = viewed.Shop
		view.Position = viewed.Position
		whole.MigratedID = ""
	}
	whole.Event = &view
	whole.item = item
	return whole
}

// Prepare is Each for a record that stands for one event, such as one that Each gave.
// It fails for a record that is no event. The event is valid until the next call.
func (p *Preparer) Prepare(record input.Record) (Prepared, error) {
	from, err := originOf(record)
	if err != nil {
		return Prepared{}, err
	}
	if err := p.normalizer.Parse(from.Event, &p.parsed); err != nil {
		return Prepared{}, err
	}
	return p.judge(&from), nil
}

// prepareAgain gives the event that Each gave for a record and an item.
func (p *Preparer) prepareAgain(record input.Record, item int) (Prepared, error) {
	prepared, err := p.Prepare(record)
	if err != nil || !prepared.IsView() || len(prepared.Items) == 0 {
		return prepared, err
	}
	return viewOf(prepared, item), nil
}

// judge places the event that was parsed last, gives its verdict, and completes it if it is to be stored.
func (p *Preparer) judge(from *origin) Prepared {
	parsed := &p.parsed
	parsed.Agent = cmp.Or(parsed.Agent, from.Agent)
	parsed.Identity.Occurrence = from.occurrence
	prepared := Prepared{
		Event:      &parsed.Event,
		MigratedID: place(parsed, &from.Entry),
		Action:     parsed.Action,
		Mapped:     parsed.Mapped,
	}

	switch {
	case !p.routing.Indexes(parsed) || p.Tombstones.IsForgotten(parsed.CustomerID):
		prepared.Verdict = NotIndexed
	case from.Received != 0 && !p.options.RestoreDeleted && p.Tombstones.IsDeleted(parsed.Time, from.Received):
		prepared.Verdict = Deleted
	default:
		p.complete(parsed)
	}
	return prepared
}

// origin is a record with what is known of how it came. One from a plain file is trusted, and was never received.
type origin struct {
	archive.Entry
	occurrence uint64
}

func originOf(record input.Record) (origin, error) {
	record = unwrapReject(record)
	if record.Err != nil {
		return origin{}, record.Err
	}
	if !archive.IsLine(record.JSON) {
		return origin{Entry: archive.Entry{Trust: archive.Trusted, Event: record.JSON}, occurrence: record.Prefix}, nil
	}
	entry, err := archive.ParseLine(record.JSON)
	return origin{Entry: entry, occurrence: uint64(entry.Received)}, err
}

// place gives an event its time, location and trust, and returns Prepared.MigratedID.
func place(parsed *normalize.Parsed, entry *archive.Entry) (migratedID string) {
	public := entry.Trust != archive.Trusted
	if public {
		parsed.PostedAt = entry.Received
		parsed.Unsigned = entry.Trust == archive.Unsigned
	}
	if entry.Location.ID != "" {
		parsed.Date(entry.Received, public)
		parsed.Location = entry.Location
		return ""
	}
	// This is a file's record, one that was rejected at its receipt, or a line of version 1. Its time is believed.
	parsed.Date(entry.Received, false)
	parsed.ID = parsed.Identity.DocumentID()
	return parsed.Identity.MigratedID()
}

func (p *Preparer) complete(parsed *normalize.Parsed) {
	parsed.ImportID = p.options.ImportID
	parsed.CustomerID = p.Tombstones.Key.Pseudonym(parsed.CustomerID)
	parsed.SessionID = p.Tombstones.Key.Pseudonym(parsed.SessionID)
	parsed.VisitorID = p.Tombstones.Key.Pseudonym(parsed.VisitorID)
	parsed.Visitor = event.VisitorKey(p.Tombstones.Key.Pseudonym(parsed.VisitorName))
	if parsed.ProductID != "" && p.Catalog != nil {
		parsed.Place(p.Catalog.Place)
	}
	if parsed.Type == event.Shown {
		return
	}
	if !parsed.QueryRecord {
		parsed.Visit = parsed.VisitKey()
	}
	if p.routing.IndexesType(event.Search) {
		parsed.Search = parsed.SearchKey()
	}
}
