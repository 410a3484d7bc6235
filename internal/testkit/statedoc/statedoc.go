// Package statedoc has a state document in memory, for tests of what reads and changes one.
package statedoc

import (
	"context"
	"net/http"
	"sync"

	"github.com/go-json-experiment/json"

	"recs/internal/cluster"
)

// Document has the methods of a storage.Document. The zero value is absent. It is safe for concurrent use.
type Document[T any] struct {
	mutex sync.Mutex
	// encoded is kept as JSON, so that no reader shares a map or a slice with a writer.
	encoded []byte
	version cluster.Version
}

// Load returns the document, or T's zero value if there is none.
func (d *Document[T]) Load(ctx context.Context) (T, error) {
	value, _, err := d.LoadVersion(ctx)
	return value, err
}

// LoadField gives the other fields too.
func (d *Document[T]) LoadField(ctx context.Context, _ string) (T, cluster.Version, error) {
	return d.LoadVersion(ctx)
}

// LoadVersion is Load, with the version that Swap needs.
func (d *Document[T]) LoadVersion(context.Context) (T, cluster.Version, error) {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	var value T
	if d.encoded == nil {
		return value, cluster.Version{}, nil
	}
	err := json.Unmarshal(d.encoded, &value)
	return value, d.version, err
}

// Swap replaces the document only if it still has the given version.
func (d *Document[T]) Swap(_ context.Context, old cluster.Version, value T) (cluster.Version, error) {
	encoded, err := json.Marshal(value)
	if err != nil {
		return cluster.Version{}, err
	}
	d.mutex.Lock()
	defer d.mutex.Unlock()
	if old != d.version {
		return cluster.Version{}, &cluster.Error{Status: http.StatusConflict}
	}
	d.encoded = encoded
	d.version = cluster.Version{SeqNo: old.SeqNo + 1, PrimaryTerm: 1}
	return d.version, nil
}

// Update changes the document without losing another writer's change.
func (d *Document[T]) Update(ctx context.Context, change func(*T)) (T, error) {
	for {
		value, version, err := d.LoadVersion(ctx)
		if err != nil {
			return value, err
		}
		change(&value)
		_, err = d.Swap(ctx, version, value)
		if !cluster.IsConflict(err) {
			return value, err
		}
	}
}

// Delete removes the document as a teardown does: its versions begin again.
func (d *Document[T]) Delete(context.Context) error {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	d.encoded = nil
	d.version = cluster.Version{}
	return nil
}
