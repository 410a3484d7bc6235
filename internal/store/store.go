// Package store is one shop's share of a cluster, for the features that read and write it without a repository.
package store

import (
	"time"

	"recs/internal/cluster"
	"recs/internal/storage"
)

const impatience = 500 * time.Millisecond

// Store is one shop's share of a cluster.
type Store struct {
	*cluster.Client
	storage.Names
}

// New is the store of a prefix.
func New(client *cluster.Client, prefix string) Store {
	return Store{Client: client, Names: storage.Names{Prefix: prefix}}
}

// Shop is the store's repositories.
func (s Store) Shop() *storage.Shop {
	return storage.NewShop(s.Client, s.Prefix)
}

// Impatient is the same store, for callers that would rather fail than wait out an outage.
func (s Store) Impatient() Store {
	s.Client = s.WithPatience(impatience)
	return s
}
