// Package kinds has the kinds of list that a sync derives from events, beside "bought together".
//
// A kind that is named in Derived gets an index, is ranked and published by each sync that finds the
// events changed enough, is cached by the server, and fills short lists under its name.
package kinds

import (
	"context"
	"time"

	"recs/internal/cluster"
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
	// Rank gives every product's list.
	Rank func(context.Context, Input) (Ranked, error)
}

// Ranked is every product's list of one kind.
type Ranked struct {
	Lists rank.Table
	// EventsRead tells how many more events are worth ranking again for.
	EventsRead int64
}

// Input is what a kind is ranked from.
type Input struct {
	Shop *storage.Shop
	// Events matches those that may be read.
	Events cluster.Query
	Offer  *assortment.Offer
	Now    time.Time
}

// Names are those of all stored lists.
func Names() []storage.ListKind {
	names := []storage.ListKind{storage.BoughtTogether}
	for _, kind := range Derived {
		names = append(names, kind.Name)
	}
	return names
}
