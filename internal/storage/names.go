package storage

import (
	"regexp"
	"strings"

	"recs/internal/events/event"
)

// 40 characters leave room in a transform's id, which may have 64, for the self-test's suffix.
var prefixPattern = regexp.MustCompile(`^[a-z0-9][a-z0-9_.-]{0,39}$`)

// ValidPrefix is false for a prefix that makes illegal names, or names within another prefix's patterns.
func ValidPrefix(prefix string) bool {
	return prefixPattern.MatchString(prefix) && !strings.Contains(prefix+"-", "-events-")
}

// Names are those of one shop's indices, pipelines and transforms.
type Names struct {
	Prefix string
}

// Named is the full name that ends in a suffix.
func (n Names) Named(suffix string) string { return n.Prefix + "-" + suffix }

// OrderItems has a document for each order line.
func (n Names) OrderItems() string { return n.Named("order-items") }

// Orders has a document for each order.
func (n Names) Orders() string { return n.Named("orders") }

// ListsOf has the published lists of one kind.
func (n Names) ListsOf(kind ListKind) string {
	if kind == BoughtTogether {
		return n.Named("product-recommendations")
	}
	return n.Named(strings.ReplaceAll(string(kind), "_", "-"))
}

// Staging has the second pivot's output.
func (n Names) Staging() string { return n.Named("staging") }

// Products is the imported catalogue, and the name of the pipeline that adds lists.
func (n Names) Products() string { return n.Named("products") }

// Labels has the names of categories and shops.
func (n Names) Labels() string { return n.Named("names") }

// Events matches every index of events.
func (n Names) Events() string { return n.EventsOf("*") }

// EventsOf is the index of one partition of events.
func (n Names) EventsOf(partition string) string { return n.Prefix + "-events-" + partition }

// UndatedEvents is the one index of events that always exists.
func (n Names) UndatedEvents() string { return n.EventsOf(event.Undated) }

// Searches has a document for each search.
func (n Names) Searches() string { return n.Named("searches") }

// Visits has a document for each visit.
func (n Names) Visits() string { return n.Named("visits") }

// Visitors has a document for each visitor who met a list's place or bought.
func (n Names) Visitors() string { return n.Named("visitors") }

// CustomerDays has the hashed customers of each closed day.
func (n Names) CustomerDays() string { return n.Named("customer-days") }

// Rollups has the counts and the leading values of each busy day and month that is closed.
func (n Names) Rollups() string { return n.Named("rollups") }

// ListCredits has a document for each cart and purchase of a product that is credited to a list.
func (n Names) ListCredits() string { return n.Named("credits") }

// State has the small documents that processes share: settings, progress, tombstones and leases.
func (n Names) State() string { return n.Named("state") }

// BasketsTransform is the continuous pivot from order lines to orders.
func (n Names) BasketsTransform() string { return n.Named("baskets") }

// ListsTransform is the batch pivot from orders to lists.
func (n Names) ListsTransform() string { return n.Named("lists") }
