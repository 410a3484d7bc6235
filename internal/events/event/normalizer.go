package event

import (
	"cmp"
	"encoding/base64"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"
	"github.com/zeebo/xxh3"

	"recs/internal/catalog"
	"recs/internal/events/archive"
	"recs/internal/input"
)

// Longer texts are cut, and further filters dropped, in the index; the archive keeps them.
const (
	maxTextBytes = 512
	maxFilters   = 50
)

// Normalizer makes events of records. It is not safe for concurrent use.
type Normalizer struct {
	config Config
	types  map[string]string
	dates  *input.Dates
	record record
}

// NewNormalizer takes a configuration that passed its check.
func NewNormalizer(config Config, options input.Options) *Normalizer {
	n := &Normalizer{config: config, types: make(map[string]string), dates: input.NewDates(options)}
	for action, kind := range config.Types {
		n.types[string(squeeze(nil, action))] = kind
	}
	if config.URL.Page == nil {
		n.config.URL.Page = []string{"page"}
	}
	if config.URL.Sort == nil {
		n.config.URL.Sort = []string{"sort", "sort_by", "order_by", "orderby"}
	}
	return n
}

// Resembles reports whether a record is more like an event than an order line or a product.
func (n *Normalizer) Resembles(object string) bool {
	var r record
	r.read(gjson.Parse(object))
	mapped := n.config.Fields["type"] != "" && catalog.Field(object, n.config.Fields["type"]).Exists()
	return Wrapped(object) || mapped || r.has(fieldHeaders) && r.has(fieldBody) || n.typeOf(r[fieldType].Str) != Other ||
		slices.ContainsFunc([]field{fieldQuery, fieldQueryID, fieldSession, fieldClicked, fieldAction, fieldUserQuery, fieldPageFromZero}, r.has)
}

// rejectOpening begins a line of a rejects file, which holds its record under "record".
const rejectOpening = `{"` + input.ReasonColumn + `":`

// Wrapped reports whether a record is a line of an archive or of a rejects file.
func Wrapped(object string) bool {
	_, archived, _ := archive.Unwrap(object)
	return archived || strings.HasPrefix(object, rejectOpening)
}

// Parse normalises a JSON object that passed input.CheckObject, into e.
func (n *Normalizer) Parse(object string, e *Event) error {
	if strings.HasPrefix(object, rejectOpening) {
		object = gjson.Get(object, "record").String()
		if err := input.CheckObject(object); err != nil {
			return err
		}
	}
	entry, _, err := archive.Unwrap(object)
	if err != nil {
		return err
	}
	object = entry.Event
	r := &n.record
	*r = record{}
	if r.read(gjson.Parse(object)); r.has(fieldHeaders) && r.has(fieldBody) {
		var headers record
		headers.read(r[fieldHeaders])
		object = strings.TrimSpace(r[fieldBody].String())
		if err := input.CheckObject(object); err != nil {
			return fmt.Errorf("in the Flume body, %w", err)
		}
		*r = record{}
		r.read(gjson.Parse(object))
		r.fill(fieldTime, headers[fieldTime])
	}
	for name, path := range n.config.Fields {
		if value := catalog.Field(object, path); value.Type != gjson.Null {
			r[fieldNames[name]] = value
		}
	}
	*e = Event{Filters: e.Filters[:0], Extra: e.Extra[:0], Agent: cmp.Or(r[fieldAgent].Str, entry.Agent)}
	if err := n.build(e, r); err != nil {
		return err
	}
	if e.ID == "" {
		e.ID = hashOf(object)
	}
	if !e.Dated {
		e.Time = entry.Received
	}
	for _, path := range n.config.Keep {
		if value := text(catalog.Field(object, path)); value != "" {
			e.Extra = append(e.Extra, [2]string{strings.ReplaceAll(path, ".", "_"), cut(value)})
		}
	}
	return nil
}

// hashOf ignores white space, which the archive does not keep.
func hashOf(object string) string {
	compact := jsontext.Value(object)
	_ = compact.Compact()
	hash := xxh3.Hash128(compact).Bytes()
	return base64.RawURLEncoding.EncodeToString(hash[:15])
}

func text(value gjson.Result) string { return strings.TrimSpace(input.Scalar(value)) }

func cut(text string) string {
	if len(text) > maxTextBytes {
		return strings.ToValidUTF8(text[:maxTextBytes], "")
	}
	return text
}

// count reads a whole number that fits the index, or Absent.
func count(value gjson.Result) int64 {
	if value.Raw == "" {
		return Absent
	}
	number, err := strconv.ParseFloat(text(value), 64)
	if err != nil || !(number >= 0 && number < 1<<31-1) {
		return Absent
	}
	return int64(number)
}

// asUBI moves what UBI nests, or names otherwise, into the common fields.
func (r *record) asUBI() {
	attributes := r[fieldAttributes]
	// A query record's "query" is the search engine's request, not the shopper's words.
	r[fieldQuery] = r[fieldUserQuery]
	r.fill(fieldType, r[fieldAction])
	r.fill(fieldCustomer, r[fieldClient])
	r.fill(fieldProduct, attributes.Get("object.object_id"))
	r.fill(fieldSession, attributes.Get("session_id"))
	ordinal := attributes.Get("position.ordinal")
	if ordinal.IsObject() {
		ordinal = ordinal.Get("index")
	}
	r.fill(fieldPosition, ordinal)
	if r[fieldHitIDs].IsArray() {
		r.fill(fieldHits, r[fieldHitIDs].Get("#"))
	}
	var more record
	more.read(r[fieldQueryAttributes])
	for _, f := range []field{fieldPage, fieldSort, fieldFilters, fieldCategory, fieldShop} {
		r.fill(f, more[f])
	}
}

func (n *Normalizer) typeOf(action string) string {
	var buffer [32]byte
	key := squeeze(buffer[:0], action)
	return cmp.Or(n.types[string(key)], actions[string(key)], Other)
}

var errUnknownFormat = errors.New("the record has none of the fields of an event; name yours under events.fields in recs.yaml")

func (n *Normalizer) build(e *Event, r *record) error {
	if r.has(fieldAction) || r.has(fieldUserQuery) {
		e.QueryRecord = !r.has(fieldAction) && !r.has(fieldType)
		r.asUBI()
	}
	e.ID, e.QueryID, e.Query = text(r[fieldID]), text(r[fieldQueryID]), cut(FoldQuery(text(r[fieldQuery])))
	clicked := text(r[fieldClicked])
	e.ProductID, e.Category, e.Shop = cmp.Or(clicked, text(r[fieldProduct])), cut(text(r[fieldCategory])), cut(text(r[fieldShop]))
	e.CustomerID, e.SessionID, e.Sort = text(r[fieldCustomer]), text(r[fieldSession]), cut(text(r[fieldSort]))
	e.Page, e.Position, e.Hits = count(r[fieldPage]), count(r[fieldPosition]), count(r[fieldHits])
	if fromZero := count(r[fieldPageFromZero]); fromZero != Absent {
		e.Page = fromZero + 1
	}
	e.readFilters(r[fieldFilters])
	n.readURL(e, r[fieldURL].Str)
	if e.Page == 0 {
		e.Page = 1
	}
	switch {
	case clicked != "" && r[fieldFavourite].Bool():
		e.Type = Favourite
	case clicked != "":
		e.Type = View
	case r.has(fieldType):
		e.Type = n.typeOf(text(r[fieldType]))
	case e.ProductID != "":
		e.Type = View
	case e.QueryRecord || e.Query != "" || e.QueryID != "":
		e.Type = Search
	case e.ID == "" && e.CustomerID == "" && e.SessionID == "" && !r.has(fieldURL):
		return errUnknownFormat
	default:
		e.Type = Other
	}
	if max(len(e.ID), len(e.QueryID), len(e.ProductID), len(e.CustomerID), len(e.SessionID)) > input.MaxIDBytes {
		return fmt.Errorf("an id is longer than the limit of %d bytes", input.MaxIDBytes)
	}
	return n.readTime(e, r[fieldTime])
}

func (n *Normalizer) readTime(e *Event, value gjson.Result) (err error) {
	switch {
	case value.Raw == "":
		return nil
	case value.Type == gjson.Number:
		e.Time = input.Epoch(value.Num)
	case value.Type != gjson.String:
		return fmt.Errorf("the time %.40s is neither text nor a number", value.Raw)
	default:
		if e.Time, err = n.dates.Parse(strings.TrimSpace(value.Str), ""); err != nil {
			number, notNumber := strconv.ParseFloat(value.Str, 64)
			if notNumber != nil {
				return err
			}
			e.Time = input.Epoch(number)
		}
	}
	e.Dated = plausible(e.Time)
	return nil
}

// readFilters takes [{"code","value"}], ["name=value"], or an object of values or of arrays of them.
func (e *Event) readFilters(filters gjson.Result) {
	for key, filter := range filters.ForEach {
		switch {
		case filters.IsObject():
			for _, value := range filter.Array() {
				e.addFilter(key.Str, text(value))
			}
		case filter.IsObject():
			var name, value string
			for key, part := range filter.ForEach {
				if strings.EqualFold(key.Str, "value") {
					value = text(part)
				} else if name == "" {
					name = text(part)
				}
			}
			e.addFilter(name, value)
		default:
			name, value, _ := strings.Cut(text(filter), "=")
			e.addFilter(name, value)
		}
	}
}

func (e *Event) addFilter(name, value string) {
	filter := cut(strings.TrimSuffix(name+"="+value, "="))
	if name != "" && len(e.Filters) < maxFilters && !slices.Contains(e.Filters, filter) {
		e.Filters = append(e.Filters, filter)
	}
}

// readURL fills gaps from the named parameters only: the others may hold anything, addresses included.
func (n *Normalizer) readURL(e *Event, address string) {
	_, parameters, _ := strings.Cut(address, "?")
	parameters, _, _ = strings.Cut(parameters, "#")
	for parameter := range strings.SplitSeq(parameters, "&") {
		name, value, _ := strings.Cut(parameter, "=")
		name, _ = url.QueryUnescape(name)
		value, _ = url.QueryUnescape(value)
		name, value = strings.ToValidUTF8(name, ""), strings.TrimSpace(strings.ToValidUTF8(value, ""))
		filter, isFilter := strings.CutPrefix(name, "filter")
		switch names := n.config.URL; {
		case value == "":
		case slices.Contains(names.Query, name):
			e.Query = cmp.Or(e.Query, cut(FoldQuery(value)))
		case slices.Contains(names.Page, name) && e.Page == Absent:
			e.Page = count(gjson.Result{Type: gjson.String, Str: value, Raw: value})
		case slices.Contains(names.Sort, name):
			e.Sort = cmp.Or(e.Sort, cut(value))
		case slices.Contains(names.Filters, name):
			e.addFilter(name, value)
		case isFilter && strings.IndexAny(filter, "._[") == 0:
			e.addFilter(strings.Trim(filter, "._[]"), value)
		}
	}
}
