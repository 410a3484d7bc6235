package storage

import (
	"context"
	"crypto/sha256"
	"encoding/base64"
	"slices"
	"time"

	"recs/internal/lists/basket"
	"recs/internal/privacy/pseudonym"
)

// Tombstones say what was erased and must not come back: customers who were forgotten, and spans of events
// that were deleted. They also hold the key of customers' pseudonyms, since whoever needs one needs the other.
type Tombstones struct {
	// Revision rises with each erasure. Writers confirm that they have seen it.
	Revision int64 `json:"revision"`
	// ForgetRevision is the revision at which a customer was last forgotten.
	ForgetRevision int64 `json:"forget_revision"`
	// Hashes are those of the forgotten customers, sorted.
	Hashes []string `json:"hashes"`
	// Excluded are the hashes of those whose orders were excluded from the lists, sorted.
	Excluded  []string      `json:"excluded,omitempty"`
	Deletions []Deletion    `json:"deletions,omitempty"`
	Key       pseudonym.Key `json:"key,omitempty"`
}

// TombstonesKeyField is the field of Tombstones.Key.
const TombstonesKeyField = "key"

// Deletion says that the events of [Since, Until) were deleted. A zero end is open.
type Deletion struct {
	Since time.Time `json:"since,omitzero"`
	Until time.Time `json:"until,omitzero"`
	// At is when. Events that are received later are new.
	At time.Time `json:"at"`
}

func tombstoneOf(customer string) string {
	sum := sha256.Sum256([]byte("recs forgets " + customer))
	return base64.RawURLEncoding.EncodeToString(sum[:15])
}

func holds(sorted []string, hash string) bool {
	_, found := slices.BinarySearch(sorted, hash)
	return found
}

func with(sorted []string, hash string) []string {
	place, found := slices.BinarySearch(sorted, hash)
	if found {
		return sorted
	}
	return slices.Insert(sorted, place, hash)
}

// names reports whether a sorted list has a customer, who may be given in any disguise.
func (t *Tombstones) names(hashes []string, customer string) bool {
	if len(hashes) == 0 || customer == "" {
		return false
	}
	// Format 1 hashed an address as it was typed.
	if holds(hashes, tombstoneOf(customer)) {
		return true
	}
	return pseudonym.NeedsKey(customer) && holds(hashes, tombstoneOf(t.Key.Pseudonym(customer)))
}

// IsForgotten takes a customer's id, digest or pseudonym.
func (t *Tombstones) IsForgotten(customer string) bool {
	return t.names(t.Hashes, customer)
}

// Forget adds a customer's tombstone. excluded keeps their orders out of the lists from now on.
func (t *Tombstones) Forget(customer string, excluded bool) {
	hash := tombstoneOf(t.Key.Pseudonym(customer))
	t.Hashes = with(t.Hashes, hash)
	if excluded {
		t.Excluded = with(t.Excluded, hash)
	}
	t.Revision++
	t.ForgetRevision = t.Revision
}

// ExcludeForgotten keeps out of the lists the orders of those customers whom format 1 forgot.
func (t *Tombstones) ExcludeForgotten(customers []string) {
	for _, customer := range customers {
		if hash := tombstoneOf(customer); holds(t.Hashes, hash) {
			t.Excluded = with(t.Excluded, hash)
		}
	}
}

// OrderCustomer is what an order line stores for a customer: their pseudonym, unless they were forgotten.
func (t *Tombstones) OrderCustomer(customer string) string {
	switch {
	case t.names(t.Excluded, customer):
		return basket.ExcludedCustomer
	case t.IsForgotten(customer):
		return ""
	}
	return t.Key.Pseudonym(customer)
}

// Remembered gives the pseudonyms of those customers who were not forgotten.
func (t *Tombstones) Remembered(customers []string) []string {
	var remembered []string
	for _, customer := range customers {
		if !t.IsForgotten(customer) {
			remembered = append(remembered, t.Key.Pseudonym(customer))
		}
	}
	return remembered
}

// Delete adds a deletion, in place of the earlier ones that it covers.
func (t *Tombstones) Delete(deletion Deletion) {
	t.Deletions = append(slices.DeleteFunc(t.Deletions, deletion.covers), deletion)
	t.Revision++
}

// IsDeleted takes an event's time and that of its receipt, in epoch milliseconds.
func (t *Tombstones) IsDeleted(eventTime, receivedAt int64) bool {
	for _, d := range t.Deletions {
		inSpan := eventTime >= d.Since.UnixMilli() && (d.Until.IsZero() || eventTime < d.Until.UnixMilli())
		if inSpan && receivedAt <= d.At.UnixMilli() {
			return true
		}
	}
	return false
}

func (d Deletion) covers(other Deletion) bool {
	endsLater := d.Until.IsZero() || !other.Until.IsZero() && !other.Until.After(d.Until)
	return endsLater && !other.Since.Before(d.Since) && !other.At.After(d.At)
}

// Pseudonym is the id under which documents name a customer. Only an e-mail address costs a request.
func (s *Shop) Pseudonym(ctx context.Context, customer string) (string, error) {
	if !pseudonym.NeedsKey(customer) {
		return customer, nil
	}
	tombstones, err := s.Tombstones.Load(ctx)
	return tombstones.Key.Pseudonym(customer), err
}
