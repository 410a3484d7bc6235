package normalize

import (
	"github.com/tidwall/gjson"

	"recs/internal/events/event"
)

const (
	retailVisitor    = "visitorid"
	retailTime       = "eventtime"
	retailProducts   = "productdetails"
	retailUser       = "userinfo"
	retailCategories = "pagecategories"
	retailEventsKey  = "userevents"
)

// googleRetail is a UserEvent of Google's Retail API, in camel case or, as in BigQuery, with underscores.
var googleRetail = format{
	keys:        []string{retailVisitor, retailTime, retailProducts, retailUser, retailCategories},
	recognises:  isGoogleRetail,
	mapFields:   mapGoogleRetail,
	readDetails: readGoogleRetailDetails,
	actions: map[string]string{
		"homepageview": event.Other, "categorypageview": event.Other, "shoppingcartpageview": event.Other,
	},
}

// googleRetailImport is the inline source of a request to import events.
var googleRetailImport = format{
	keys:       []string{retailEventsKey},
	recognises: func(r *record) bool { return r.own(retailEventsKey).IsArray() },
	unwrap:     func(r *record) contents { return batchOf(r.own(retailEventsKey)) },
	contentKey: retailEventsKey,
}

func isGoogleRetail(r *record) bool {
	return r.hasOwn(retailVisitor) && eitherOf(r.object, "eventType", "event_type").Exists()
}

func mapGoogleRetail(r *record) {
	r.fill(fieldTime, r.own(retailTime))
	user := r.own(retailUser)
	r.fill(fieldCustomer, eitherOf(user, "userId", "user_id"))
	r.fill(fieldAgent, eitherOf(user, "userAgent", "user_agent"))
	r.fill(fieldSort, eitherOf(r.object, "orderBy", "order_by"))
	r.fill(fieldQuery, r.spareOf(fieldQuery))

	products := r.own(retailProducts)
	r.fill(fieldItems, products)
	// Google's own samples give a lone product without its array.
	r.fill(fieldProduct, products.Get("product.id"))
	if r.text(fieldType) != event.Search {
		return
	}
	if !r.has(fieldQuery) && r.hasOwn(retailCategories) {
		// Browsing a category is sent as a search too.
		r.fields[fieldType] = textValue("category-page-view")
	} else if products.IsArray() {
		r.fill(fieldHits, products.Get("#"))
	}
}

func eitherOf(object gjson.Result, key, otherKey string) gjson.Result {
	if value := object.Get(key); value.Exists() {
		return value
	}
	return object.Get(otherKey)
}
