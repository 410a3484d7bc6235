package normalize

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"recs/internal/events/event"
)

var snowplowKeys = []string{"derivedtstamp", "collectortstamp"}

// The keys of Snowplow's own schemas, up to the version in which they end.
const (
	snowplowEvent    = "unstruct_event_com_snowplowanalytics_snowplow_"
	snowplowSearch   = snowplowEvent + "site_search_"
	snowplowCart     = snowplowEvent + "add_to_cart_"
	snowplowAction   = snowplowEvent + "ecommerce_snowplow_ecommerce_action_"
	snowplowProducts = "contexts_com_snowplowanalytics_snowplow_ecommerce_product_"
)

// snowplow is an enriched event as JSON, the form that its Analytics SDKs and its loaders give.
var snowplow = format{
	keys:        snowplowKeys,
	recognises:  isSnowplow,
	mapFields:   mapSnowplow,
	readDetails: readSnowplowDetails,
	// The older tracking sends a "transaction" with no products, and then an event for each of them.
	actions: map[string]string{"transactionitem": event.Purchase, "pageping": event.Other},
}

func isSnowplow(r *record) bool {
	return slices.ContainsFunc(snowplowKeys, r.hasOwn)
}

func mapSnowplow(r *record) {
	r.fill(fieldTime, r.spareOf(fieldTime))
	r.fill(fieldProduct, r.get("ti_sku"))
	for _, path := range []string{"event_name", "se_action"} {
		if name := r.get(path); name.Str != "" {
			r.fields[fieldType] = name
		}
	}
	for name, value := range r.object.ForEach {
		switch {
		case value.Type == gjson.Null:
		case strings.HasPrefix(name.Str, snowplowSearch):
			mapSnowplowSearch(r, value)
		case strings.HasPrefix(name.Str, snowplowCart):
			r.fill(fieldProduct, value.Get("sku"))
		case strings.HasPrefix(name.Str, snowplowAction):
			r.fields[fieldType] = value.Get("type")
		case strings.HasPrefix(name.Str, snowplowProducts):
			r.fill(fieldItems, value)
		}
	}
}

func mapSnowplowSearch(r *record, search gjson.Result) {
	var terms []string
	for _, term := range search.Get("terms").Array() {
		terms = append(terms, text(term))
	}
	r.fields[fieldType] = textValue(event.Search)
	r.fill(fieldQuery, textValue(strings.Join(terms, " ")))
	r.fill(fieldFilters, search.Get("filters"))
	r.fill(fieldHits, search.Get("totalResults"))
	r.fill(fieldHits, search.Get("total_results"))
}
