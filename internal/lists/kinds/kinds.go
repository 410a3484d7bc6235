// Package kinds has the kinds of list that a sync derives beside "bought together".
//
// A kind that is named in Derived gets an index, is ranked and published by each sync that finds its
// source changed, is cached by the server, and fills short lists under its name.
package kinds

import (
	"context"
	"time"

	"recs/internal/lists/assortment"
	"recs/internal/lists/rank"
	"recs/internal/storage"
)

// Derived are in the order in which they fill a list.
var Derived = []Kind{
	viewedTogether,
}

// Kind is a kind of list that products may have.
type Kind struct {
	// Name is the source of its entries.
	Name storage.ListKind
	// Reason explains one of its entries to a merchandiser.
	Reason string
	// Source changes whenever the documents that the lists are made from do.
	Source func(context.Context, *storage.Shop) (storage.Fingerprint, error)
	// Rank gives every product's list.
	Rank func(context.Context, Input) (rank.Table, error)
}

// Input is what a kind is ranked from.
type Input struct {
	Shop  *storage.Shop
	Offer *assortment.Offer
	Now   time.Time
}

// Names are those of all stored lists.
func Names() []storage.ListKind {
	names := []storage.ListKind{storage.BoughtTogether}
	for _, kind := range Derived {
		names = append(names, kind.Name)
	}
	return names
}
