// Package normalize makes an event of a record in any known format, for files and HTTP alike.
//
// A record is read in one pass into the common fields. A format (see format.go) may then unwrap
// it, and the record within is read in the same way; or it may map its own fields to the common ones.
package normalize

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"recs/internal/base/rawjson"
	"recs/internal/events/event"
	"recs/internal/files/input"
	"recs/internal/privacy/pseudonym"
)

// ErrUnknownFormat is the reason for a record in which nothing was understood.
var ErrUnknownFormat = errors.New(
	"the record has none of the fields of an event; name yours under events.fields in recs.yaml")

// Normalizer makes events of records. It is not safe for concurrent use.
type Normalizer struct {
	config   Config
	formats  *registry
	types    map[string]string
	mappings []mapping
	dates    *input.Dates

	// record and opened are reused for each record.
	record record
	opened []*format
}

// New takes a configuration that passed its check.
func New(config Config, options input.Options) *Normalizer {
	if config.URL.Page == nil {
		config.URL.Page = []string{"page"}
	}
	if config.URL.Sort == nil {
		config.URL.Sort = []string{"sort", "sort_by", "order_by", "orderby"}
	}
	config.Keep = slices.Compact(slices.Sorted(slices.Values(config.Keep)))

	n := &Normalizer{
		config:   config,
		formats:  knownFormats,
		types:    make(map[string]string),
		mappings: mappingsOf(config.Fields),
		dates:    input.NewDates(options),
	}
	for action, kind := range config.Types {
		n.types[string(appendPlain(nil, action))] = kind
	}
	return n
}

// Part is the piece of a record that one event was read from: mostly all of it, or else one record of a batch.
type Part struct {
	JSON string
	// InBatch says that it is a member of a batch, and Place which, counting from 0.
	InBatch bool
	Place   int
	// Err says why the part is no event.
	Err error
}

// Each reads each event of a JSON object that passed input.CheckObject
// into p, as Parse does, and calls visit. Its only errors are visit's.
func (n *Normalizer) Each(object string, p *Parsed, visit func(Part) error) error {
	p.reset()
	inner, err := n.unwrap(object)
	if err != nil {
		return visit(Part{JSON: object, Err: err})
	}
	if !inner.isBatch {
		return visit(Part{JSON: object, Err: n.readEvent(inner, p)})
	}
	for place, member := range inner.batch {
		member = n.complete(member, inner.shared)
		part := Part{JSON: member, InBatch: true, Place: place, Err: n.parseMember(member, p)}
		if err := visit(part); err != nil {
			return err
		}
	}
	return nil
}

func (n *Normalizer) parseMember(member string, p *Parsed) error {
	if err := input.CheckObject(member); err != nil {
		p.reset()
		return err
	}
	return n.Parse(member, p)
}

// Parse reads a JSON object that passed input.CheckObject into p, as one event even if it is a batch.
// If the object is no event, p still names whatever customer and id could be found in it.
func (n *Normalizer) Parse(object string, p *Parsed) error {
	p.reset()
	inner, err := n.unwrap(object)
	if err != nil {
		return err
	}
	return n.readEvent(inner, p)
}

// unwrap opens an object's wrappers, each format's once at most, down to a record that is no wrapper or is a
// batch. It gives that record, with the innermost time that a wrapper had, and leaves its fields in n.record.
func (n *Normalizer) unwrap(object string) (contents, error) {
	inner := contents{record: object}
	n.opened = n.opened[:0]
	for {
		n.record.read(gjson.Parse(inner.record), n.formats.keys)
		wrapper := n.formats.wrapperOf(&n.record, n.opened)
		if wrapper == nil || wrapper.yieldsToMapping && n.mapsInto(inner.record) {
			return inner, nil
		}
		n.opened = append(n.opened, wrapper)
		within := wrapper.unwrap(&n.record)
		if within.isBatch {
			inner.isBatch = true
			inner.batch = within.batch
			inner.shared = within.shared
			return inner, inner.checkShared()
		}
		inner.record = strings.TrimSpace(within.record)
		if err := input.CheckObject(inner.record); err != nil {
			return contents{}, fmt.Errorf("in %s, %w", wrapper.contentName, err)
		}
		if within.time.Exists() {
			inner.time = within.time
		}
	}
}

// readEvent makes an event of what unwrap found.
func (n *Normalizer) readEvent(inner contents, p *Parsed) error {
	r := &n.record
	ownActions := n.settleFields(inner.record, r, p)
	p.QueryRecord = r.isQueryRecord
	p.Identity.Record = inner.record

	n.readFields(r, p)
	n.readKept(inner.record, p)
	if err := p.readProducts(r); err != nil {
		return err
	}
	if err := n.readType(r, ownActions, p); err != nil {
		return err
	}
	if p.Type == event.Search && r.has(fieldItems) && r.text(fieldProduct) == "" {
		// What a search lists are its results.
		p.ProductID = ""
		p.Items = p.Items[:0]
	}
	if err := n.readEarnings(r, p); err != nil {
		return err
	}
	if err := p.checkIDs(); err != nil {
		return err
	}
	return n.readBestTime(r, inner.time, p)
}

// settleFields gives each field its value: the shop's own, else a format's, else a spare key's. It also settles the
// ids that the event's identity has, and returns the format's actions.
//
// A shop that maps a tracker's fields by hand gets the same identities whether or not recs knows that tracker.
func (n *Normalizer) settleFields(object string, r *record, p *Parsed) (ownActions map[string]string) {
	p.Mapped = n.readMapped(object, r)
	p.Identity.SessionID = r.text(fieldSession)
	if mapper := n.formats.mapperOf(r); mapper != nil {
		r.mapper = mapper
		mapper.mapFields(r)
		ownActions = mapper.actions
		n.readMapped(object, r)
		if mapper == &ubi {
			p.Identity.SessionID = r.text(fieldSession)
		}
	}
	r.fillFromSpares()
	p.GivenID = r.text(fieldID)
	if p.Mapped == 0 {
		p.GivenID = cmp.Or(p.GivenID, r.trackerID)
	}
	p.Identity.GivenID = p.GivenID
	return ownActions
}

// readShopper takes a visitor for the customer where the record names no other.
func readShopper(r *record, p *Parsed) {
	p.VisitorID = r.text(fieldVisitor)
	p.CustomerID = cmp.Or(r.text(fieldCustomer), p.VisitorID)
	p.SessionID = r.text(fieldSession)
	if visit := r.text(fieldVisitorVisit); visit != "" && p.SessionID == "" {
		p.SessionID = sessionOf(cmp.Or(p.VisitorID, p.CustomerID), visit)
	}
	p.HasAddress = r.hasTraits ||
		pseudonym.IsAddress(p.CustomerID) || pseudonym.IsAddress(p.SessionID) || pseudonym.IsAddress(p.VisitorID)
}

// sessionOf is the id of one of a visitor's visits. Where the visitor is an
// address it is a digest, the same before and after the archive has disguised that address.
func sessionOf(visitor, visit string) string {
	if pseudonym.NeedsKey(visitor) {
		return pseudonym.Digest(visit + "@" + pseudonym.Digest(visitor))
	}
	return visitor + "." + visit
}

func (n *Normalizer) readFields(r *record, p *Parsed) {
	readShopper(r, p)
	p.Agent = r.fields[fieldAgent].Str

	p.QueryID = r.text(fieldQueryID)
	p.Query = p.query(r.text(fieldQuery))
	p.ProductID = cmp.Or(r.text(fieldClicked), r.text(fieldProduct))
	p.Category = cut(r.text(fieldCategory))
	p.Shop = cut(r.text(fieldShop))
	p.Sort = cut(r.text(fieldSort))
	p.Position = r.count(fieldPosition)
	p.Hits = r.count(fieldHits)
	p.Page = r.count(fieldPage)
	if fromZero := r.count(fieldPageFromZero); fromZero != event.Absent {
		p.Page = fromZero + 1
	}
	if r.has(fieldFilters) {
		p.readFilters(r.fields[fieldFilters])
	}
	p.readURL(r.fields[fieldURL].Str, n.config.URL)
	if p.Page == 0 {
		p.Page = 1
	}
}

func keptName(path string) string {
	return strings.ReplaceAll(path, ".", "_")
}

func (n *Normalizer) readKept(object string, p *Parsed) {
	if isRow(object) {
		object = gjson.Get(object, RowKeptKey).Raw
	}
	for _, path := range n.config.Keep {
		if value := text(rawjson.Field(object, path)); value != "" {
			p.Extra = append(p.Extra, event.Field{Name: keptName(path), Value: cut(value)})
		}
	}
}

func (n *Normalizer) readType(r *record, ownActions map[string]string, p *Parsed) error {
	clicked := r.text(fieldClicked) != ""
	switch {
	case clicked && r.fields[fieldFavourite].Bool():
		p.Type = event.Favourite
	case clicked:
		p.Type = event.View
	case r.has(fieldType):
		n.readAction(r.text(fieldType), ownActions, p)
	case p.ProductID != "":
		p.Type = event.View
	case p.QueryRecord || p.Query != "" || p.QueryID != "":
		p.Type = event.Search
	case p.GivenID != "" || p.CustomerID != "" || p.SessionID != "" || r.has(fieldURL):
		p.Type = event.Other
	default:
		return ErrUnknownFormat
	}
	return nil
}

func (n *Normalizer) readAction(action string, ownActions map[string]string, p *Parsed) {
	p.Type = n.knownType(action, ownActions)
	if p.Type == "" && p.ProductID != "" {
		p.Type = n.TypeOfAction(action)
	}
	if p.Type == "" {
		p.Type = event.Other
		p.Action = action
	}
}

// typeOf is Other for an action that is not known.
func (n *Normalizer) typeOf(action string) string {
	return cmp.Or(n.knownType(action, nil), event.Other)
}

// knownType goes by the shop's configuration, then by a format's own actions, then by the plain ones.
func (n *Normalizer) knownType(action string, ownActions map[string]string) string {
	var buffer [32]byte
	plain := appendPlain(buffer[:0], action)
	return cmp.Or(n.types[string(plain)], ownActions[string(plain)], plainActions[string(plain)])
}

// readBestTime takes the record's time, else its wrapper's, else a spare key's if that is a time.
func (n *Normalizer) readBestTime(r *record, wrappers gjson.Result, p *Parsed) error {
	if r.has(fieldTime) {
		return n.readTime(r.fields[fieldTime], p)
	}
	// Flume's header beats a spare key, since the ids of stored events depend on it.
	if wrappers.Exists() && slices.Contains(n.opened, &flume) {
		p.Identity.TimeFromEnvelope = true
		return n.readTime(wrappers, p)
	}
	// A key such as query_time may as well hold a duration.
	if err := n.readTime(r.spareOf(fieldTime), p); err == nil && event.Plausible(p.Identity.Time) {
		return nil
	}
	p.Identity.Time = 0
	p.Identity.TimeFromEnvelope = true
	return n.readTime(wrappers, p)
}

func (n *Normalizer) readTime(value gjson.Result, p *Parsed) error {
	switch {
	case value.Raw == "":
		return nil
	case value.Type == gjson.Number:
		p.Identity.Time = input.Epoch(value.Num)
		return nil
	case value.Type != gjson.String:
		return fmt.Errorf("the time %.40s is neither text nor a number", value.Raw)
	}
	// No spelling of a date is this long a number, and trying them all is slow.
	const microsDigits = 16
	if len(value.Str) >= microsDigits && strings.Trim(value.Str, "0123456789") == "" {
		p.Identity.Time = input.Epoch(value.Float())
		return nil
	}
	millis, err := n.dates.Parse(strings.TrimSpace(value.Str), "")
	if err == nil {
		p.Identity.Time = millis
		return nil
	}
	number, notNumber := strconv.ParseFloat(value.Str, 64)
	if notNumber != nil {
		return err
	}
	p.Identity.Time = input.Epoch(number)
	return nil
}
