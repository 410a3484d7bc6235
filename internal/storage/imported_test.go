package storage

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"recs/internal/cluster"
	"recs/internal/lists/basket"
	"recs/internal/lists/catalog"
	"recs/mappings"
)

// unmappedFields are those of a document that a file in mappings/ does not declare.
func unmappedFields(t *testing.T, source []byte, file string) []string {
	t.Helper()
	require.True(t, gjson.ValidBytes(source), "%s", source)
	definition, err := mappings.Files.ReadFile(file)
	require.NoError(t, err)
	mapped := gjson.GetBytes(definition, "mappings.properties").Map()
	var unmapped []string
	for field := range gjson.ParseBytes(source).ForEach {
		if _, has := mapped[field.Str]; !has {
			unmapped = append(unmapped, field.Str)
		}
	}
	return unmapped
}

func TestAnImportedLineFitsItsMappingAndIsReadBack(t *testing.T) {
	imported := ImportedLine{
		Line: basket.Line{
			Order:          `10"01`,
			Product:        "LÖFFEL",
			Customer:       "7",
			Seller:         "north",
			Quantity:       -0.5,
			Time:           1_772_442_300_123,
			Cancelled:      true,
			OrderCancelled: true,
			Returned:       true,
		},
		Price:    4.5,
		HasPrice: true,
		Currency: "EUR",
		Extra:    []ExtraField{ExtraText("note", "a\nb")},
		ImportID: "one",
	}
	source := AppendLine(nil, &imported)

	assert.Equal(t, []string{"note"}, unmappedFields(t, source, "order-items.json"))
	for field := range gjson.ParseBytes(source).ForEach {
		assert.Equal(t, field.Str != "note", slices.Contains(LineFields, field.Str), field.Str)
	}
	stored := new(lineDecoder).decode(&cluster.Hit{Source: string(source)})
	assert.Equal(t, imported.Line, stored.Line)
}

func TestAnImportedLineLeavesOutWhatItLacks(t *testing.T) {
	imported := ImportedLine{Line: basket.Line{Order: "1", Product: "A", Quantity: 1}, ImportID: "one"}
	want := `{"order_id":"1","product_id":"A","quantity":1,"import_id":"one"}`
	assert.JSONEq(t, want, string(AppendLine(nil, &imported)))

	imported.HasPrice = true
	assert.Contains(t, string(AppendLine(nil, &imported)), `"price":0`, "a gift has a price")
}

func TestAnImportedProductFitsItsMappingAndIsReadBack(t *testing.T) {
	imported := ImportedProduct{
		ID:              "MUG-RED",
		Name:            "Red mug",
		Category:        "mugs",
		Seller:          "north",
		Parent:          "MUG",
		Price:           4.5,
		HasPrice:        true,
		HasAvailability: true,
		Extra:           []ExtraField{{Name: "sizes", JSON: "[1,\n2]"}},
		ImportID:        "one",
		List:            `[]`,
	}
	source := AppendProduct(nil, &imported)

	assert.Equal(t, []string{"sizes"}, unmappedFields(t, source, "products.json"))
	for field := range gjson.ParseBytes(source).ForEach {
		assert.Equal(t, field.Str != "sizes", IsProductField(field.Str), field.Str)
	}
	assert.NotContains(t, string(source), "\n", "a bulk request has each source on one line")
	want := catalog.Product{
		ID:          "MUG-RED",
		Name:        "Red mug",
		Category:    "mugs",
		Seller:      "north",
		Parent:      "MUG",
		Unavailable: true,
	}
	assert.Equal(t, []catalog.Product{want}, catalog.Location{}.Parse(imported.ID, string(source)))
}

func TestAProductOfUnknownStockIsNotMarkedUnavailable(t *testing.T) {
	imported := ImportedProduct{ID: "MUG"}
	assert.False(t, imported.Unavailable())
	assert.JSONEq(t, `{"product_id":"MUG"}`, string(AppendProduct(nil, &imported)))
}

func TestALabelFitsItsMappingAndIsReadBack(t *testing.T) {
	label := Label{Kind: CategoryLabel, ID: "7", Name: `"Mugs"`, Family: "Kitchen", ImportID: "one"}
	source := AppendLabel(nil, &label)

	assert.Empty(t, unmappedFields(t, source, "names.json"))
	assert.Equal(t, "category:7", label.DocumentID())
	stored, err := decodeLabel(&cluster.Hit{Source: string(source)})
	require.NoError(t, err)
	assert.Equal(t, label, stored)
}

func TestAnExtraFieldIsNoPathAndNoFieldOfTheCluster(t *testing.T) {
	for column, want := range map[string]string{
		"Colour":     "Colour",
		"size.width": "size_width",
		"_id":        "id",
		"._":         "",
	} {
		assert.Equal(t, want, ExtraFieldName(column))
	}
}
