package report

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"recs/internal/cluster"
	"recs/internal/events/event"
	"recs/internal/privacy/pseudonym"
	"recs/internal/storage"
)

const maxConditions = 50

// condition is a field and the values of which it must have one.
type condition struct {
	field  string
	values []string
}

var aliases = map[string]string{"product": "product_id", "customer": "customer_id", "session": "session_id", "filter": "filters", "seller": "shop", "seller_id": "shop"}

// Field gives the indexed name of a field of events.
func Field(name string) string { return cmp.Or(aliases[name], name) }

// parseConditions makes the values given for one field alternatives, but filters, which add up as they do in a shop.
func parseConditions(where []string) (conditions []condition, err error) {
	if len(where) > maxConditions {
		return nil, fmt.Errorf("%w: give up to %d conditions", ErrBadRequest, maxConditions)
	}
	for _, text := range where {
		name, value, found := strings.Cut(text, "=")
		field := Field(strings.TrimSpace(name))
		value = strings.TrimSpace(value)
		known := slices.Contains(storage.EventDimensions, field) || field == "family" || field == "currency" || strings.HasPrefix(field, "extra.")
		if !found || !known {
			return nil, fmt.Errorf("%w: where takes FIELD=VALUE, not %.80q; the fields are %s, family and extra.NAME", ErrBadRequest, text, strings.Join(storage.EventDimensions, ", "))
		}
		if _, err := strconv.ParseInt(value, 10, 32); err != nil && (field == "page" || field == "position") {
			return nil, fmt.Errorf("%w: %s takes a whole number, not %.50q", ErrBadRequest, field, value)
		}
		if field == "query" {
			value = pseudonym.Mask(event.FoldQuery(value))
		}
		if i := slices.IndexFunc(conditions, func(c condition) bool { return c.field == field }); i >= 0 && field != "filters" {
			conditions[i].values = append(conditions[i].values, value)
		} else {
			conditions = append(conditions, condition{field, []string{value}})
		}
	}
	return conditions, nil
}

// resolve turns names into ids, and families into their categories.
func (s *Selection) resolve(ctx context.Context) error {
	for i, c := range s.conditions {
		var ids []string
		for _, value := range c.values {
			found, err := s.idsOf(ctx, c.field, value)
			if ids = append(ids, found...); err != nil {
				return err
			}
		}
		if s.conditions[i].values = ids; c.field == "family" {
			s.conditions[i].field = "category"
		}
	}
	return nil
}

// Query matches the selected events, and the searches and visits that have any.
func (s *Selection) Query() cluster.Query {
	filters := []cluster.Query{storage.During(s.Period)}
	for _, c := range s.conditions {
		filters = append(filters, cluster.Terms(c.field, c.values))
		if c.field == storage.EventCustomer {
			filters = append(filters, storage.NotUnsigned())
		}
	}
	return cluster.All(filters...)
}
