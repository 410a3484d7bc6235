package normalize

import (
	"github.com/tidwall/gjson"

	"recs/internal/events/event"
)

const (
	ga4Parameters = "eventparams"
	ga4Visitor    = "userpseudoid"
	// ga4SentParameters are those of an event in the Measurement Protocol.
	ga4SentParameters = "params"
)

// ga4 is Google Analytics 4, as it is exported to BigQuery or sent in the Measurement Protocol.
var ga4 = format{
	keys:        []string{ga4Parameters, ga4Visitor, ga4SentParameters},
	recognises:  isGA4,
	mapFields:   mapGA4,
	readDetails: readGA4Details,
	// A "click" is one on a link to another site.
	actions: map[string]string{"click": event.Other},
}

// ga4Fields are those of the parameters that recs reads.
var ga4Fields = map[string]field{
	"ga_session_id": fieldVisitorVisit, "session_id": fieldVisitorVisit, "search_term": fieldQuery,
	"page_location": fieldURL, "item_id": fieldProduct, "placement": fieldPlacement,
}

func isGA4(r *record) bool {
	if r.hasOwn(ga4Parameters) || r.hasOwn(ga4Visitor) {
		return r.get("event_name").Exists()
	}
	return r.own(ga4SentParameters).IsObject() && !r.has(fieldType) && isPlainAction(r.get("name").Str)
}

func mapGA4(r *record) {
	r.fill(fieldType, r.get("event_name"))
	r.fill(fieldType, r.get("name"))
	r.fill(fieldTime, r.get("event_timestamp"))
	for _, parameter := range r.own(ga4Parameters).ForEach {
		r.fillGA4Parameter(parameter.Get("key").Str, typedValue(parameter.Get("value")))
	}
	sent := r.own(ga4SentParameters)
	for name, value := range sent.ForEach {
		r.fillGA4Parameter(name.Str, value)
	}
	r.fill(fieldItems, sent.Get("items"))
}

func (r *record) fillGA4Parameter(name string, value gjson.Result) {
	f, known := ga4Fields[name]
	listsItems := r.fields[fieldItems].Get("0").Exists()
	if known && (f != fieldProduct || !listsItems) {
		r.fill(f, value)
	}
}

// typedValue is the one of string_value, int_value and the like that is filled.
func typedValue(values gjson.Result) gjson.Result {
	for _, value := range values.ForEach {
		if value.Type != gjson.Null {
			return value
		}
	}
	return gjson.Result{}
}
