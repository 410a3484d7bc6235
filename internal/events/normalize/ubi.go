package normalize

func (r *record) isUBI() bool {
	return r.has(fieldAction) || r.has(fieldUserQuery)
}

// isUBIQuery tells a record of the search engine from one of the shopper's actions.
func (r *record) isUBIQuery() bool {
	return r.has(fieldUserQuery) && !r.has(fieldAction) && !r.has(fieldType)
}

// flattenUBI moves what UBI nests, or names otherwise, into the common fields.
func (r *record) flattenUBI() {
	// A query record's "query" is the search engine's request, not the shopper's words.
	r[fieldQuery] = r[fieldUserQuery]
	r.fill(fieldType, r[fieldAction])
	r.fill(fieldCustomer, r[fieldClient])

	attributes := r[fieldAttributes]
	r.fill(fieldProduct, attributes.Get("object.object_id"))
	r.fill(fieldSession, attributes.Get("session_id"))
	ordinal := attributes.Get("position.ordinal")
	if ordinal.IsObject() {
		ordinal = ordinal.Get("index")
	}
	r.fill(fieldPosition, ordinal)
	if r[fieldHitIDs].IsArray() {
		r.fill(fieldHits, r[fieldHitIDs].Get("#"))
	}

	var queryAttributes record
	queryAttributes.read(r[fieldQueryAttributes])
	for _, f := range []field{fieldPage, fieldSort, fieldFilters, fieldCategory, fieldShop} {
		r.fill(f, queryAttributes[f])
	}
}
