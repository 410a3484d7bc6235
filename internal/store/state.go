package store

import (
	"context"
	"fmt"

	"recs/internal/cluster"
)

// Doc is the id of a state document of type T.
type Doc[T any] string

// Ref locates the document.
func (d Doc[T]) Ref(s Store) cluster.Ref { return cluster.Ref{Index: s.State(), ID: string(d)} }

// Load returns the document, or T's zero value if there is none.
func (d Doc[T]) Load(ctx context.Context, s Store) (T, error) {
	value, _, err := d.LoadVersion(ctx, s)
	return value, err
}

// LoadVersion is Load, with the version that Swap needs.
func (d Doc[T]) LoadVersion(ctx context.Context, s Store) (value T, version cluster.Version, err error) {
	hits, err := s.Get(ctx, d.Ref(s))
	if err != nil || hits[0] == nil {
		return value, version, err
	}
	err = hits[0].Decode(&value)
	return value, hits[0].Version(), err
}

// Version tells cheaply whether the document changed.
func (d Doc[T]) Version(ctx context.Context, s Store) (cluster.Version, error) {
	ref := d.Ref(s)
	ref.Source = []string{"none"}
	hits, err := s.Get(ctx, ref)
	if err != nil {
		return cluster.Version{}, err
	}
	return hits[0].Version(), nil
}

// Save replaces the document.
func (d Doc[T]) Save(ctx context.Context, s Store, value T) error { return s.Put(ctx, d.Ref(s), value) }

// Update changes the document without losing another writer's change.
// After a lost reply, change meets its own result, so it must be idempotent.
func (d Doc[T]) Update(ctx context.Context, s Store, change func(*T)) error {
	for {
		value, version, err := d.LoadVersion(ctx, s)
		if err != nil {
			return err
		}
		change(&value)
		if _, err = s.Swap(ctx, d.Ref(s), version, value); err == nil {
			return nil
		} else if !cluster.IsConflict(err) {
			return fmt.Errorf("save %s: %w", string(d), err)
		}
	}
}
