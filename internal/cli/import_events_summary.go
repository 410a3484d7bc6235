package cli

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"recs/internal/events/event"
	"recs/internal/files/importer"
)

// shownActions is how many unknown actions are named in text. JSON has more.
const shownActions = 8

// printEventSummary says what was understood of the events, if there are any.
func printEventSummary(out *printer, summary *importer.EventSummary) {
	if summary == nil || len(summary.Types) == 0 {
		return
	}
	var types []string
	for _, kind := range event.Types {
		if events := summary.Types[kind]; events > 0 {
			types = append(types, fmt.Sprintf("%d %s", events, kind))
		}
	}
	out.linef("Events: %s. Without a time: %d. Without a product where they need one: %d.",
		strings.Join(types, ", "), summary.NoTime, summary.NoProduct)
	if summary.NoQuery > 0 {
		out.linef("Searches without a query: %d.", summary.NoQuery)
	}
	if len(summary.UnknownActions) > 0 {
		out.linef("Counted as other: %s. events.types in recs.yaml gives an action a type.",
			commonestActions(summary.UnknownActions))
	}
}

func commonestActions(counts map[string]int) string {
	actions := slices.SortedFunc(maps.Keys(counts), func(a, b string) int {
		return cmp.Or(cmp.Compare(counts[b], counts[a]), strings.Compare(a, b))
	})
	var words []string
	for _, action := range actions[:min(len(actions), shownActions)] {
		words = append(words, fmt.Sprintf("%q (%d)", action, counts[action]))
	}
	return strings.Join(words, ", ")
}

func noteUnmatchedFields(out *printer, summary *importer.EventSummary) {
	if summary == nil {
		return
	}
	for _, name := range slices.Sorted(maps.Keys(summary.UnmatchedFields)) {
		out.notef("events.fields.%s is %q, which matched nothing in any record", name, summary.UnmatchedFields[name])
	}
}

// refuseTableFlags refuses the flags for tables where all the files are events in JSON.
func refuseTableFlags(typed typedFlags, files []*importer.FileResult) error {
	isTable := func(file *importer.FileResult) bool { return file.Kind != importer.Events || file.Columns != nil }
	return typed.refuse(noEffect(!slices.ContainsFunc(files, isTable), onJSONEvents, "column", "decimal", "sheet"))
}

const onJSONEvents = "on events in JSON; map their fields under events in recs.yaml"
