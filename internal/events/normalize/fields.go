package normalize

import (
	"github.com/tidwall/gjson"

	"recs/internal/events/event"
)

// field is something that a record may say.
type field int

const (
	fieldID field = iota
	fieldTime
	fieldType
	fieldQuery
	fieldQueryID
	fieldProduct
	fieldCategory
	fieldShop
	fieldCustomer
	fieldSession
	fieldSort
	fieldFilters
	fieldPage
	fieldPosition
	fieldHits
	fieldURL
	fieldAgent
	// The click event's own.
	fieldClicked
	fieldFavourite
	fieldPageFromZero
	// UBI's own.
	fieldAction
	fieldUserQuery
	fieldClient
	fieldAttributes
	fieldQueryAttributes
	fieldHitIDs
	// Flume's envelope.
	fieldHeaders
	fieldBody
	fieldCount
)

// fieldNames are the fields that a shop can map, as its configuration names them.
var fieldNames = map[string]field{
	"id": fieldID, "timestamp": fieldTime, "type": fieldType, "query": fieldQuery, "query_id": fieldQueryID,
	"product_id": fieldProduct, "category": fieldCategory, "shop": fieldShop, customerField: fieldCustomer,
	"session_id": fieldSession, "sort": fieldSort, "filters": fieldFilters, "page": fieldPage,
	"position": fieldPosition, "hits": fieldHits, "url": fieldURL, "user_agent": fieldAgent,
}

// key is what a record's key means. A weak key yields to any other for the same field.
type key struct {
	field field
	weak  bool
}

func strong(f field) key { return key{field: f} }
func weak(f field) key   { return key{field: f, weak: true} }

// keys are in lower case, without punctuation.
var keys = map[string]key{
	"eventid": strong(fieldID), "id": weak(fieldID),
	"createdtimestampinmillis": strong(fieldTime), "timestamp": strong(fieldTime),
	"time": weak(fieldTime), "ts": weak(fieldTime),
	"eventtype": strong(fieldType), "type": strong(fieldType), "action": weak(fieldType), "event": weak(fieldType),
	"querystring": strong(fieldQuery), "query": strong(fieldQuery), "queryid": strong(fieldQueryID),
	"productid": strong(fieldProduct), "sku": weak(fieldProduct),
	"categoryid": strong(fieldCategory), "category": weak(fieldCategory),
	"shopid": strong(fieldShop), "shop": weak(fieldShop), "sellerid": weak(fieldShop),
	"customerid": strong(fieldCustomer), "userid": weak(fieldCustomer), "sessionid": strong(fieldSession),
	"sortorder": strong(fieldSort), "sort": strong(fieldSort), "filters": strong(fieldFilters),
	"page": strong(fieldPage), "position": strong(fieldPosition),
	"totalhits": strong(fieldHits), "hits": strong(fieldHits),
	"pageurl": strong(fieldURL), "url": strong(fieldURL), "uri": weak(fieldURL), "useragent": strong(fieldAgent),
	"clickeddocid": strong(fieldClicked), "pagenumber": strong(fieldPageFromZero),
	"favourite": strong(fieldFavourite), "favorite": strong(fieldFavourite),
	"actionname": strong(fieldAction), "userquery": strong(fieldUserQuery), "clientid": strong(fieldClient),
	"eventattributes": strong(fieldAttributes), "queryattributes": strong(fieldQueryAttributes),
	"queryresponsehitids": strong(fieldHitIDs),
	"headers":             strong(fieldHeaders), "body": strong(fieldBody),
}

// actions are in lower case, without punctuation.
var actions = map[string]string{
	"search": event.Search, "onsearch": event.Search, "query": event.Search,
	"view": event.View, "viewed": event.View, "click": event.View,
	"productview": event.View, "viewitem": event.View, "productclick": event.View,
	"favourite": event.Favourite, "favorite": event.Favourite, "addtowishlist": event.Favourite,
	"cart": event.Cart, "addtocart": event.Cart,
	"purchase": event.Purchase,
}

// appendPlain appends a name in lower case, without punctuation.
func appendPlain(dst []byte, name string) []byte {
	const lowerCaseBit = 0x20
	for i := range len(name) {
		lower := name[i] | lowerCaseBit
		isLetter := lower >= 'a' && lower <= 'z' || lower >= 0x80
		isDigit := name[i] >= '0' && name[i] <= '9'
		if isLetter || isDigit {
			dst = append(dst, lower)
		}
	}
	return dst
}

// record is what a JSON object says, by field.
type record [fieldCount]gjson.Result

// read takes the known keys of an object, in place of what the record had.
func (r *record) read(object gjson.Result) {
	*r = record{}
	var buffer [32]byte
	for name, value := range object.ForEach {
		meaning, known := keys[string(appendPlain(buffer[:0], name.Str))]
		if !known || saysNothing(meaning.field, value) || meaning.weak && r.has(meaning.field) {
			continue
		}
		r[meaning.field] = value
	}
}

// saysNothing holds for null and "", except that UBI marks a query record by its user_query, even an empty one.
func saysNothing(f field, value gjson.Result) bool {
	return value.Type == gjson.Null || value.Raw == `""` && f != fieldUserQuery
}

func (r *record) has(f field) bool {
	return r[f].Raw != ""
}

// fill gives a field a value if it has none.
func (r *record) fill(f field, value gjson.Result) {
	if !r.has(f) && value.Type != gjson.Null {
		r[f] = value
	}
}
