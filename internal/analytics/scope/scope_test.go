package scope

import (
	"context"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"recs/internal/analytics/names"
	"recs/internal/base/period"
	"recs/internal/cluster"
	"recs/internal/storage"
)

var now = time.Date(2026, time.June, 17, 10, 30, 0, 0, time.UTC)

func anyOf(field string, values ...string) Condition {
	return Condition{Field: field, Values: values}
}

func TestConditionsAreReadAsPeopleTypeThem(t *testing.T) {
	for name, test := range map[string]struct {
		where []string
		want  []Condition
	}{
		"values of one field are alternatives": {
			where: []string{"shop=1", "type=view", " seller = 2 "},
			want:  []Condition{anyOf(storage.EventShop, "1", "2"), anyOf(storage.EventType, "view")},
		},
		"filters add up": {
			where: []string{"filter=colour=red", "filters=size=9"},
			want:  []Condition{anyOf(storage.EventFilters, "colour=red"), anyOf(storage.EventFilters, "size=9")},
		},
		"a query is folded as it was when stored": {
			where: []string{"query=Red  MUG"},
			want:  []Condition{anyOf(storage.EventQuery, "red mug")},
		},
		"fields that are no dimension": {
			where: []string{"extra.device=phone", "currency=EUR"},
			want:  []Condition{anyOf("extra.device", "phone"), anyOf(storage.LineCurrency, "EUR")},
		},
	} {
		selection, err := parse(Scope{Where: test.where}, now)
		require.NoError(t, err, name)
		assert.Equal(t, test.want, selection.Conditions, name)
	}
}

func TestABadScopeIsRefusedWithItsCause(t *testing.T) {
	for want, typed := range map[string]Scope{
		`not "shop"`:                {Where: []string{"shop"}},
		`not "colour=red"`:          {Where: []string{"colour=red"}},
		"page takes a whole number": {Where: []string{"page=last"}},
		"up to 50 conditions":       {Where: slices.Repeat([]string{"shop=1"}, maxConditions+1)},
		"is not a time":             {Since: "lately"},
	} {
		_, err := parse(typed, now)
		require.ErrorIs(t, err, ErrBadRequest, want)
		assert.ErrorContains(t, err, want)
	}
}

func TestARangeWithNoEndEndsAtTheSelectionsNow(t *testing.T) {
	selection, err := parse(Scope{Since: "1d"}, now)
	require.NoError(t, err)
	assert.Equal(t, period.Period{Since: now.Add(-period.Day), Until: selection.Now}, selection.Period)
}

// fakeFinder has the ids of each typed value.
type fakeFinder map[string][]string

func (f fakeFinder) IDs(_ context.Context, _, typed string) ([]string, error) {
	return f[typed], nil
}

func TestAFamilyBecomesAFurtherConditionOnCategories(t *testing.T) {
	finder := fakeFinder{"Kitchen": {"2", "3"}, "Sport": {"4"}, "Cups": {"2"}}
	typed := []Condition{anyOf(names.Family, "Kitchen", "Sport"), anyOf(storage.EventCategory, "Cups")}
	resolved, err := resolve(t.Context(), finder, typed)
	require.NoError(t, err)
	want := []Condition{anyOf(storage.EventCategory, "2", "3", "4"), anyOf(storage.EventCategory, "2")}
	assert.Equal(t, want, resolved)
}

func TestAnUnknownFamilySelectsNothingRatherThanEverything(t *testing.T) {
	resolved, err := resolve(t.Context(), fakeFinder{}, []Condition{anyOf(names.Family, "Garden")})
	require.NoError(t, err)
	assert.Equal(t, cluster.Terms[string](storage.EventCategory, nil), Selection{Conditions: resolved}.Query())
}

func TestACustomersEventsAreOnlyThoseThatTheySigned(t *testing.T) {
	selection := Selection{Conditions: []Condition{anyOf(storage.EventCustomer, "42")}}
	want := cluster.All(cluster.Terms(storage.EventCustomer, []string{"42"}), storage.NotUnsigned())
	assert.Equal(t, want, selection.Query())
}

func TestWithinNarrowsAConditionOnTheSameField(t *testing.T) {
	selection, err := parse(Scope{Where: []string{"type=view"}, Within: []string{"type=cart", "type=purchase"}}, now)
	require.NoError(t, err)
	want := []Condition{anyOf(storage.EventType, "view"), anyOf(storage.EventType, "cart", "purchase")}
	assert.Equal(t, want, selection.Conditions)
}
