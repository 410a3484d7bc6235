package report

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"recs/internal/cluster"
)

// Table is a report of rows.
type Table struct {
	Definition
	Rows []Row `json:"rows"`
	// Total is the number of searches, or else the count over all rows, shown or not.
	Total int64 `json:"total"`
	// RowCount is the number of rows, shown or not. It is there if it was asked for and the report can tell.
	RowCount cluster.ValueCount `json:"row_count,omitzero"`
	Compared
	Note string `json:"note,omitempty"`
	// Caveat is the part of the holdout's Note that its rows do not tell.
	Caveat string `json:"caveat,omitempty"`
}

// unnamed is the name of the row whose key is empty, such as that of the lines with no category.
const unnamed = "(none)"

func (t *Table) nameEmptyKeys() {
	for i, row := range t.Rows {
		t.Rows[i].Name = cmp.Or(row.Name, unnamed)
	}
}

// Row is one line of a report.
type Row struct {
	Key   string `json:"key"`
	Name  string `json:"name"`
	Count int64  `json:"count"`
	// Previous is the count in the period compared with.
	Previous *int64 `json:"previous,omitzero"`
	// Family is that of a row that is a category.
	Family string `json:"family,omitempty"`
	// Columns is a struct of the report's own, or nil. Each of its fields is a
	// further member of the row in JSON, and a further column in a table or CSV.
	Columns any `json:"-"`
}

// MarshalJSONTo writes the report's own columns beside those that every row has.
func (r Row) MarshalJSONTo(encoder *jsontext.Encoder) error {
	// This type has no methods, so that encoding it does not lead back here.
	type sharedColumns Row
	flat := struct {
		sharedColumns
		Own jsontext.Value `json:",embed"` //nolint:staticcheck // It knows this option by its old name, inline.
	}{sharedColumns: sharedColumns(r)}
	if r.Columns != nil {
		own, err := json.Marshal(r.Columns, encoder.Options())
		if err != nil {
			return err
		}
		flat.Own = own
	}
	return json.MarshalEncode(encoder, flat)
}

// Part is one value's share of a row.
type Part struct {
	Key   string `json:"key"`
	Name  string `json:"name"`
	Count int64  `json:"count"`
}

// parts is a column that lists the leading values within a row.
type parts []Part

// String is the column's cell, as in "mug (3); tea (1)".
func (p parts) String() string {
	var texts []string
	for _, part := range p {
		texts = append(texts, fmt.Sprintf("%s (%d)", part.Name, part.Count))
	}
	return strings.Join(texts, "; ")
}
