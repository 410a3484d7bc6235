// Package store names what recs keeps in a cluster for one shop, and holds its
// small shared state: settings, progress and leases.
package store

import (
	"errors"
	"fmt"
	"regexp"
	"strings"

	"recs/internal/cluster"
)

// Format is the version of stored data that this build reads and writes.
const Format = 1

// ErrNotInstalled means that the prefix has no indices in this cluster.
var ErrNotInstalled = errors.New("recs is not installed")

// Store is one shop's share of a cluster.
type Store struct {
	*cluster.Client
	Prefix string
}

// 40 characters leave room in a transform's id, which may have 64, for the self-test's suffix.
var validPrefix = regexp.MustCompile(`^[a-z0-9][a-z0-9_.-]{0,39}$`)

// CheckPrefix refuses a prefix that makes illegal names, or names within another prefix's patterns.
func CheckPrefix(prefix string) error {
	if !validPrefix.MatchString(prefix) || strings.Contains(prefix+"-", "-events-") {
		return fmt.Errorf(`--prefix %q must be up to 40 lower-case letters, digits, "-", "_" or ".", and not contain "-events"`, prefix)
	}
	return nil
}

// NotInstalled is ErrNotInstalled with the way out.
func (s Store) NotInstalled() error {
	return fmt.Errorf("%w under the prefix %q at %s; run `recs import FILE` or `recs setup`, or check --url and --prefix", ErrNotInstalled, s.Prefix, s.Name())
}

// Named is the full name of one of the shop's indices, pipelines or transforms.
func (s Store) Named(suffix string) string { return s.Prefix + "-" + suffix }

// OrderItems has a document for each order line.
func (s Store) OrderItems() string { return s.Named("order-items") }

// Orders has a document for each order.
func (s Store) Orders() string { return s.Named("orders") }

// Lists has the published "bought together" lists.
func (s Store) Lists() string { return s.Named("product-recommendations") }

// ViewedLists has the published "viewed together" lists.
func (s Store) ViewedLists() string { return s.Named("viewed-together") }

// Staging has the second pivot's output.
func (s Store) Staging() string { return s.Named("staging") }

// Products is the imported catalogue, and the name of the pipeline that adds lists.
func (s Store) Products() string { return s.Named("products") }

// Names has the names of categories and shops.
func (s Store) Names() string { return s.Named("names") }

// Events matches every index of events.
func (s Store) Events() string { return s.Named("events-*") }

// UndatedEvents is the one index of events that always exists.
func (s Store) UndatedEvents() string { return s.Named("events-undated") }

// Searches has a document for each search.
func (s Store) Searches() string { return s.Named("searches") }

// Visits has a document for each visit.
func (s Store) Visits() string { return s.Named("visits") }

// State has the documents of this package.
func (s Store) State() string { return s.Named("state") }

// BasketsTransform is the continuous pivot from order lines to orders.
func (s Store) BasketsTransform() string { return s.Named("baskets") }

// ListsTransform is the batch pivot from orders to lists.
func (s Store) ListsTransform() string { return s.Named("lists") }

// Impatient is the same store, for callers that would rather fail than wait out an outage.
func (s Store) Impatient() Store {
	s.Client = s.WithPatience(impatience)
	return s
}
