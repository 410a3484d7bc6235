package server

import (
	"reflect"
	"testing"

	"github.com/danielgtaylor/huma/v2"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"recs/internal/analytics/report"
)

func TestARowsSchemaHasEveryTypeOfEveryColumn(t *testing.T) {
	registry := huma.NewMapRegistry("#/components/schemas/", schemaName)
	describeColumns(registry, []report.Column{
		{Name: "clicks", Type: reflect.TypeFor[int64]()},
		{Name: "clicks", Type: reflect.TypeFor[int64]()},
		{Name: "revenue", Type: reflect.TypeFor[float64]()},
		{Name: "revenue", Type: reflect.TypeFor[map[string]float64]()},
	})
	row := registry.Map()["ReportRow"]
	require.NotNil(t, row)
	assert.Equal(t, huma.TypeInteger, row.Properties["clicks"].Type)
	assert.Len(t, row.Properties["revenue"].AnyOf, 2)
	assert.Equal(t, []string{"key", "name", "count"}, row.Required)
}
