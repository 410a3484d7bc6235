package scope

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"strings"

	"recs/internal/analytics/names"
	"recs/internal/events/event"
	"recs/internal/privacy/pseudonym"
	"recs/internal/storage"
)

const maxConditions = 50

// Condition is a field of events, or storage.LineCurrency, and the values of which it must have one.
type Condition struct {
	Field  string
	Values []string
}

var aliases = map[string]string{
	"product":   storage.EventProduct,
	"customer":  storage.EventCustomer,
	"session":   storage.EventSession,
	"filter":    storage.EventFilters,
	"seller":    storage.EventShop,
	"seller_id": storage.EventShop,
}

// Field gives the indexed name of a field of events, which people may type in a shorter form.
func Field(name string) string {
	return cmp.Or(aliases[name], name)
}

// parseConditions makes the values given for one field alternatives. Filters instead add up, as they do in a shop.
func parseConditions(where []string) ([]Condition, error) {
	if len(where) > maxConditions {
		return nil, BadRequestf("give up to %d conditions", maxConditions)
	}
	var conditions []Condition
	for _, text := range where {
		condition, err := parseCondition(text)
		if err != nil {
			return nil, err
		}
		earlier := conditionOn(condition.Field, conditions)
		if earlier == nil || condition.Field == storage.EventFilters {
			conditions = append(conditions, condition)
			continue
		}
		earlier.Values = append(earlier.Values, condition.Values...)
	}
	return conditions, nil
}

func parseCondition(text string) (Condition, error) {
	name, value, hasValue := strings.Cut(text, "=")
	field := Field(strings.TrimSpace(name))
	if !hasValue || !takesConditions(field) {
		return Condition{}, BadRequestf(
			"where takes FIELD=VALUE, not %.80q; the fields are %s, placement, family and extra.NAME",
			text, strings.Join(storage.EventDimensions, ", "))
	}
	value = strings.TrimSpace(value)
	switch field {
	case storage.EventPage, storage.EventPosition:
		if _, err := strconv.ParseInt(value, 10, 32); err != nil {
			return Condition{}, BadRequestf("%s takes a whole number, not %.50q", field, value)
		}
	case storage.EventQuery:
		// Queries are stored folded, and with personal data masked.
		value = pseudonym.Mask(event.FoldQuery(value))
	}
	return Condition{Field: field, Values: []string{value}}, nil
}

func takesConditions(field string) bool {
	return slices.Contains(storage.EventDimensions, field) ||
		strings.HasPrefix(field, storage.EventExtra) ||
		field == names.Family ||
		field == storage.EventPlacement ||
		field == storage.LineCurrency
}

// conditionOn finds the first condition on a field, or gives nil.
func conditionOn(field string, conditions []Condition) *Condition {
	for i := range conditions {
		if conditions[i].Field == field {
			return &conditions[i]
		}
	}
	return nil
}

// idFinder is the part of names.Directory that resolve needs.
type idFinder interface {
	IDs(ctx context.Context, field, typed string) ([]string, error)
}

// resolve turns names into ids, and a condition on families into one on their categories.
func resolve(ctx context.Context, finder idFinder, typed []Condition) ([]Condition, error) {
	var resolved []Condition
	for _, condition := range typed {
		var ids []string
		for _, value := range condition.Values {
			found, err := finder.IDs(ctx, condition.Field, value)
			if err != nil {
				return nil, err
			}
			ids = append(ids, found...)
		}
		field := condition.Field
		if field == names.Family {
			field = storage.EventCategory
		}
		resolved = append(resolved, Condition{Field: field, Values: ids})
	}
	return resolved, nil
}
