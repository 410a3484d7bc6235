package normalize

import (
	"maps"

	"recs/internal/events/event"
)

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
	// fieldVisitor is a browser or a device, whose shopper may not be known.
	fieldVisitor
	// fieldVisitorVisit is a session's id that only differs among those of one visitor.
	fieldVisitorVisit
	fieldItems
	fieldPlacement
	// These are from the click events of search pages, and cannot be mapped.
	fieldClicked
	fieldFavourite
	fieldPageFromZero
	fieldCount
)

// These fields are details, which a record does not hold, as few events have them.
const (
	fieldAnchor = fieldCount + iota
	fieldSource
	fieldHoldout
	fieldBrowser
	fieldOrder
	fieldCurrency
	fieldQuantity
	fieldPrice
	fieldTotal
)

func (f field) isDetail() bool {
	return f >= fieldCount
}

// fieldNames are the fields that a shop can map, as its configuration names them.
var fieldNames = map[string]field{
	"id": fieldID, "timestamp": fieldTime, "type": fieldType, "query": fieldQuery, "query_id": fieldQueryID,
	"product_id": fieldProduct, "category": fieldCategory, "shop": fieldShop, customerField: fieldCustomer,
	"session_id": fieldSession, "sort": fieldSort, "filters": fieldFilters, "page": fieldPage,
	"position": fieldPosition, "hits": fieldHits, "url": fieldURL, "user_agent": fieldAgent,
	"visitor_id": fieldVisitor, "placement": fieldPlacement,
	"anchor": fieldAnchor, "source": fieldSource, "holdout": fieldHoldout, "visitor": fieldBrowser,
	"order_id": fieldOrder, "currency": fieldCurrency, "quantity": fieldQuantity, "price": fieldPrice,
	"total": fieldTotal,
}

// key is what a record's key means. A weak key yields to any other for the same field.
type key struct {
	field field
	weak  bool
	// own is the key itself, if some format reads it.
	own string
	// spare is set if it is one of spareKeys.
	spare spare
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
	"items": strong(fieldItems), "products": weak(fieldItems), "productids": weak(fieldItems),
	"placement": strong(fieldPlacement),
}

// plainAndSpareKeys are all that mean something in a record of no format.
var plainAndSpareKeys = func() map[string]key {
	keys := maps.Clone(plainKeys)
	addSpareKeys(keys)
	return keys
}()

// plainActions mean the same in every format. They are in lower case, without punctuation.
var plainActions = map[string]string{
	"search": event.Search, "onsearch": event.Search, "query": event.Search,
	"view": event.View, "viewed": event.View, "click": event.View,
	"productview": event.View, "viewitem": event.View, "productclick": event.View,
	"favourite": event.Favourite, "favorite": event.Favourite, "addtowishlist": event.Favourite,
	"cart": event.Cart, "addtocart": event.Cart,
	"purchase": event.Purchase, "shown": event.Shown,

	// These are trackers' names, which stay the same in a table that is made of their events.
	"viewsearchresults": event.Search, "productssearched": event.Search, "sitesearch": event.Search,
	"productviewed": event.View, "detailpageview": event.View,
	"productadded": event.Cart, "productaddedtocart": event.Cart, "productaddedtowishlist": event.Favourite,
	"ordercompleted": event.Purchase, "purchasecomplete": event.Purchase, "productpurchased": event.Purchase,

	"other": event.Other, "pageview": event.Other, "impression": event.Other, "removefromcart": event.Other,
	"sessionstart": event.Other,
}

// isPlainAction reports whether an action has one of the types that reports count.
func isPlainAction(action string) bool {
	kind := plainActions[string(appendPlain(nil, action))]
	return kind != "" && kind != event.Other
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
