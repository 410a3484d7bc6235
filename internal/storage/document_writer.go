package storage

import (
	"context"

	"recs/internal/cluster"
)

// DocumentWriter writes encoded documents to one index in bulk. It is done with Flush and Close, as a cluster.Bulk is.
type DocumentWriter interface {
	// Put stores a document in place of any with its id. The source is copied, and the tag comes back in the outcome.
	Put(id string, source []byte, tag int64) error
	// Flush waits for the outcome of every document so far. Those between two flushes may land in any order.
	Flush() error
	Close()
}

func (x index) newDocumentWriter(ctx context.Context, options cluster.BulkOptions, outcomes Outcomes) DocumentWriter {
	options.Index = x.name
	options.OnSuccess = outcomes.OnSuccess
	options.OnRefusal = outcomes.OnRefusal
	return documentWriter{bulk: x.client.NewBulk(ctx, options)}
}

type documentWriter struct {
	bulk *cluster.Bulk
}

func (w documentWriter) Put(id string, source []byte, tag int64) error {
	return w.bulk.Add(cluster.Item{ID: id, Source: source, Tag: tag})
}

func (w documentWriter) Flush() error {
	return w.bulk.Flush()
}

func (w documentWriter) Close() {
	w.bulk.Close()
}

// deleteAbsent deletes the matches that an import did not write.
func (x index) deleteAbsent(ctx context.Context, importID string, query cluster.Query) (deleted int64, err error) {
	return x.Delete(ctx, cluster.All(query, cluster.Not(OfImport(importID))))
}
