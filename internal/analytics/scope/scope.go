// Package scope reads which documents a question is about: a period, a time zone and some conditions.
package scope

import (
	"context"
	"errors"
	"fmt"
	"time"

	"recs/internal/analytics/names"
	"recs/internal/base/period"
	"recs/internal/cluster"
	"recs/internal/storage"
	"recs/internal/storage/install"
)

// ErrBadRequest marks a question that cannot be answered as it was asked.
var ErrBadRequest = errors.New("bad request")

// BadRequestf is fmt.Errorf for an error that is an ErrBadRequest.
func BadRequestf(format string, values ...any) error {
	return fmt.Errorf("%w: %w", ErrBadRequest, fmt.Errorf(format, values...))
}

// Scope is which events to look at, as people type it.
type Scope struct {
	Since, Until, Timezone string
	// Where are each FIELD=VALUE.
	Where []string
	// Within are like Where, and must hold as well: a value in one is no alternative to a value in the other.
	Within []string
}

// Selection is a Scope that has been checked, and in which names have become ids.
type Selection struct {
	Period period.Period
	Zone   *time.Location
	// Now is the one instant that the whole of a request takes for the present.
	Now time.Time
	// Conditions must all hold.
	Conditions []Condition
}

// Select checks a scope and resolves the names in it. It also returns the
// directory that it used, with which the ids in the answer can be named.
func Select(ctx context.Context, shop *storage.Shop, typed Scope) (Selection, names.Directory, error) {
	selection, err := parse(typed, period.Now())
	if err != nil {
		return Selection{}, names.Directory{}, err
	}
	if _, err := install.Open(ctx, shop); err != nil {
		return Selection{}, names.Directory{}, err
	}
	directory, err := names.Open(ctx, shop)
	if err != nil {
		return Selection{}, names.Directory{}, err
	}
	selection.Conditions, err = resolve(ctx, directory, selection.Conditions)
	if err != nil {
		return Selection{}, names.Directory{}, err
	}
	return selection, directory, nil
}

// Check refuses, without asking the cluster, a scope that cannot be read.
func (s Scope) Check() error {
	_, err := parse(s, period.Now())
	return err
}

// parse leaves the conditions' values as they were typed, for resolve.
func parse(typed Scope, now time.Time) (Selection, error) {
	span, zone, err := period.ParseToNow(typed.Since, typed.Until, typed.Timezone, now)
	if err != nil {
		return Selection{}, BadRequestf("%w", err)
	}
	conditions, err := parseConditions(typed.Where)
	if err != nil {
		return Selection{}, err
	}
	within, err := parseConditions(typed.Within)
	if err != nil {
		return Selection{}, err
	}
	conditions = append(conditions, within...)
	return Selection{Period: span, Zone: zone, Now: now, Conditions: conditions}, nil
}

// Narrows reports whether there is a condition on a field.
func (s Selection) Narrows(field string) bool {
	return conditionOn(field, s.Conditions) != nil
}

// Query matches the selected events, and the searches and visits that have any of them.
func (s Selection) Query() cluster.Query {
	filters := []cluster.Query{storage.During(s.Period)}
	for _, condition := range s.Conditions {
		filters = append(filters, cluster.Terms(condition.Field, condition.Values))
		if condition.Field == storage.EventCustomer {
			// Anyone can claim a customer's id, so an event that lacks their signature is not theirs.
			filters = append(filters, storage.NotUnsigned())
		}
	}
	return cluster.All(filters...)
}

// Actions matches the selected events but for lists being shown, which no shopper did, unless a type is asked for.
func (s Selection) Actions() cluster.Query {
	if s.Narrows(storage.EventType) {
		return s.Query()
	}
	return cluster.All(s.Query(), storage.Actions())
}
