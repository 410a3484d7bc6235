package event

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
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
}

// URLConfig names the query parameters to read from an event's URL.
type URLConfig struct {
	Query   []string `json:"query"`
	Page    []string `json:"page"`
	Sort    []string `json:"sort"`
	Filters []string `json:"filters"`
}

const maxKept = 50

var keptPath = regexp.MustCompile(`^[\w@-]+(\.[\w@-]+)*$`)

// Check names the entry that is wrong.
func (c Config) Check() error {
	for name := range c.Fields {
		if _, ok := fieldNames[name]; !ok {
			return fmt.Errorf("events.fields: %q is not one of %v", name, slices.Sorted(maps.Keys(fieldNames)))
		}
	}
	for _, kind := range slices.AppendSeq(slices.Clone(c.Index), maps.Values(c.Types)) {
		if !slices.Contains(Types, kind) {
			return fmt.Errorf("events: the type %q is not one of %v", kind, Types)
		}
	}
	for _, path := range c.Keep {
		if !keptPath.MatchString(path) || len(c.Keep) > maxKept {
			return fmt.Errorf("events.keep takes up to %d paths such as device.type, but has %q", maxKept, path)
		}
	}
	return nil
}

// IndexesType reports whether events of a type are indexed. A favourite is a view too.
func (c Config) IndexesType(kind string) bool {
	return len(c.Index) == 0 || slices.Contains(c.Index, kind) || kind == Favourite && slices.Contains(c.Index, View)
}

// Indexes reports whether an event goes to the cluster as well as to the archive.
func (c Config) Indexes(e *Event) bool {
	if !c.IndexesType(e.Type) || e.CustomerID != "" && slices.Contains(c.IgnoreCustomers, e.CustomerID) {
		return false
	}
	return !slices.ContainsFunc(c.IgnoreAgents, func(part string) bool {
		return part != "" && strings.Contains(strings.ToLower(e.Agent), strings.ToLower(part))
	})
}
