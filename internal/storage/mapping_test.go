package storage

import (
	"go/ast"
	"go/constant"
	"go/parser"
	"go/token"
	"go/types"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"recs/internal/base/rawjson"
	"recs/internal/cluster"
	"recs/internal/lists/catalog"
	"recs/mappings"
)

// documentKind is one kind of stored document, as the tests of its mapping see it.
type documentKind struct {
	// mapping is its file in mappings/, and code the Go file that has its field constants.
	mapping, code string
	// sources are documents from its encoders that, between them, have every field.
	sources []string
	// unmapped are the fields that are only kept in the source, on purpose.
	unmapped []string
	// writtenElsewhere are the mapped fields that no source here has.
	writtenElsewhere []string
}

func documentKinds(t *testing.T) []documentKind {
	t.Helper()
	return []documentKind{
		{
			mapping: "order-items.json",
			code:    "order_line.go",
			sources: []string{
				string(AppendLine(nil, importedLine(t))),
				string(fullStoredLine().appendWithCredit(nil)),
			},
			writtenElsewhere: []string{cluster.StampField},
		},
		{
			mapping:          "orders.json",
			code:             "order.go",
			sources:          []string{string(AppendOrder(nil, fullOrder()))},
			writtenElsewhere: []string{generationField},
		},
		{
			mapping:  "lists.json",
			code:     "list.go",
			sources:  []string{string(AppendList(nil, fullList()))},
			unmapped: []string{listPartners},
		},
		{
			mapping:  "products.json",
			code:     "product.go",
			sources:  []string{string(AppendProduct(nil, importedProduct(t))), describedProduct(t)},
			unmapped: []string{catalog.FromOrdersField},
		},
		{
			mapping: "events.json",
			code:    "event.go",
			sources: []string{
				string(AppendEvent(nil, fullEvent())),
				string(AppendEvent(nil, eventOfItems())),
				string(AppendEvent(nil, shownList())),
			},
			unmapped:         []string{EventGivenID, EventItems},
			writtenElsewhere: []string{cluster.StampField},
		},
		{
			mapping: "credits.json",
			code:    "list_credit.go",
			sources: []string{string(AppendListCredit(nil, fullListCredit(t), "g"))},
		},
		{
			mapping: "summaries.json",
			code:    "summary.go",
			sources: []string{
				string(AppendSummary(nil, VisitKind, fullSummary(), "g")),
				string(AppendSummary(nil, SearchKind, fullSummary(), "g")),
			},
		},
	}
}

// importedLine has no extra field, since those are the shop's own and are not mapped.
func importedLine(t *testing.T) *ImportedLine {
	t.Helper()
	line := ImportedLine{Line: fullStoredLine().Line, Price: 4.5, HasPrice: true, Currency: "EUR", ImportID: "i1"}
	requireAllSet(t, line, "Extra")
	return &line
}

func importedProduct(t *testing.T) *ImportedProduct {
	t.Helper()
	product := ImportedProduct{
		ID:              "MUG-RED",
		Name:            "Red mug",
		Category:        "mugs",
		Seller:          "north",
		Parent:          "MUG",
		Price:           4.5,
		HasPrice:        true,
		Available:       true,
		HasAvailability: true,
		ImportID:        "i1",
		List:            string(fullList().AppendShown(nil)),
	}
	requireAllSet(t, product, "Extra")
	return &product
}

// mappedTypes has the type of each field of a file in mappings/, by its path.
func mappedTypes(t *testing.T, file string) map[string]string {
	t.Helper()
	definition, err := mappings.Files.ReadFile(file)
	require.NoError(t, err)
	fields := make(map[string]string)
	addMappedTypes(fields, "", gjson.GetBytes(definition, "mappings"))
	return fields
}

func addMappedTypes(fields map[string]string, prefix string, object gjson.Result) {
	for name, field := range object.Get("properties").ForEach {
		if field.Get("properties").Exists() {
			addMappedTypes(fields, prefix+name.Str+".", field)
		} else {
			fields[prefix+name.Str] = field.Get("type").Str
		}
	}
}

// addWrittenValues adds the values of a source by their paths.
func addWrittenValues(values map[string]gjson.Result, prefix string, object gjson.Result) {
	for name, value := range object.ForEach {
		if value.IsObject() {
			addWrittenValues(values, prefix+name.Str+".", value)
		} else {
			values[prefix+name.Str] = value
		}
	}
}

// mappedName is the field of the mapping that covers a path: extra fields are mapped by a template.
func mappedName(path string) string {
	if strings.HasPrefix(path, EventExtra) {
		return strings.TrimSuffix(EventExtra, ".")
	}
	return path
}

// fitsType reports whether a cluster would index a value under a type. It takes numbers in quotes too.
func fitsType(value gjson.Result, mappedType string) bool {
	switch mappedType {
	case "keyword", "text":
		return value.Type == gjson.String
	case "boolean":
		return value.IsBool()
	case "date":
		return rawjson.Millis(value) != 0
	case "double":
		return value.Type == gjson.Number
	case "long":
		return gjson.Parse(value.String()).Type == gjson.Number
	case "integer":
		return gjson.Parse(value.String()).Type == gjson.Number && value.Int() == int64(int32(value.Int()))
	}
	return mappedType == "object"
}

func TestEncodersAndMappingsHaveTheSameFields(t *testing.T) {
	for _, kind := range documentKinds(t) {
		written := make(map[string]gjson.Result)
		for _, source := range kind.sources {
			require.True(t, gjson.Valid(source), source)
			addWrittenValues(written, "", gjson.Parse(source))
		}
		mapped := mappedTypes(t, kind.mapping)
		unwritten := maps.Clone(mapped)
		var unmapped []string
		for path, values := range written {
			mappedType, isMapped := mapped[mappedName(path)]
			if !isMapped {
				unmapped = append(unmapped, path)
				continue
			}
			delete(unwritten, mappedName(path))
			for _, value := range values.Array() {
				assert.True(t, fitsType(value, mappedType), "%s in %s: %s", path, kind.mapping, value)
			}
		}
		assert.ElementsMatch(t, kind.unmapped, unmapped, kind.mapping)
		assert.ElementsMatch(t, kind.writtenElsewhere, slices.Collect(maps.Keys(unwritten)), kind.mapping)
	}
}

// fieldConstants reads the values of the exported constants in the block "The fields of ..." of each Go file,
// so that a new constant is checked without being listed here.
func fieldConstants(t *testing.T, kinds []documentKind) map[string][]string {
	t.Helper()
	places := token.NewFileSet()
	files := make(map[string]*ast.File)
	for _, kind := range kinds {
		file, err := parser.ParseFile(places, kind.code, nil, parser.ParseComments)
		require.NoError(t, err)
		files[kind.code] = file
	}
	// The constants need neither the imports nor the other files, so the errors for those are passed over.
	config := types.Config{IgnoreFuncBodies: true, Error: func(error) {}}
	checked, _ := config.Check("storage", places, slices.Collect(maps.Values(files)), nil)

	fields := make(map[string][]string)
	for code, file := range files {
		for _, name := range fieldConstantNames(file) {
			value := checked.Scope().Lookup(name).(*types.Const).Val()
			fields[code] = append(fields[code], constant.StringVal(value))
		}
	}
	return fields
}

func fieldConstantNames(file *ast.File) []string {
	var names []string
	for _, declaration := range file.Decls {
		block, isBlock := declaration.(*ast.GenDecl)
		if !isBlock || block.Tok != token.CONST || !strings.HasPrefix(block.Doc.Text(), "The fields ") {
			continue
		}
		for _, spec := range block.Specs {
			if name := spec.(*ast.ValueSpec).Names[0]; name.IsExported() {
				names = append(names, name.Name)
			}
		}
	}
	return names
}

func TestEveryFieldConstantIsInItsMapping(t *testing.T) {
	kinds := documentKinds(t)
	constants := fieldConstants(t, kinds)
	for _, kind := range kinds {
		require.NotEmpty(t, constants[kind.code], kind.code)
		mapped := mappedTypes(t, kind.mapping)
		for _, field := range constants[kind.code] {
			if !slices.Contains(kind.unmapped, field) {
				assert.Contains(t, mapped, mappedName(field), kind.mapping)
			}
		}
	}
}

func TestLineFieldsAreAllThatIsMapped(t *testing.T) {
	assert.ElementsMatch(t, slices.Collect(maps.Keys(mappedTypes(t, "order-items.json"))), LineFields)
}

func TestEventsAndSummariesMapTheirDimensionsAlike(t *testing.T) {
	events, summaries := mappedTypes(t, "events.json"), mappedTypes(t, "summaries.json")
	for _, field := range EventDimensions {
		require.Contains(t, events, field)
		assert.Equal(t, events[field], summaries[field], field)
	}
}
