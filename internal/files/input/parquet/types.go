package parquet

import (
	"errors"
	"fmt"

	"github.com/parquet-go/parquet-go/deprecated"
	"github.com/parquet-go/parquet-go/format"
)

// notation is how a value's text stands in JSON.
type notation int

const (
	quoted notation = iota
	// bare is for numbers and booleans.
	bare
	// embedded is for text that is JSON itself.
	embedded
)

// speller appends the text of a value, which it is given as the plain encoding stores it.
type speller func(text, value []byte) []byte

// valueType is how a column's values are stored and spelt.
type valueType struct {
	physical format.Type
	// width is a value's number of bytes, or 0 if that varies.
	width    int
	spell    speller
	notation notation
}

var physicalTypes = map[format.Type]valueType{
	format.Boolean:           {width: 1, spell: spellBoolean, notation: bare},
	format.Int32:             {width: 4, spell: spellSigned, notation: bare},
	format.Int64:             {width: 8, spell: spellSigned, notation: bare},
	format.Int96:             {width: 12, spell: spellInt96},
	format.Float:             {width: 4, spell: spellFloat, notation: bare},
	format.Double:            {width: 8, spell: spellDouble, notation: bare},
	format.ByteArray:         {spell: spellBinary},
	format.FixedLenByteArray: {spell: spellBinary},
}

func typeOf(element *format.SchemaElement) (valueType, error) {
	found, known := physicalTypes[element.Type.V]
	if !known || !element.Type.Valid {
		return valueType{}, errors.New("it has no known type")
	}
	found.physical = element.Type.V
	if found.physical == format.FixedLenByteArray {
		found.width = int(element.TypeLength.V)
		if found.width <= 0 {
			return valueType{}, errors.New("its values have no length")
		}
	}
	logical := logicalTypeOf(element)
	if !found.annotate(logical) {
		return valueType{}, refusal(fmt.Sprintf("recs does not read %s stored as %s; export it as text",
			logical, found.physical))
	}
	return found, nil
}

// annotate applies a logical type, and reports whether that fits the physical one.
func (t *valueType) annotate(logical format.LogicalTypeValue) bool {
	isInteger := t.physical == format.Int32 || t.physical == format.Int64
	isBytes := t.physical == format.ByteArray || t.physical == format.FixedLenByteArray
	switch logical := logical.(type) {
	case *format.StringType, *format.EnumType:
		t.spell = spellText
		return isBytes
	case *format.JsonType:
		t.spell = spellText
		t.notation = embedded
		return isBytes
	case *format.UUIDType:
		t.spell = spellUUID
		return t.width == 16
	case *format.Float16Type:
		t.spell = spellFloat16
		t.notation = bare
		return t.width == 2
	case *format.IntType:
		if !logical.IsSigned {
			t.spell = spellUnsigned
		}
		return isInteger
	case *format.DecimalType:
		t.spell = decimalSpeller(int(logical.Scale), isBytes)
		t.notation = bare
		return (isInteger || isBytes) && logical.Scale >= 0 && logical.Scale <= maxDecimalDigits
	case *format.DateType:
		t.spell = spellDate
		t.notation = quoted
		return isInteger
	case *format.TimeType:
		return isInteger && t.countTime(logical.Unit, appendClock)
	case *format.TimestampType:
		if logical.IsAdjustedToUTC {
			return isInteger && t.countTime(logical.Unit, appendInstant)
		}
		return isInteger && t.countTime(logical.Unit, appendLocal)
	}
	return true
}

// countTime takes values for counts of a unit since 1970 began, and reports whether the unit is known.
func (t *valueType) countTime(unit format.TimeUnit, appendTime timeNotation) bool {
	if unit.Value == nil {
		return false
	}
	t.spell = timeSpeller(unit.Value.Duration(), appendTime)
	t.notation = quoted
	return true
}

var (
	millis = format.TimeUnit{Value: &format.MilliSeconds{}}
	micros = format.TimeUnit{Value: &format.MicroSeconds{}}

	// convertedTypes are how older writers name the logical types.
	convertedTypes = map[deprecated.ConvertedType]format.LogicalTypeValue{
		deprecated.UTF8:            &format.StringType{},
		deprecated.Enum:            &format.EnumType{},
		deprecated.Json:            &format.JsonType{},
		deprecated.Date:            &format.DateType{},
		deprecated.TimeMillis:      &format.TimeType{Unit: millis},
		deprecated.TimeMicros:      &format.TimeType{Unit: micros},
		deprecated.TimestampMillis: &format.TimestampType{IsAdjustedToUTC: true, Unit: millis},
		deprecated.TimestampMicros: &format.TimestampType{IsAdjustedToUTC: true, Unit: micros},
		deprecated.Uint32:          &format.IntType{BitWidth: 32},
		deprecated.Uint64:          &format.IntType{BitWidth: 64},
	}
)

func logicalTypeOf(element *format.SchemaElement) format.LogicalTypeValue {
	switch {
	case element.LogicalType.Value != nil, !element.ConvertedType.Valid:
		return element.LogicalType.Value
	case element.ConvertedType.V == deprecated.Decimal:
		return &format.DecimalType{Scale: element.Scale.V, Precision: element.Precision.V}
	}
	return convertedTypes[element.ConvertedType.V]
}
