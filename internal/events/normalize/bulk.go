package normalize

const (
	bulkIndex  = "index"
	bulkCreate = "create"
	hitSource  = "source"
)

// bulkAction is the line before each document in the body of a _bulk request. It is no event.
var bulkAction = format{
	keys:       []string{bulkIndex, bulkCreate},
	recognises: isBulkAction,
	unwrap:     func(*record) contents { return contents{isBatch: true} },
}

// searchHit is a document as a cluster returns it, and as elasticdump writes it.
var searchHit = format{
	keys:            []string{hitSource},
	recognises:      func(r *record) bool { return r.own(hitSource).IsObject() && r.get("_source").Exists() },
	unwrap:          func(r *record) contents { return contents{record: r.get("_source").Raw} },
	contentKey:      hitSource,
	contentName:     "the hit's _source",
	yieldsToMapping: true,
}

func isBulkAction(r *record) bool {
	hasAction := r.own(bulkIndex).IsObject() || r.own(bulkCreate).IsObject()
	return hasAction && len(r.object.Map()) == 1
}
