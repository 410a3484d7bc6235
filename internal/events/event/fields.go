package event

import "github.com/tidwall/gjson"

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
	"product_id": fieldProduct, "category": fieldCategory, "shop": fieldShop, "customer_id": fieldCustomer, "session_id": fieldSession,
	"sort": fieldSort, "filters": fieldFilters, "page": fieldPage, "position": fieldPosition, "hits": fieldHits, "url": fieldURL, "user_agent": fieldAgent,
}

// keys are in lower case, without punctuation. Of two keys for a field, the one that is not weak wins.
var keys = map[string]struct {
	field field
	weak  bool
}{
	"eventid": {field: fieldID}, "id": {fieldID, true},
	"createdtimestampinmillis": {field: fieldTime}, "timestamp": {field: fieldTime}, "time": {fieldTime, true}, "ts": {fieldTime, true},
	"eventtype": {field: fieldType}, "type": {field: fieldType}, "action": {fieldType, true}, "event": {fieldType, true},
	"querystring": {field: fieldQuery}, "query": {field: fieldQuery}, "queryid": {field: fieldQueryID},
	"productid": {field: fieldProduct}, "sku": {fieldProduct, true},
	"categoryid": {field: fieldCategory}, "category": {fieldCategory, true},
	"shopid": {field: fieldShop}, "shop": {fieldShop, true}, "sellerid": {fieldShop, true},
	"customerid": {field: fieldCustomer}, "userid": {fieldCustomer, true}, "sessionid": {field: fieldSession},
	"sortorder": {field: fieldSort}, "sort": {field: fieldSort}, "filters": {field: fieldFilters},
	"page": {field: fieldPage}, "position": {field: fieldPosition}, "totalhits": {field: fieldHits}, "hits": {field: fieldHits},
	"pageurl": {field: fieldURL}, "url": {field: fieldURL}, "uri": {fieldURL, true}, "useragent": {field: fieldAgent},
	"clickeddocid": {field: fieldClicked}, "favourite": {field: fieldFavourite}, "favorite": {field: fieldFavourite}, "pagenumber": {field: fieldPageFromZero},
	"actionname": {field: fieldAction}, "userquery": {field: fieldUserQuery}, "clientid": {field: fieldClient},
	"eventattributes": {field: fieldAttributes}, "queryattributes": {field: fieldQueryAttributes}, "queryresponsehitids": {field: fieldHitIDs},
	"headers": {field: fieldHeaders}, "body": {field: fieldBody},
}

// actions are in lower case, without punctuation.
var actions = map[string]string{
	"search": Search, "onsearch": Search, "query": Search,
	"view": View, "viewed": View, "click": View, "productview": View, "viewitem": View, "productclick": View,
	"favourite": Favourite, "favorite": Favourite, "addtowishlist": Favourite,
	"cart": Cart, "addtocart": Cart, "purchase": Purchase,
}

// squeeze appends a key in lower case, without punctuation.
func squeeze(dst []byte, key string) []byte {
	for i := range len(key) {
		if c := key[i] | 0x20; c >= 'a' && c <= 'z' || key[i]-'0' <= 9 || c >= 0x80 {
			dst = append(dst, c)
		}
	}
	return dst
}

// record is what a JSON object says, by field.
type record [fieldCount]gjson.Result

// read takes the known keys of an object, over what the record has. Null and "" say nothing.
func (r *record) read(object gjson.Result) {
	var buffer [32]byte
	object.ForEach(func(key, value gjson.Result) bool {
		known, ok := keys[string(squeeze(buffer[:0], key.Str))]
		if ok && value.Type != gjson.Null && (value.Raw != `""` || known.field == fieldUserQuery) && (!known.weak || !r.has(known.field)) {
			r[known.field] = value
		}
		return true
	})
}

func (r *record) has(f field) bool { return r[f].Raw != "" }

// fill gives a field a value if it has none.
func (r *record) fill(f field, value gjson.Result) {
	if !r.has(f) && value.Type != gjson.Null {
		r[f] = value
	}
}
