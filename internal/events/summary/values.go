package summary

import (
	"cmp"
	"slices"
	"strings"

	"recs/internal/events/event"
)

// The most that a summary holds of one field. No shopper comes near it, and no script can grow a summary past it.
const (
	MaxValues     = 1000
	MaxValueBytes = 32 << 10
)

// smallSet is the size up to which looking for a repeat is quicker than sorting it out later.
const smallSet = 32

// valueSet holds the distinct values of some fields. Past the limits it keeps
// each field's first values in byte order, so the order of arrival decides nothing.
type valueSet struct {
	// values may repeat and pass the limits until they are settled.
	values  []event.Field
	settled int
	bytes   int
}

// add copies the value, and keeps the name as it is.
func (s *valueSet) add(name, value string) {
	if value == "" {
		return
	}
	if len(s.values) <= smallSet && slices.Contains(s.values, event.Field{Name: name, Value: value}) {
		return
	}
	s.values = append(s.values, event.Field{Name: name, Value: strings.Clone(value)})
	s.bytes += len(value)
	if len(s.values) > 2*max(s.settled, smallSet) {
		s.settle()
	}
}

// settle sorts the values by field, and drops repeats and all that is past the limits.
func (s *valueSet) settle() []event.Field {
	slices.SortFunc(s.values, func(a, b event.Field) int {
		return cmp.Or(strings.Compare(a.Name, b.Name), strings.Compare(a.Value, b.Value))
	})
	sorted := slices.Compact(s.values)

	kept := sorted[:0]
	s.bytes = 0
	var field string
	var fieldValues, fieldBytes int
	for _, value := range sorted {
		if value.Name != field {
			field = value.Name
			fieldValues, fieldBytes = 0, 0
		}
		if fieldValues < MaxValues && fieldBytes < MaxValueBytes {
			kept = append(kept, value)
			fieldValues++
			fieldBytes += len(value.Value)
			s.bytes += len(value.Value)
		}
	}
	clear(sorted[len(kept):])
	s.values = kept
	s.settled = len(kept)
	return kept
}
