package normalize

import (
	"fmt"
	"maps"
	"regexp"
	"slices"

	"recs/internal/events/event"
)

// Config is the "events" section of the configuration.
type Config struct {
	// Fields gives the path, in a shop's own log, of each of recs's fields.
	Fields map[string]string `json:"fields"`
	// Types gives the type of each of the shop's own actions.
	Types map[string]string `json:"types"`
	URL   URLConfig         `json:"url"`
	// Keep are the paths of further fields to index, under "extra".
	Keep []string `json:"keep"`
	// Index are the types to index; empty is all.
	Index []string `json:"index"`
	// IgnoreCustomers and IgnoreAgents are archived only. An agent matches if it holds the text, in any case.
	IgnoreCustomers []string `json:"ignore_customers"`
	IgnoreAgents    []string `json:"ignore_agents"`
	// CountCrawlers indexes the events of known crawlers too.
	CountCrawlers bool `json:"count_crawlers"`
}

// URLConfig names the query parameters to read from an event's URL.
type URLConfig struct {
	Query   []string `json:"query"`
	Page    []string `json:"page"`
	Sort    []string `json:"sort"`
	Filters []string `json:"filters"`
}

const (
	maxKept = 50
	// customerField is the key of Fields that gives the customer's path.
	customerField = "customer_id"
)

var keptPath = regexp.MustCompile(`^[\w@-]+(\.[\w@-]+)*$`)

// Check names the entry that is wrong.
func (c Config) Check() error {
	for name := range c.Fields {
		if _, known := fieldNames[name]; !known {
			return fmt.Errorf("events.fields: %q is not one of %v", name, slices.Sorted(maps.Keys(fieldNames)))
		}
	}
	for _, kind := range slices.Concat(c.Index, slices.Collect(maps.Values(c.Types))) {
		if !slices.Contains(event.Types, kind) {
			return fmt.Errorf("events: the type %q is not one of %v", kind, event.Types)
		}
	}
	return c.checkKept()
}

func (c Config) checkKept() error {
	pathOf := make(map[string]string)
	for _, path := range c.Keep {
		if !keptPath.MatchString(path) {
			return fmt.Errorf("events.keep takes paths such as device.type, but has %q", path)
		}
		name := keptName(path)
		if other, taken := pathOf[name]; taken && other != path {
			return fmt.Errorf("events.keep: %q and %q would both be stored as extra.%s; keep one", other, path, name)
		}
		pathOf[name] = path
	}
	if len(pathOf) > maxKept {
		return fmt.Errorf("events.keep takes up to %d paths, but has %d", maxKept, len(pathOf))
	}
	return nil
}

// CustomerPath is where the shop's own records name their customer, or empty for the usual keys.
func (c Config) CustomerPath() string {
	return c.Fields[customerField]
}

// WithCustomerPath is the least configuration that finds each record's customer.
func WithCustomerPath(path string) Config {
	if path == "" {
		return Config{}
	}
	return Config{Fields: map[string]string{customerField: path}}
}
