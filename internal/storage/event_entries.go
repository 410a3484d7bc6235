package storage

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"recs/internal/base/rawjson"
	"recs/internal/cluster"
	"recs/internal/events/event"
)

// EventEntries says how many of a shown list's products each source gave, as in "pinned+2".
// An aggregation counts a repeated value only once, and would not see that in the items.
const EventEntries = "entries"

const entriesSeparator = "+"

// ListsShown matches the lists that were in view. A visitor who was held out saw none.
func ListsShown() cluster.Query {
	return cluster.All(cluster.Term(EventType, event.Shown), cluster.Not(cluster.Term(EventHoldout, true)))
}

func addEntries(source *rawjson.Object, e *event.Event) {
	if e.Type != event.Shown || e.ProductID == "" {
		return
	}
	counts := make(map[string]int)
	seen := make(map[string]bool)
	for item := range e.Products {
		if !seen[item.ProductID] {
			counts[cmp.Or(item.Source, e.Source)]++
		}
		seen[item.ProductID] = true
	}
	var entries []string
	for _, name := range slices.Sorted(maps.Keys(counts)) {
		entries = append(entries, name+entriesSeparator+strconv.Itoa(counts[name]))
	}
	source.Strings(EventEntries, entries)
}

// ParseEntries reads one value of EventEntries. Any other text stands for no entries.
func ParseEntries(stored string) (source string, entries int64) {
	at := strings.LastIndex(stored, entriesSeparator)
	entries, err := strconv.ParseInt(stored[at+1:], 10, 64)
	if at < 0 || err != nil {
		return stored, 0
	}
	return stored[:at], entries
}
