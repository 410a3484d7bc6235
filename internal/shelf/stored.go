package shelf

import (
	"bytes"
	"context"
	"encoding/gob"
	"fmt"

	"github.com/klauspost/compress/s2"
	"github.com/zeebo/xxh3"

	"recs/internal/store"
)

// Packed is a shelf as it is stored: one document, which reads in milliseconds.
type Packed struct {
	// Items is a gob of []Item, compressed with S2.
	Items []byte `json:"items"`
}

// Stored is the last sync's shelf.
const Stored store.Doc[Packed] = "shelf"

// Pack encodes the shelf.
func (s Shelf) Pack() (Packed, error) {
	var encoded bytes.Buffer
	if err := gob.NewEncoder(&encoded).Encode(s.Sorted()); err != nil {
		return Packed{}, fmt.Errorf("encode the shelf: %w", err)
	}
	return Packed{s2.Encode(nil, encoded.Bytes())}, nil
}

// Digest tells packed shelves apart.
func (p Packed) Digest() uint64 { return xxh3.Hash(p.Items) }

// Load reads the last sync's shelf, which is empty before the first, and its digest.
func Load(ctx context.Context, s store.Store) (Shelf, uint64, error) {
	packed, err := Stored.Load(ctx, s)
	if err != nil || len(packed.Items) == 0 {
		return Shelf{}, 0, err
	}
	var items []Item
	encoded, err := s2.Decode(nil, packed.Items)
	if err == nil {
		err = gob.NewDecoder(bytes.NewReader(encoded)).Decode(&items)
	}
	if err != nil {
		return nil, 0, fmt.Errorf("the stored shelf is damaged (%w); run `recs sync --full`", err)
	}
	shelf := make(Shelf, len(items))
	for i := range items {
		shelf[items[i].ID] = &items[i]
	}
	return shelf, packed.Digest(), nil
}
