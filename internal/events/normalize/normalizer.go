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

var errUnknownFormat = errors.New(
	"the record has none of the fields of an event; name yours under events.fields in recs.yaml")

// Normalizer makes events of records. It is not safe for concurrent use.
type Normalizer struct {
	config  Config
	formats *registry
	types   map[string]string
	dates   *input.Dates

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
		config:  config,
		formats: knownFormats,
		types:   make(map[string]string),
		dates:   input.NewDates(options),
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
		if wrapper == nil {
			return inner, nil
		}
		n.opened = append(n.opened, wrapper)
		within := wrapper.unwrap(&n.record)
		if within.isBatch {
			inner.isBatch = true
			inner.batch = within.batch
			return inner, nil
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
	n.readMapped(inner.record, r)
	var ownActions map[string]string
	if mapper := n.formats.mapperOf(r); mapper != nil {
		mapper.mapFields(r)
		ownActions = mapper.actions
	}
	p.QueryRecord = r.isQueryRecord
	p.Identity.Record = inner.record
	p.Identity.TimeFromEnvelope = !r.has(fieldTime)
	r.fill(fieldTime, inner.time)

	n.readFields(r, p)
	n.readKept(inner.record, p)
	if err := n.readType(r, ownActions, p); err != nil {
		return err
	}
	if err := p.checkIDs(); err != nil {
		return err
	}
	return n.readTime(r.fields[fieldTime], p)
}

func (n *Normalizer) readMapped(object string, r *record) {
	for name, path := range n.config.Fields {
		if value := rawjson.Field(object, path); value.Type != gjson.Null {
			r.fields[fieldNames[name]] = value
		}
	}
}

func (n *Normalizer) readFields(r *record, p *Parsed) {
	p.GivenID = r.text(fieldID)
	p.SessionID = r.text(fieldSession)
	p.Identity.GivenID = p.GivenID
	p.Identity.SessionID = p.SessionID
	p.CustomerID = r.text(fieldCustomer)
	p.HasAddress = pseudonym.IsAddress(p.CustomerID) || pseudonym.IsAddress(p.SessionID)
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
		p.Type = n.typeOf(r.text(fieldType), ownActions)
	case p.ProductID != "":
		p.Type = event.View
	case p.QueryRecord || p.Query != "" || p.QueryID != "":
		p.Type = event.Search
	case p.GivenID != "" || p.CustomerID != "" || p.SessionID != "" || r.has(fieldURL):
		p.Type = event.Other
	default:
		return errUnknownFormat
	}
	return nil
}

// typeOf goes by the shop's configuration, then by a format's own actions, then by the plain ones.
func (n *Normalizer) typeOf(action string, ownActions map[string]string) string {
	var buffer [32]byte
	plain := appendPlain(buffer[:0], action)
	return cmp.Or(n.types[string(plain)], ownActions[string(plain)], plainActions[string(plain)], event.Other)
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
