package storage

import (
	"strings"

	"github.com/tidwall/gjson"

	"recs/internal/base/rawjson"
	"recs/internal/cluster"
	"recs/internal/events/event"
)

// The fields that several kinds of document have, with the same meaning.
const (
	// TimeField is when the thing happened.
	TimeField = "@timestamp"
	// ImportField is the import that wrote the document last.
	ImportField = "import_id"
)

// The fields of an event's document.
const (
	// EventGivenID is in the source only, and cannot be searched.
	EventGivenID  = "event_id"
	EventType     = "type"
	EventQuery    = "query"
	EventQueryID  = "query_id"
	EventProduct  = "product_id"
	EventCategory = "category"
	EventShop     = "shop"
	EventCustomer = "customer_id"
	EventSession  = "session_id"
	EventSort     = "sort"
	EventFilters  = "filters"
	EventPage     = "page"
	EventPosition = "position"
	EventHits     = "hits"
	EventSample   = "sample"
	EventVisit    = "visit"
	EventSearch   = "search"
	EventPostedAt = "posted_at"
	EventUnsigned = "unsigned"
	// EventItems is in the source only. It has an object for each product of an event with several.
	EventItems = "items"
	// EventExtra begins the name of each field that the shop asked to keep.
	EventExtra = "extra."
)

// EventDimensions are the fields, besides the extra ones, that summaries have too, so that all can be filtered alike.
var EventDimensions = []string{
	EventType, EventQuery, EventProduct, EventCategory, EventShop, EventCustomer, EventSession,
	EventFilters, EventSort, EventPage, EventPosition,
}

// Views matches the events that count as a view.
func Views() cluster.Query {
	// Under cluster.Terms, a filter aggregation first marks every view of every month, whatever the period.
	return cluster.Any(cluster.Term(EventType, event.View), cluster.Term(EventType, event.Favourite))
}

// Actions matches every event but lists being shown, which no shopper did.
func Actions() cluster.Query {
	return cluster.Not(cluster.Term(EventType, event.Shown))
}

// NotUnsigned matches the events that may enter their customer's history.
func NotUnsigned() cluster.Query {
	return cluster.Not(cluster.Term(EventUnsigned, true))
}

// AppendEvent appends an event's document.
func AppendEvent(dst []byte, e *event.Event) []byte {
	source := rawjson.NewObject(dst)
	source.String(EventType, e.Type)
	source.OptionalDate(TimeField, e.Time)
	source.OptionalString(EventGivenID, e.GivenID)
	source.OptionalString(EventQuery, e.Query)
	source.OptionalString(EventQueryID, e.QueryID)
	if len(e.Items) > 0 {
		addItems(&source, e)
	} else {
		source.OptionalString(EventProduct, e.ProductID)
		source.OptionalString(EventCategory, e.Category)
		source.OptionalString(EventShop, e.Shop)
	}
	source.OptionalString(EventCustomer, e.CustomerID)
	source.OptionalString(EventSession, e.SessionID)
	source.OptionalString(EventSort, e.Sort)
	source.OptionalString(ImportField, e.ImportID)
	if len(e.Filters) > 0 {
		source.Strings(EventFilters, e.Filters)
	}
	for _, field := range e.Extra {
		source.String(EventExtra+field.Name, field.Value)
	}
	addUnlessNegative(&source, EventPage, e.Page)
	addUnlessNegative(&source, EventPosition, e.Position)
	addUnlessNegative(&source, EventHits, e.Hits)
	addEarnings(&source, e)
	source.Int(EventSample, e.Sample())
	addUnlessNegative(&source, EventVisit, int64(e.Visit))
	addUnlessNegative(&source, EventSearch, int64(e.Search))
	if e.IsPublic() {
		source.Int(EventPostedAt, e.PostedAt)
	}
	source.Flag(EventUnsigned, e.Unsigned)
	return source.Close()
}

// addUnlessNegative leaves out event.Absent and event.NoKey.
func addUnlessNegative(source *rawjson.Object, name string, number int64) {
	if number >= 0 {
		source.Int(name, number)
	}
}

// StoredEvent is an event as it was read back.
type StoredEvent struct {
	event.Event
	SeqNo int64
	// Stamp is when it was last written, in epoch milliseconds.
	Stamp int64
}

// decode reads a document in place of what e held, but for its location.
func (e *StoredEvent) decode(source string) {
	e.Reset()
	for key, value := range gjson.Parse(source).ForEach {
		if !e.decodeText(key.Str, value) && !e.decodeEarnings(key.Str, value) {
			e.decodeOther(key.Str, value)
		}
	}
}

func (e *StoredEvent) decodeText(field string, value gjson.Result) (known bool) {
	switch field {
	case EventType:
		e.Type = value.Str
	case EventGivenID:
		e.GivenID = value.Str
	case EventQuery:
		e.Query = value.Str
	case EventQueryID:
		e.QueryID = value.Str
	case EventProduct:
		e.ProductID = firstText(value)
	case EventCategory:
		e.Category = firstText(value)
	case EventShop:
		e.Shop = firstText(value)
	case EventCustomer:
		e.CustomerID = value.Str
	case EventSession:
		e.SessionID = value.Str
	case EventSort:
		e.Sort = value.Str
	case ImportField:
		e.ImportID = value.Str
	default:
		return false
	}
	return true
}

func (e *StoredEvent) decodeOther(field string, value gjson.Result) {
	switch field {
	case cluster.StampField:
		e.Stamp = rawjson.Millis(value)
	case TimeField:
		e.Time = rawjson.Millis(value)
	case EventPage:
		e.Page = value.Int()
	case EventPosition:
		e.Position = value.Int()
	case EventHits:
		e.Hits = value.Int()
	case EventVisit:
		e.Visit = event.Key(value.Int())
	case EventSearch:
		e.Search = event.Key(value.Int())
	case EventPostedAt:
		e.PostedAt = value.Int()
	case EventUnsigned:
		e.Unsigned = value.Bool()
	case EventItems:
		e.decodeItems(value)
	case EventFilters:
		for _, filter := range value.ForEach {
			e.Filters = append(e.Filters, filter.Str)
		}
	default:
		if name, isExtra := strings.CutPrefix(field, EventExtra); isExtra {
			e.Extra = append(e.Extra, event.Field{Name: name, Value: value.Str})
		}
	}
}
