package normalize

import (
	"regexp"

	"recs/internal/events/event"
)

const (
	algoliaVisitor  = "usertoken"
	algoliaProducts = "objectids"
)

// algolia is an event of Algolia's Insights API.
var algolia = format{
	keys:        []string{algoliaVisitor, algoliaProducts},
	recognises:  isAlgolia,
	mapFields:   mapAlgolia,
	readDetails: readAlgoliaDetails,
	actions:     map[string]string{"impression": event.Other, "filters": event.Other},
}

// algoliaImpression matches the names of views that only say what a list showed, as InstantSearch's "Hits Viewed".
var algoliaImpression = regexp.MustCompile(`(?i)\b(hits|list|results|impressions?)\b`)

func isAlgolia(r *record) bool {
	return (r.hasOwn(algoliaVisitor) || r.hasOwn(algoliaProducts)) && r.get("eventType").Exists()
}

func mapAlgolia(r *record) {
	r.fill(fieldCustomer, r.get("authenticatedUserToken"))
	r.fill(fieldItems, r.own(algoliaProducts))
	r.fill(fieldPosition, r.get("positions"))

	kind := r.text(fieldType)
	name := r.get("eventName")
	subtype := r.get("eventSubtype")
	switch {
	case !r.has(fieldItems) && r.has(fieldFilters):
		r.fields[fieldType] = textValue("filters")
	case kind == "view" && algoliaImpression.MatchString(name.Str):
		r.fields[fieldType] = textValue("impression")
	case kind == "conversion" && subtype.Str != "":
		r.fields[fieldType] = subtype
	case kind == "conversion" && name.Str != "":
		r.fields[fieldType] = name
	}
}
