package facet

import (
	"context"

	"recs/internal/cluster"
)

// addNames names the values of a facet of events, with one look-up for each level of it.
func (t target) addNames(ctx context.Context, top *cluster.Top, values []Value) error {
	if !t.isEvents {
		return nil
	}
	level := appendPointers(nil, values)
	for ; top != nil; top = top.Within {
		var ids []string
		for _, value := range level {
			ids = append(ids, value.Key)
		}
		entries, err := t.names.Of(ctx, top.Field, ids)
		if err != nil {
			return err
		}
		var nextLevel []*Value
		for _, value := range level {
			value.Name = entries.NameOrID(value.Key)
			nextLevel = appendPointers(nextLevel, value.Within)
		}
		level = nextLevel
	}
	return nil
}

func appendPointers(pointers []*Value, values []Value) []*Value {
	for i := range values {
		pointers = append(pointers, &values[i])
	}
	return pointers
}
