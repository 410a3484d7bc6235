// Package normalize makes an event of a record in any known format, for files and HTTP alike.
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

// Longer texts are cut in the index; the archive keeps them.
const maxTextBytes = 512

var errUnknownFormat = errors.New(
	"the record has none of the fields of an event; name yours under events.fields in recs.yaml")

// Parsed is what a record says. Its customer is as given, and it has no location, time or keys yet.
type Parsed struct {
	event.Event
	Identity event.Identity
	Agent    string
	// QueryRecord marks a UBI query, which makes no visit of its own.
	QueryRecord bool
	// HasAddress says that the customer, the session, the query or a filter was given as an e-mail address.
	HasAddress bool
}

// Normalizer makes events of records. It is not safe for concurrent use.
type Normalizer struct {
	config Config
	types  map[string]string
	dates  *input.Dates
	record record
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

	n := &Normalizer{config: config, types: make(map[string]string), dates: input.NewDates(options)}
	for action, kind := range config.Types {
		n.types[string(appendPlain(nil, action))] = kind
	}
	return n
}

// Resembles reports whether a record is more like an event than an order line or a product.
func (n *Normalizer) Resembles(object string) bool {
	var r record
	r.read(gjson.Parse(object))
	if path := n.config.Fields["type"]; path != "" && rawjson.Field(object, path).Exists() {
		return true
	}
	telling := []field{fieldQuery, fieldQueryID, fieldSession, fieldClicked, fieldPageFromZero}
	return r.isFlumeEnvelope() || r.isUBI() || n.typeOf(r[fieldType].Str) != event.Other ||
		slices.ContainsFunc(telling, r.has)
}

func (r *record) isFlumeEnvelope() bool {
	return r.has(fieldHeaders) && r.has(fieldBody)
}

// Parse reads a JSON object that passed input.CheckObject into p. If the object is
// no event, p still names whatever customer and id could be found in it.
func (n *Normalizer) Parse(object string, p *Parsed) error {
	p.Reset()
	*p = Parsed{Event: p.Event}

	r := &n.record
	r.read(gjson.Parse(object))
	var envelopeTime gjson.Result
	if r.isFlumeEnvelope() {
		var headers record
		headers.read(r[fieldHeaders])
		envelopeTime = headers[fieldTime]
		object = strings.TrimSpace(r[fieldBody].String())
		if err := input.CheckObject(object); err != nil {
			return fmt.Errorf("in the Flume body, %w", err)
		}
		r.read(gjson.Parse(object))
	}
	n.readMapped(object, r)
	p.Identity.Record = object
	p.Identity.TimeFromEnvelope = !r.has(fieldTime)
	r.fill(fieldTime, envelopeTime)
	if r.isUBI() {
		p.QueryRecord = r.isUBIQuery()
		r.flattenUBI()
	}

	n.readFields(r, p)
	n.readKept(object, p)
	if err := n.readType(r, p); err != nil {
		return err
	}
	if err := p.checkIDs(); err != nil {
		return err
	}
	return n.readTime(r[fieldTime], p)
}

func (n *Normalizer) readMapped(object string, r *record) {
	for name, path := range n.config.Fields {
		if value := rawjson.Field(object, path); value.Type != gjson.Null {
			r[fieldNames[name]] = value
		}
	}
}

func (n *Normalizer) readFields(r *record, p *Parsed) {
	p.GivenID = text(r[fieldID])
	p.SessionID = text(r[fieldSession])
	p.Identity.GivenID = p.GivenID
	p.Identity.SessionID = p.SessionID
	p.CustomerID = text(r[fieldCustomer])
	p.HasAddress = pseudonym.IsAddress(p.CustomerID) || pseudonym.IsAddress(p.SessionID)
	p.Agent = r[fieldAgent].Str

	p.QueryID = text(r[fieldQueryID])
	p.Query = p.query(text(r[fieldQuery]))
	p.ProductID = cmp.Or(text(r[fieldClicked]), text(r[fieldProduct]))
	p.Category = cut(text(r[fieldCategory]))
	p.Shop = cut(text(r[fieldShop]))
	p.Sort = cut(text(r[fieldSort]))
	p.Position = count(r[fieldPosition])
	p.Hits = count(r[fieldHits])
	p.Page = count(r[fieldPage])
	if fromZero := count(r[fieldPageFromZero]); fromZero != event.Absent {
		p.Page = fromZero + 1
	}
	p.readFilters(r[fieldFilters])
	p.readURL(r[fieldURL].Str, n.config.URL)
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

func (n *Normalizer) readType(r *record, p *Parsed) error {
	clicked := text(r[fieldClicked]) != ""
	switch {
	case clicked && r[fieldFavourite].Bool():
		p.Type = event.Favourite
	case clicked:
		p.Type = event.View
	case r.has(fieldType):
		p.Type = n.typeOf(text(r[fieldType]))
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

func (n *Normalizer) typeOf(action string) string {
	var buffer [32]byte
	plain := appendPlain(buffer[:0], action)
	return cmp.Or(n.types[string(plain)], actions[string(plain)], event.Other)
}

func (p *Parsed) checkIDs() error {
	longest := max(len(p.GivenID), len(p.QueryID), len(p.ProductID), len(p.CustomerID), len(p.SessionID))
	if longest > input.MaxIDBytes {
		return fmt.Errorf("an id is longer than the limit of %d bytes", input.MaxIDBytes)
	}
	return nil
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

// query is the form in which what a shopper typed is stored.
func (p *Parsed) query(typed string) string {
	return cut(p.mask(event.FoldQuery(typed)))
}

func (p *Parsed) mask(typed string) string {
	masked := pseudonym.Mask(typed)
	if masked != typed {
		p.HasAddress = true
	}
	return masked
}

func text(value gjson.Result) string {
	return strings.TrimSpace(rawjson.Scalar(value))
}

func cut(text string) string {
	if len(text) > maxTextBytes {
		return strings.ToValidUTF8(text[:maxTextBytes], "")
	}
	return text
}

// count reads a whole number that fits the index, or gives event.Absent.
func count(value gjson.Result) int64 {
	if value.Raw == "" {
		return event.Absent
	}
	return parseCount(text(value))
}

func parseCount(digits string) int64 {
	const largest = 1<<31 - 2
	number, err := strconv.ParseFloat(digits, 64)
	if err == nil && number >= 0 && number <= largest {
		return int64(number)
	}
	return event.Absent
}

// Date gives the event its time and its partition. receivedAt is 0 for a record from a file. A public record's
// time is believed only near its receipt. Date reports whether the record's own time gave way to its receipt.
func (p *Parsed) Date(receivedAt int64, public bool) (redated bool) {
	claimed := p.Identity.Time
	if event.Plausible(claimed) && (!public || event.NearReceipt(claimed, receivedAt)) {
		p.Time = claimed
		p.Partition = event.PartitionOf(claimed)
		return false
	}
	// The partition must not follow the receipt, or a retry could land in another.
	p.Time = receivedAt
	p.Partition = event.Undated
	return claimed != 0
}
