// Package rawjson reads and writes JSON without reflection, which on the paths that handle
// millions of records would cost more than all the other work. Use struct tags everywhere else.
package rawjson

import (
	"bytes"
	"math"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

// Object appends one JSON object, on one line, to a buffer.
type Object struct {
	buffer   []byte
	hasField bool
}

// NewObject begins an object at the end of dst.
func NewObject(dst []byte) Object {
	return Object{buffer: append(dst, '{')}
}

// Close ends the object and returns the buffer.
func (o *Object) Close() []byte {
	return append(o.buffer, '}')
}

func (o *Object) separate() {
	if o.hasField {
		o.buffer = append(o.buffer, ',')
	}
	o.hasField = true
}

// key writes a name that needs no escaping, as every name chosen by recs does.
func (o *Object) key(name string) {
	o.separate()
	o.buffer = append(o.buffer, '"')
	o.buffer = append(o.buffer, name...)
	o.buffer = append(o.buffer, '"', ':')
}

// String adds a text field.
func (o *Object) String(name, text string) {
	o.key(name)
	o.buffer = AppendString(o.buffer, text)
}

// OptionalString adds a text field unless the text is empty.
func (o *Object) OptionalString(name, text string) {
	if text != "" {
		o.String(name, text)
	}
}

// Strings adds an array of texts.
func (o *Object) Strings(name string, texts []string) {
	o.key(name)
	o.buffer = append(o.buffer, '[')
	for i, text := range texts {
		if i > 0 {
			o.buffer = append(o.buffer, ',')
		}
		o.buffer = AppendString(o.buffer, text)
	}
	o.buffer = append(o.buffer, ']')
}

// Int adds a whole number.
func (o *Object) Int(name string, number int64) {
	o.key(name)
	o.buffer = strconv.AppendInt(o.buffer, number, 10)
}

// Float adds a finite number.
func (o *Object) Float(name string, number float64) {
	o.key(name)
	o.buffer = AppendFloat(o.buffer, number)
}

// Bool adds true or false.
func (o *Object) Bool(name string, value bool) {
	o.key(name)
	o.buffer = strconv.AppendBool(o.buffer, value)
}

// Flag adds true, or nothing.
func (o *Object) Flag(name string, set bool) {
	if set {
		o.Bool(name, true)
	}
}

// OptionalDate adds a time in epoch milliseconds as RFC 3339, unless it is 0.
func (o *Object) OptionalDate(name string, millis int64) {
	if millis != 0 {
		o.key(name)
		o.buffer = AppendDate(o.buffer, millis)
	}
}

// Append adds a field whose value is written by appendValue.
func (o *Object) Append(name string, appendValue func(dst []byte) []byte) {
	o.key(name)
	o.buffer = appendValue(o.buffer)
}

// Raw adds a value that is valid JSON already. Its name may be any text.
func (o *Object) Raw(name, value string) {
	o.separate()
	o.buffer = AppendString(o.buffer, name)
	o.buffer = append(o.buffer, ':')
	o.buffer = append(o.buffer, OneLine(value)...)
}

// AppendString appends text as a JSON string.
func AppendString(dst []byte, text string) []byte {
	// The only error is invalid UTF-8, which is still written, with replacement characters.
	dst, _ = jsontext.AppendQuote(dst, text)
	return dst
}

// AppendFloat appends a finite number. Most are whole, and those are far quicker to write.
func AppendFloat(dst []byte, number float64) []byte {
	whole := int64(number)
	if float64(whole) == number {
		return strconv.AppendInt(dst, whole, 10)
	}
	// Most have few decimals, and those are several times quicker to write as whole numbers.
	if units := math.Round(number * decimalUnit); units > 0 && units < 1e15 && units/decimalUnit == number {
		return appendDecimals(strconv.AppendInt(dst, whole, 10), int64(units)%decimalUnit)
	}
	return jsontext.AppendFloat(dst, number, 64)
}

const decimalUnit = 1_000_000

// appendDecimals appends a point and some millionths.
func appendDecimals(dst []byte, millionths int64) []byte {
	point := len(dst)
	// The leading 1 keeps the zeros after it, and gives way to the point.
	dst = strconv.AppendInt(dst, decimalUnit+millionths, 10)
	dst[point] = '.'
	return bytes.TrimRight(dst, "0")
}

var withoutBreaks = strings.NewReplacer("\n", "", "\r", "")

// OneLine drops the line breaks of valid JSON, in which they are never part of a value.
func OneLine(value string) string {
	if strings.IndexByte(value, '\n') < 0 && strings.IndexByte(value, '\r') < 0 {
		return value
	}
	return withoutBreaks.Replace(value)
}
