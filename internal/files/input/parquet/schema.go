package parquet

import (
	"errors"
	"fmt"

	"github.com/parquet-go/parquet-go/deprecated"
	"github.com/parquet-go/parquet-go/format"

	"recs/internal/base/rawjson"
)

type shape int

const (
	scalarShape shape = iota
	objectShape
	listShape
	mapShape
)

// field is a value as JSON would have it, without the groups that Parquet wraps around the items of a list.
type field struct {
	name string
	// key is the name as JSON, with its colon.
	key   []byte
	shape shape
	// children are an object's fields, a list's item, or a map's key and value.
	children []*field
	// columns are those of all the scalars within.
	columns []*column
	// An entry with a lower definition level than defined is null. For a list or map, one with just that is empty.
	defined byte
	// repetition is the level of the entries that add an item to this list or map.
	repetition byte
}

// levels are the definition and repetition levels of a place in the schema.
type levels struct {
	definition, repetition byte
}

// schemaReader builds fields from a schema's elements, which are listed depth first.
type schemaReader struct {
	elements []format.SchemaElement
	limits   Limits
	columns  []*column
}

func readSchema(elements []format.SchemaElement, limits Limits) (*field, error) {
	if len(elements) <= 1 {
		return nil, refusal("it has no columns")
	}
	reader := schemaReader{elements: elements[1:], limits: limits}
	root, err := reader.readGroup(&elements[0], levels{}, 0)
	if err != nil {
		return nil, err
	}
	if len(reader.elements) > 0 {
		return nil, errors.New("its schema has fields that belong to nothing")
	}
	return root, nil
}

func (r *schemaReader) readField(parent levels, depth int) (*field, error) {
	if len(r.elements) == 0 {
		return nil, errors.New("its schema is cut off")
	}
	if depth > r.limits.Depth {
		return nil, refusal(fmt.Sprintf("it is nested deeper than the limit of %d levels", r.limits.Depth))
	}
	element := &r.elements[0]
	r.elements = r.elements[1:]

	own := parent
	if element.RepetitionType.V != format.Required {
		own.definition++
	}
	if element.RepetitionType.V == format.Repeated {
		own.repetition++
	}
	read, err := r.readValue(element, own, depth)
	if err != nil {
		return nil, err
	}
	read.name = element.Name
	if element.RepetitionType.V == format.Repeated {
		read = &field{
			name:       element.Name,
			shape:      listShape,
			children:   []*field{read},
			columns:    read.columns,
			defined:    parent.definition,
			repetition: own.repetition,
		}
	}
	read.key = append(rawjson.AppendString(nil, element.Name), ':')
	return read, nil
}

func (r *schemaReader) readValue(element *format.SchemaElement, own levels, depth int) (*field, error) {
	if _, ok := element.LogicalType.Value.(*format.VariantType); ok {
		return nil, refusal(fmt.Sprintf("%.60q is a VARIANT; export it as JSON, or leave it out", element.Name))
	}
	if element.NumChildren.V <= 0 {
		return r.readScalar(element, own)
	}
	group, err := r.readGroup(element, own, depth)
	if err != nil {
		return nil, err
	}
	return withoutWrapping(element, group), nil
}

func (r *schemaReader) readScalar(element *format.SchemaElement, own levels) (*field, error) {
	if len(r.columns) == r.limits.Columns {
		return nil, refusal(fmt.Sprintf("it has more than the limit of %d columns", r.limits.Columns))
	}
	valueType, err := typeOf(element)
	if err != nil {
		return nil, fmt.Errorf("column %.60q: %w", element.Name, err)
	}
	added := &column{name: element.Name, valueType: valueType, highest: own}
	r.columns = append(r.columns, added)
	return &field{shape: scalarShape, columns: []*column{added}, defined: own.definition}, nil
}

func (r *schemaReader) readGroup(element *format.SchemaElement, own levels, depth int) (*field, error) {
	group := &field{shape: objectShape, defined: own.definition}
	for range element.NumChildren.V {
		child, err := r.readField(own, depth+1)
		if err != nil {
			return nil, err
		}
		group.children = append(group.children, child)
		group.columns = append(group.columns, child.columns...)
	}
	return group, nil
}

// withoutWrapping makes a list or map of a group that is marked as one, by the format's rules for older writers too.
func withoutWrapping(element *format.SchemaElement, group *field) *field {
	list := group.children[0]
	if len(group.children) > 1 || list.shape != listShape || list.defined != group.defined {
		return group
	}
	item := list.children[0]
	switch annotatedShape(element) {
	case mapShape:
		if item.shape == objectShape && len(item.children) == 2 && item.children[0].shape == scalarShape {
			list.shape = mapShape
			list.children = item.children
		}
		return list
	case listShape:
		isItemItself := item.name == "array" || item.name == element.Name+"_tuple"
		if item.shape == objectShape && len(item.children) == 1 && !isItemItself {
			list.children = item.children
		}
		return list
	default:
		return group
	}
}

func annotatedShape(element *format.SchemaElement) shape {
	switch element.LogicalType.Value.(type) {
	case *format.ListType:
		return listShape
	case *format.MapType:
		return mapShape
	}
	switch converted := element.ConvertedType; {
	case !converted.Valid:
		return objectShape
	case converted.V == deprecated.List:
		return listShape
	case converted.V == deprecated.Map, converted.V == deprecated.MapKeyValue:
		return mapShape
	}
	return objectShape
}
