package parquet

import (
	"bytes"
	"encoding/binary"
	"encoding/hex"
	"fmt"
	"math"
	"math/big"
	"slices"
	"strconv"
	"time"
	"unicode/utf8"
)

const (
	secondsPerDay = 24 * 60 * 60

	// overflow stands for infinity, for which JSON has no word. No column of numbers takes it.
	overflow = "1e999"

	// maxDecimalDigits and maxDecimalBytes are those of the widest decimal, BigQuery's BIGNUMERIC.
	maxDecimalDigits = 77
	maxDecimalBytes  = 32
)

func spellText(text, value []byte) []byte {
	return append(text, value...)
}

// spellBinary allows for the writers that do not mark their text as such.
func spellBinary(text, value []byte) []byte {
	if utf8.Valid(value) && bytes.IndexByte(value, 0) < 0 {
		return append(text, value...)
	}
	return hex.AppendEncode(text, value)
}

func spellUUID(text, value []byte) []byte {
	return fmt.Appendf(text, "%x-%x-%x-%x-%x", value[:4], value[4:6], value[6:8], value[8:10], value[10:])
}

func spellBoolean(text, value []byte) []byte {
	return strconv.AppendBool(text, value[0] != 0)
}

func signed(value []byte) int64 {
	if len(value) == 4 {
		return int64(int32(binary.LittleEndian.Uint32(value)))
	}
	return int64(binary.LittleEndian.Uint64(value))
}

func spellSigned(text, value []byte) []byte {
	return strconv.AppendInt(text, signed(value), 10)
}

func spellUnsigned(text, value []byte) []byte {
	if len(value) == 4 {
		return strconv.AppendUint(text, uint64(binary.LittleEndian.Uint32(value)), 10)
	}
	return strconv.AppendUint(text, binary.LittleEndian.Uint64(value), 10)
}

func spellDouble(text, value []byte) []byte {
	number := math.Float64frombits(binary.LittleEndian.Uint64(value))
	// Above this a double has lost digits, and the exponent keeps it from passing for an id.
	const exactLimit = 1 << 53
	if math.Abs(number) >= exactLimit && !math.IsInf(number, 0) {
		return strconv.AppendFloat(text, number, 'E', 15, 64)
	}
	// Any further digits of a fraction are the noise of arithmetic, as in 0.30000000000000004.
	const sureDigits = 15
	spelt := appendNumber(text, number, 64)
	if len(spelt)-len(text) <= sureDigits || number == math.Trunc(number) {
		return spelt
	}
	return strconv.AppendFloat(text, number, 'g', sureDigits, 64)
}

func spellFloat(text, value []byte) []byte {
	return appendNumber(text, float64(math.Float32frombits(binary.LittleEndian.Uint32(value))), 32)
}

func spellFloat16(text, value []byte) []byte {
	const fractionBits, notFinite, bias = 10, 0x1f, 15
	bits := int(binary.LittleEndian.Uint16(value))
	exponent := bits >> fractionBits & notFinite
	fraction := bits & (1<<fractionBits - 1)
	if exponent == notFinite {
		return text
	}
	if exponent > 0 {
		fraction += 1 << fractionBits
	}
	if bits > math.MaxInt16 {
		fraction = -fraction
	}
	return appendNumber(text, math.Ldexp(float64(fraction), max(exponent, 1)-bias-fractionBits), 32)
}

// appendNumber appends nothing for NaN, which is how pandas says that there is no value.
func appendNumber(text []byte, number float64, bits int) []byte {
	switch {
	case math.IsNaN(number):
		return text
	case math.IsInf(number, 1):
		return append(text, overflow...)
	case math.IsInf(number, -1):
		return append(text, "-"+overflow...)
	}
	return strconv.AppendFloat(text, number, 'f', -1, bits)
}

// decimalSpeller drops the zeros that end a fraction, so that an id in a column such as NUMERIC(38, 9) is whole.
func decimalSpeller(scale int, isBytes bool) speller {
	spellUnscaled := spellSigned
	if isBytes {
		spellUnscaled = spellBigEndian
	}
	return func(text, value []byte) []byte {
		if len(value) == 0 || len(value) > maxDecimalBytes {
			return append(text, overflow...)
		}
		firstDigit := len(text)
		text = spellUnscaled(text, value)
		if text[firstDigit] == '-' {
			firstDigit++
		}
		for len(text)-firstDigit <= scale {
			text = slices.Insert(text, firstDigit, '0')
		}
		text = slices.Insert(text, len(text)-scale, '.')
		return bytes.TrimSuffix(bytes.TrimRight(text, "0"), []byte("."))
	}
}

// spellBigEndian spells a number in two's complement.
func spellBigEndian(text, value []byte) []byte {
	small := int64(int8(value[0]))
	for _, next := range value[1:] {
		if small<<8>>8 != small {
			return spellHuge(text, value)
		}
		small = small<<8 | int64(next)
	}
	return strconv.AppendInt(text, small, 10)
}

func spellHuge(text, value []byte) []byte {
	number := new(big.Int).SetBytes(value)
	if int8(value[0]) < 0 {
		number.Sub(number, new(big.Int).Lsh(big.NewInt(1), uint(8*len(value))))
	}
	return number.Append(text, 10)
}

func spellDate(text, value []byte) []byte {
	return time.Unix(signed(value)*secondsPerDay, 0).UTC().AppendFormat(text, time.DateOnly)
}

// timeNotation appends a time that is in UTC.
type timeNotation func(text []byte, at time.Time) []byte

func appendInstant(text []byte, at time.Time) []byte {
	return at.AppendFormat(text, time.RFC3339Nano)
}

// appendLocal names no zone, so that the operator's applies. Only the standard layouts are formatted quickly.
func appendLocal(text []byte, at time.Time) []byte {
	text = appendInstant(text, at)
	text[bytes.LastIndexByte(text, 'T')] = ' '
	return text[:len(text)-len("Z")]
}

func appendClock(text []byte, at time.Time) []byte {
	return at.AppendFormat(text, "15:04:05.999999999")
}

func timeSpeller(unit time.Duration, appendTime timeNotation) speller {
	perSecond := int64(time.Second / unit)
	return func(text, value []byte) []byte {
		count := signed(value)
		return appendTime(text, time.Unix(count/perSecond, count%perSecond*int64(unit)).UTC())
	}
}

// spellInt96 takes nanoseconds and a Julian day for UTC, as Spark and Hive write them.
func spellInt96(text, value []byte) []byte {
	const julianDayOf1970 = 2440588
	nanos := signed(value[:8])
	days := signed(value[8:]) - julianDayOf1970
	return appendInstant(text, time.Unix(days*secondsPerDay, nanos).UTC())
}
