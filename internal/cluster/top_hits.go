package cluster

// MaxTopHits is the most documents that a cluster gives for one bucket.
const MaxTopHits = 100

type topHits struct {
	Size      int   `json:"size"`
	Sort      []any `json:"sort"`
	Source    bool  `json:"_source"`
	DocValues []any `json:"docvalue_fields"`
}

// TopHits gives some doc values of a bucket's first documents.
func TopHits(size int, sort, docValues []any) Agg {
	return Agg{TopHits: &topHits{Size: size, Sort: sort, DocValues: docValues}}
}

// InMillis is the doc value of a date, in epoch milliseconds.
func InMillis(field string) any {
	type formatted struct {
		Field  string `json:"field"`
		Format string `json:"format"`
	}
	return formatted{Field: field, Format: epochMillis}
}

// Hits are those of a TopHits.
func (a Answer) Hits() []Hit {
	return Result{reply: a.raw.Raw}.Hits()
}
