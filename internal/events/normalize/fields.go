package normalize

import "recs/internal/events/event"

// field is something that a record may say.
type field int

const (
	noField field = iota
	fieldID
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
	// These are from the click events of search pages, and cannot be mapped.
	fieldClicked
	fieldFavourite
	fieldPageFromZero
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
	// own is the key itself, if some format reads it.
	own string
}

func strong(f field) key { return key{field: f} }
func weak(f field) key   { return key{field: f, weak: true} }

// plainKeys mean the same in every format. They are in lower case, without punctuation.
var plainKeys = map[string]key{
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
}

// plainActions mean the same in every format. They are in lower case, without punctuation.
var plainActions = map[string]string{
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
