package privacy

import (
	"context"
	"slices"
	"time"

	"recs/internal/base/advice"
	"recs/internal/lists/settings"
	"recs/internal/privacy/erase"
	"recs/internal/privacy/guard"
	"recs/internal/privacy/pseudonym"
	"recs/internal/storage"
)

// Request names a customer, and where to look for them besides the cluster and its collectors' folders.
type Request struct {
	// Customer is an id, an e-mail address, or the pseudonym of one.
	Customer string
	// DataDir is a collector's folder as this machine sees it, or empty.
	DataDir string
	// Archives are further copies of archives, as folders or URLs.
	Archives []string
	// Getenv gives the credentials for archives in HDFS or S3.
	Getenv func(string) string
	// CustomerPath is where the shop's own records name their customer.
	CustomerPath string
	// Change is the settings that the next sync would be given.
	Change settings.Change
	// Wait is how long to wait for each other process.
	Wait time.Duration
	// Spelling words the options that Erasure.Unreached names. Without it they are as in recs.yaml.
	Spelling advice.Spelling
}

func (r Request) spelling() advice.Spelling {
	if r.Spelling == nil {
		return advice.Option.String
	}
	return r.Spelling
}

// Erasure is what forgetting a customer did, or would do.
type Erasure struct {
	Events        int64 `json:"events"`
	OrderLines    int64 `json:"order_lines"`
	ArchiveEvents int64 `json:"archive_events"`
	// Unreached names each place that may still hold the customer's events, and why.
	Unreached []string `json:"unreached"`
}

// Forget erases a customer. They are gone only if it returns nil and nothing is unreached.
func Forget(ctx context.Context, shop *storage.Shop, request Request) (Erasure, error) {
	excluded, err := isExcluded(ctx, shop, request)
	if err != nil {
		return Erasure{}, err
	}
	// Read first, since collectors may have scrubbed their folders by the time they are looked at.
	before, err := shop.Collectors.Load(ctx)
	if err != nil {
		return Erasure{}, err
	}
	tombstones, err := guard.Publish(ctx, shop, request.Wait, func(tombstones *storage.Tombstones) {
		tombstones.Forget(request.Customer, excluded)
	})
	if err != nil {
		return Erasure{}, err
	}

	erased, err := erase.Customer(ctx, shop, request.Customer, request.Wait)
	if err != nil {
		return Erasure{}, err
	}
	// Only now, since a sync that began before the tombstone may have saved the id again.
	if err := shop.Settings.Disguise(ctx); err != nil {
		return Erasure{}, err
	}

	// A write to the tombstones, even one that changes nothing, has servers drop the reports that they keep.
	if _, err := shop.Tombstones.Update(ctx, func(*storage.Tombstones) {}); err != nil {
		return Erasure{}, err
	}

	folders := folderScrub{collectors: shop.Collectors, request: request, tombstones: &tombstones, before: before}
	scrubbed, err := folders.run(ctx)
	return Erasure{
		Events:        erased.Events,
		OrderLines:    erased.OrderLines,
		ArchiveEvents: scrubbed.Erased,
		Unreached:     slices.Concat(erased.Unreached, scrubbed.WordUnreached(request.spelling())),
	}, err
}

// isExcluded reports whether the kept settings, or those given, leave the customer's orders out of the lists.
func isExcluded(ctx context.Context, shop *storage.Shop, request Request) (bool, error) {
	tombstones, err := shop.Tombstones.Load(ctx)
	if err != nil {
		return false, err
	}
	kept, err := shop.Settings.Load(ctx)
	if err != nil {
		return false, err
	}
	return request.isExcludedUnder(kept, tombstones.Key), nil
}

func (r Request) isExcludedUnder(kept settings.Settings, key pseudonym.Key) bool {
	given := kept
	if r.Change != nil {
		r.Change(&given)
	}
	excluded := slices.Concat(kept.ExcludeCustomers, given.ExcludeCustomers)
	return slices.ContainsFunc(excluded, sameCustomer(key, r.Customer))
}

// sameCustomer recognises a customer in any disguise.
func sameCustomer(key pseudonym.Key, customer string) func(other string) bool {
	wanted := key.Pseudonym(customer)
	return func(other string) bool { return key.Pseudonym(other) == wanted }
}
