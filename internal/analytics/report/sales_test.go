package report

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"recs/internal/analytics/scope"
	"recs/internal/storage"
)

func TestRevenueIsNetOfReturns(t *testing.T) {
	for name, test := range map[string]struct {
		takings takings
		want    salesColumns
	}{
		"all came back, at a lower price": {
			takings: takings{sold: pricedUnits{units: 2, meanPrice: 5}, returned: pricedUnits{units: -2, meanPrice: 4}},
			want:    salesColumns{Revenue: 2},
		},
		"no line has a price": {
			takings: takings{units: 3, sold: pricedUnits{meanPrice: math.NaN()}},
			want:    salesColumns{Units: 3},
		},
		"the error of binary fractions is rounded away": {
			takings: takings{units: 0.30000000000000004, sold: pricedUnits{units: 3, meanPrice: 1.1}},
			want:    salesColumns{Units: 0.3, Revenue: 3.3},
		},
	} {
		assert.Equal(t, test.want, test.takings.columns(), name)
	}
}

func TestSalesRefuseAConditionThatOrdersLack(t *testing.T) {
	q := newQuery(salesReport)
	q.selection.Conditions = []scope.Condition{{Field: storage.EventQuery, Values: []string{"mug"}}}
	_, err := q.run(t.Context())
	require.ErrorIs(t, err, ErrBadRequest)
	assert.ErrorContains(t, err, "orders have no query")
}
