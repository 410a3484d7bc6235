package storage

import (
	"context"

	"recs/internal/cluster"
)

// StoredLabel is what a category or a shop is called.
type StoredLabel struct {
	ID   string `json:"id"`
	Name string `json:"name"`
	// Family is the id or the name of the category that a category belongs to.
	Family string `json:"family"`
}

// LabelReader reads labels. A kind of label is the field of events that it names: EventCategory or EventShop.
type LabelReader struct {
	client *cluster.Client
	name   string
}

// LabelReader is the one for the shop's labels.
func (s *Shop) LabelReader() LabelReader {
	return LabelReader{client: s.client, name: s.Names.Labels()}
}

// Get returns the labels of some ids as they are now, by id. An id that has none is left out.
func (r LabelReader) Get(ctx context.Context, kind string, ids []string) (map[string]StoredLabel, error) {
	refs := make([]cluster.Ref, len(ids))
	for i, id := range ids {
		refs[i] = cluster.Ref{Index: r.name, ID: kind + ":" + id}
	}
	hits, err := r.client.Get(ctx, refs...)
	if err != nil {
		return nil, err
	}
	labels := make(map[string]StoredLabel)
	for _, hit := range hits {
		if hit == nil {
			continue
		}
		if err := addStoredLabel(labels, hit); err != nil {
			return nil, err
		}
	}
	return labels, nil
}

// All returns every label of a kind by id, as of the last refresh.
func (r LabelReader) All(ctx context.Context, kind string) (map[string]StoredLabel, error) {
	const kindField = "kind"
	labels := make(map[string]StoredLabel)
	ofKind := cluster.Search{Query: cluster.Term(kindField, kind)}
	err := r.client.Scan(ctx, r.name, ofKind, func(hit *cluster.Hit) error {
		return addStoredLabel(labels, hit)
	})
	return labels, err
}

func addStoredLabel(labels map[string]StoredLabel, hit *cluster.Hit) error {
	var label StoredLabel
	if err := hit.Decode(&label); err != nil {
		return err
	}
	labels[label.ID] = label
	return nil
}
