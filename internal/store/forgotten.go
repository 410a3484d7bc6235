package store

import (
	"context"
	"crypto/sha256"
	"encoding/base64"
	"slices"
)

// Tombstones are the hashes of the customers who asked to be forgotten.
type Tombstones struct {
	// Hashes are sorted.
	Hashes []string `json:"hashes"`
}

// Forgotten is the shop's tombstones.
const Forgotten Doc[Tombstones] = "forgotten"

func tombstone(customer string) string {
	sum := sha256.Sum256([]byte("recs forgets " + customer))
	return base64.RawURLEncoding.EncodeToString(sum[:15])
}

// Has reports whether the customer was forgotten.
func (t Tombstones) Has(customer string) bool {
	if len(t.Hashes) == 0 || customer == "" {
		return false
	}
	_, found := slices.BinarySearch(t.Hashes, tombstone(customer))
	return found
}

// Bury stores a customer's tombstone.
func (s Store) Bury(ctx context.Context, customer string) error {
	hash := tombstone(customer)
	return Forgotten.Update(ctx, s, func(t *Tombstones) {
		if place, found := slices.BinarySearch(t.Hashes, hash); !found {
			t.Hashes = slices.Insert(t.Hashes, place, hash)
		}
	})
}
