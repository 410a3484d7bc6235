package normalize

const (
	ubiAction          = "actionname"
	ubiUserQuery       = "userquery"
	ubiClient          = "clientid"
	ubiAttributes      = "eventattributes"
	ubiQueryAttributes = "queryattributes"
	ubiHitIDs          = "queryresponsehitids"
	// ubiObjectIDs is what the first versions called the hits.
	ubiObjectIDs = "queryresponseobjectids"
)

// ubi is User Behavior Insights, which has records of shoppers' actions, and of the search engine's queries.
var ubi = format{
	keys: []string{
		ubiAction, ubiUserQuery, ubiClient, ubiAttributes, ubiQueryAttributes, ubiHitIDs, ubiObjectIDs,
	},
	recognises:  isUBI,
	mapFields:   mapUBI,
	readDetails: readUBIDetails,
}

// isUBI knows a query record by its user_query, even an empty one.
func isUBI(r *record) bool {
	return r.hasOwn(ubiAction) || r.ownOrEmpty(ubiUserQuery).Exists()
}

func mapUBI(r *record) {
	r.fill(fieldType, r.own(ubiAction))
	r.isQueryRecord = !r.has(fieldType)
	// A query record's "query" is the search engine's request, not the shopper's words.
	r.fields[fieldQuery] = r.ownOrEmpty(ubiUserQuery)
	r.fill(fieldCustomer, r.own(ubiClient))

	attributes := r.own(ubiAttributes)
	r.fill(fieldProduct, attributes.Get("object.object_id"))
	r.fill(fieldSession, attributes.Get("session_id"))
	ordinal := attributes.Get("position.ordinal")
	if ordinal.IsObject() {
		ordinal = ordinal.Get("index")
	}
	r.fill(fieldPosition, ordinal)

	for _, key := range []string{ubiHitIDs, ubiObjectIDs} {
		if hitIDs := r.own(key); hitIDs.IsArray() {
			r.fill(fieldHits, hitIDs.Get("#"))
		}
	}

	var queryAttributes record
	queryAttributes.read(r.own(ubiQueryAttributes), plainKeys)
	for _, f := range []field{fieldPage, fieldSort, fieldFilters, fieldCategory, fieldShop} {
		r.fill(f, queryAttributes.fields[f])
	}
}
