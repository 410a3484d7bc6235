package server

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/danielgtaylor/huma/v2"

	"recs/internal/analytics/report"
)

// describeReports adds to /openapi.json what only the reports' definitions know: their
// own columns, and which of them take each option. Call it once their routes are added.
func describeReports(api *huma.OpenAPI) {
	var columns []report.Column
	for _, definition := range report.Definitions {
		columns = append(columns, definition.Columns()...)
	}
	describeColumns(api.Components.Schemas, columns)
	for path, item := range api.Paths {
		if strings.HasPrefix(path, "/v1/reports/") {
			describeOptions(item.Get.Parameters)
		}
	}
}

// describeColumns makes each column an optional member of a row. One name may have several types.
func describeColumns(registry huma.Registry, columns []report.Column) {
	alternatives := make(map[string][]*huma.Schema)
	seen := make(map[report.Column]bool)
	for _, column := range columns {
		if !seen[column] {
			alternatives[column.Name] = append(alternatives[column.Name], registry.Schema(column.Type, true, ""))
		}
		seen[column] = true
	}
	row := registry.Schema(reflect.TypeFor[report.Row](), false, "")
	for name, schemas := range alternatives {
		row.Properties[name] = &huma.Schema{AnyOf: schemas}
		if len(schemas) == 1 {
			row.Properties[name] = schemas[0]
		}
	}
}

func describeOptions(parameters []*huma.Param) {
	for _, parameter := range parameters {
		option := report.Option(parameter.Name)
		if !slices.Contains(report.Options, option) {
			continue
		}
		help := option.Help()
		if option == report.OptionLimit {
			help = fmt.Sprintf("%s; %d by default", help, report.DefaultLimit)
		}
		parameter.Description = strings.ToUpper(help[:1]) + help[1:]
		parameter.Schema.Description = parameter.Description
	}
}
