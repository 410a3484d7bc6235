package importer

import (
	"maps"
	"slices"
	"strings"

	"recs/internal/events/delivery"
	"recs/internal/events/event"
	"recs/internal/events/normalize"
	"recs/internal/privacy/pseudonym"
)

// The most unknown actions that a summary names, and the most bytes of each.
const (
	maxActions     = 50
	maxActionBytes = 60
)

// EventSummary is what was understood of some events, whether or not they are indexed.
type EventSummary struct {
	// Types counts the events of each type.
	Types map[string]int `json:"types"`
	// NoTime counts those with no time that is believed.
	NoTime int `json:"no_time"`
	// NoProduct counts the views, favourites, carts and purchases that name no product.
	NoProduct int `json:"no_product"`
	// NoQuery counts the searches with neither a query nor its id.
	NoQuery int `json:"no_query"`
	// UnknownActions counts the events of type other by their own name for it, where recs does not know that.
	UnknownActions map[string]int `json:"unknown_actions,omitempty"`
	// UnmatchedFields are the entries of events.fields that matched nothing.
	UnmatchedFields map[string]string `json:"unmatched_fields,omitempty"`
}

// eventTally gathers a file's summary.
type eventTally struct {
	summary EventSummary
	mapped  normalize.FieldSet
}

func newEventTally() *eventTally {
	return &eventTally{summary: newEventSummary()}
}

func newEventSummary() EventSummary {
	return EventSummary{Types: make(map[string]int), UnknownActions: make(map[string]int)}
}

func (t *eventTally) note(prepared delivery.Prepared) {
	s := &t.summary
	t.mapped |= prepared.Mapped
	s.Types[prepared.Type]++
	if prepared.Time == 0 {
		s.NoTime++
	}
	switch prepared.Type {
	case event.Other:
		s.countAction(prepared.Action, 1)
	case event.Search:
		if prepared.Query == "" && prepared.QueryID == "" {
			s.NoQuery++
		}
	case event.Shown:
		// A list may be empty, as a held-out visitor's is.
	default:
		if prepared.ProductID == "" && !prepared.Holdout {
			s.NoProduct++
		}
	}
}

func (s *EventSummary) countAction(action string, events int) {
	action = pseudonym.Mask(action)
	action = strings.ToValidUTF8(action[:min(len(action), maxActionBytes)], "")
	_, known := s.UnknownActions[action]
	if action != "" && (known || len(s.UnknownActions) < maxActions) {
		s.UnknownActions[strings.Clone(action)] += events
	}
}

// result is the summary so far. columns are the entries of fields that name a column of the file.
func (t *eventTally) result(fields map[string]string, columns []string) *EventSummary {
	summary := t.summary
	if len(summary.Types) == 0 {
		return &summary
	}
	summary.UnmatchedFields = maps.Clone(fields)
	maps.DeleteFunc(summary.UnmatchedFields, func(name, _ string) bool {
		return t.mapped.Has(name) || slices.Contains(columns, name)
	})
	return &summary
}

// add takes in other events. A field stays unmatched only if it matched in neither.
func (s *EventSummary) add(other *EventSummary) {
	switch {
	case len(other.Types) == 0:
		return
	case len(s.Types) == 0:
		s.UnmatchedFields = maps.Clone(other.UnmatchedFields)
	default:
		maps.DeleteFunc(s.UnmatchedFields, func(name, _ string) bool { return other.UnmatchedFields[name] == "" })
	}
	for kind, events := range other.Types {
		s.Types[kind] += events
	}
	for action, events := range other.UnknownActions {
		s.countAction(action, events)
	}
	s.NoTime += other.NoTime
	s.NoProduct += other.NoProduct
	s.NoQuery += other.NoQuery
}

// sumOfEvents is nil if no file holds events.
func sumOfEvents(files []*FileResult) *EventSummary {
	if !slices.ContainsFunc(files, func(file *FileResult) bool { return file.Events != nil }) {
		return nil
	}
	sum := newEventSummary()
	for _, file := range files {
		if file.Events != nil {
			sum.add(file.Events)
		}
	}
	return &sum
}
