package storage

import (
	"context"
	"fmt"

	"recs/internal/cluster"
)

// stateIndex is where a shop's state documents are.
type stateIndex struct {
	client *cluster.Client
	name   string
}

func (x stateIndex) delete(ctx context.Context, ids ...string) error {
	return x.client.Write(ctx, cluster.BulkOptions{Index: x.name}, func(bulk *cluster.Bulk) error {
		return addDeletions(bulk, ids)
	})
}

// Document is a state document of type T. It is read as it is now, with no wait for a refresh.
type Document[T any] struct {
	client *cluster.Client
	ref    cluster.Ref
}

func newDocument[T any](state stateIndex, id string) Document[T] {
	return Document[T]{client: state.client, ref: cluster.Ref{Index: state.name, ID: id}}
}

// Load returns the document, or T's zero value if there is none.
func (d Document[T]) Load(ctx context.Context) (T, error) {
	value, _, err := d.LoadVersion(ctx)
	return value, err
}

// LoadVersion is Load, with the version that Swap needs.
func (d Document[T]) LoadVersion(ctx context.Context) (T, cluster.Version, error) {
	var value T
	hits, err := d.client.Get(ctx, d.ref)
	if err != nil || hits[0] == nil {
		return value, cluster.Version{}, err
	}
	err = hits[0].Decode(&value)
	return value, hits[0].Version(), err
}

func (d Document[T]) withoutSource() cluster.Ref {
	ref := d.ref
	ref.Source = []string{"none"}
	return ref
}

// Version tells cheaply whether the document changed.
func (d Document[T]) Version(ctx context.Context) (cluster.Version, error) {
	hits, err := d.client.Get(ctx, d.withoutSource())
	if err != nil {
		return cluster.Version{}, err
	}
	return hits[0].Version(), nil
}

// LoadField is LoadVersion for one field, which leaves the others zero.
func (d Document[T]) LoadField(ctx context.Context, field string) (T, cluster.Version, error) {
	d.ref.Source = []string{field}
	return d.LoadVersion(ctx)
}

// Save replaces the document.
func (d Document[T]) Save(ctx context.Context, value T) error {
	return d.client.Put(ctx, d.ref, value)
}

// Delete removes the document, if there is one.
func (d Document[T]) Delete(ctx context.Context) error {
	return stateIndex{client: d.client, name: d.ref.Index}.delete(ctx, d.ref.ID)
}

// Swap replaces the document only if it still has the given version; otherwise cluster.IsConflict holds.
func (d Document[T]) Swap(ctx context.Context, old cluster.Version, value T) (cluster.Version, error) {
	return d.client.Swap(ctx, d.ref, old, value)
}

// Update changes the document without losing another writer's change, and returns it as saved.
// After a lost reply, change meets its own result, so it must do no harm when applied twice.
func (d Document[T]) Update(ctx context.Context, change func(*T)) (T, error) {
	for {
		value, version, err := d.LoadVersion(ctx)
		if err != nil {
			return value, err
		}
		change(&value)
		_, err = d.Swap(ctx, version, value)
		if err == nil {
			return value, nil
		}
		if !cluster.IsConflict(err) {
			return value, fmt.Errorf("save %s: %w", d.ref.ID, err)
		}
	}
}
