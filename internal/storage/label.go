package storage

import (
	"context"

	"recs/internal/base/rawjson"
	"recs/internal/cluster"
)

// The fields of a label's document, besides ImportField.
const (
	labelKind   = "kind"
	labelID     = "id"
	labelName   = "name"
	labelFamily = "family"
)

// LabelKind is what a label names. It is the field of events in which the label's id is a value.
type LabelKind string

// The kinds of label.
const (
	CategoryLabel LabelKind = EventCategory
	ShopLabel     LabelKind = EventShop
)

// Label is what a category or a shop is called.
type Label struct {
	Kind LabelKind `json:"kind"`
	ID   string    `json:"id"`
	Name string    `json:"name"`
	// Family is the group that a category is in: another category's id, or a name.
	Family   string `json:"family"`
	ImportID string `json:"import_id"`
}

// DocumentID is the label's _id. It keeps a category apart from a shop with the same id.
func (l *Label) DocumentID() string {
	return string(l.Kind) + ":" + l.ID
}

// AppendLabel appends a label's document.
func AppendLabel(dst []byte, label *Label) []byte {
	source := rawjson.NewObject(dst)
	source.String(labelKind, string(label.Kind))
	source.OptionalString(labelID, label.ID)
	source.OptionalString(labelName, label.Name)
	source.OptionalString(labelFamily, label.Family)
	source.String(ImportField, label.ImportID)
	return source.Close()
}

func decodeLabel(hit *cluster.Hit) (Label, error) {
	var label Label
	err := hit.Decode(&label)
	return label, err
}

// Labels is the repository of labels.
type Labels struct {
	index
}

// Labels has the names of the shop's categories and shops.
func (s *Shop) Labels() Labels {
	return Labels{index: index{client: s.client, name: s.Names.Labels()}}
}

// NewWriter starts a writer of what AppendLabel gives.
func (r Labels) NewWriter(ctx context.Context, outcomes Outcomes) DocumentWriter {
	return r.newDocumentWriter(ctx, cluster.BulkOptions{}, outcomes)
}

// Get returns labels by id, as they are now. An id that has none is left out.
func (r Labels) Get(ctx context.Context, kind LabelKind, ids []string) (map[string]Label, error) {
	documentIDs := make([]string, len(ids))
	for i, id := range ids {
		wanted := Label{Kind: kind, ID: id}
		documentIDs[i] = wanted.DocumentID()
	}
	hits, err := r.client.Get(ctx, cluster.Refs(r.name, documentIDs)...)
	if err != nil {
		return nil, err
	}
	labels := make(map[string]Label, len(hits))
	for _, hit := range hits {
		if hit == nil {
			continue
		}
		label, err := decodeLabel(hit)
		if err != nil {
			return nil, err
		}
		labels[label.ID] = label
	}
	return labels, nil
}

// All returns every label of a kind by id, as of the last refresh.
func (r Labels) All(ctx context.Context, kind LabelKind) (map[string]Label, error) {
	labels := make(map[string]Label)
	err := r.client.Scan(ctx, r.name, cluster.Search{Query: labelsOfKind(kind)}, func(hit *cluster.Hit) error {
		label, err := decodeLabel(hit)
		if err != nil {
			return err
		}
		labels[label.ID] = label
		return nil
	})
	if err != nil {
		return nil, err
	}
	return labels, nil
}

// DeleteAbsent deletes the labels of a kind that an import did not write.
func (r Labels) DeleteAbsent(ctx context.Context, importID string, kind LabelKind) (deleted int64, err error) {
	return r.deleteAbsent(ctx, importID, labelsOfKind(kind))
}

func labelsOfKind(kind LabelKind) cluster.Query {
	return cluster.Term(labelKind, string(kind))
}
