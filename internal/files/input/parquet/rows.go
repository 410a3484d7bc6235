package parquet

import (
	"bytes"
	"encoding/json"
	"unicode/utf8"

	"recs/internal/base/rawjson"
)

// cellWriter spells the rows of a flat file.
type cellWriter struct {
	columns []*column
	limit   int

	cells   []string
	tooLong bool
	text    []byte
	ends    []int
}

// write takes a row off the columns. Its cells share one string.
func (w *cellWriter) write() error {
	w.text = w.text[:0]
	w.ends = w.ends[:0]
	w.tooLong = false
	for _, column := range w.columns {
		if column.hasValue() {
			w.add(column)
		}
		w.ends = append(w.ends, len(w.text))
		if err := column.advance(); err != nil {
			return err
		}
	}
	text := string(w.text)
	w.cells = w.cells[:0]
	start := 0
	for _, end := range w.ends {
		w.cells = append(w.cells, text[start:end])
		start = end
	}
	return nil
}

func (w *cellWriter) add(column *column) {
	value := column.current()
	if len(w.text)+len(value) > w.limit {
		w.tooLong = true
		return
	}
	w.text = column.valueType.spell(w.text, value)
}

// jsonWriter puts the entries of a row's columns together again.
type jsonWriter struct {
	limit int
	text  []byte
	spelt []byte
}

// put drops what comes after the limit, so that the rest of a long row is only passed over.
func (w *jsonWriter) put(text ...byte) {
	if len(w.text) <= w.limit {
		w.text = append(w.text, text...)
	}
}

// write takes a field's value off its columns.
func (w *jsonWriter) write(f *field) error {
	if f.isNull() {
		w.put([]byte("null")...)
		return f.skip()
	}
	switch f.shape {
	case objectShape:
		return w.writeObject(f)
	case listShape:
		return w.writeItems(f, '[', ']')
	case mapShape:
		return w.writeItems(f, '{', '}')
	default:
		return w.writeScalar(f.columns[0], f.columns[0].valueType.notation)
	}
}

func (f *field) isNull() bool {
	return f.columns[0].levels.definition < f.defined
}

// skip passes over a null or an empty list, which has one entry in each column.
func (f *field) skip() error {
	for _, column := range f.columns {
		if column.hasValue() {
			return errMisfit
		}
		if err := column.advance(); err != nil {
			return err
		}
	}
	return nil
}

func (w *jsonWriter) writeObject(object *field) error {
	w.put('{')
	isFirst := true
	for _, child := range object.children {
		if child.isNull() {
			if err := child.skip(); err != nil {
				return err
			}
			continue
		}
		if !isFirst {
			w.put(',')
		}
		isFirst = false
		w.put(child.key...)
		if err := w.write(child); err != nil {
			return err
		}
	}
	w.put('}')
	return nil
}

func (w *jsonWriter) writeItems(list *field, opening, closing byte) error {
	w.put(opening)
	leader := list.columns[0]
	if leader.levels.definition == list.defined {
		w.put(closing)
		return list.skip()
	}
	for {
		if err := w.writeItem(list); err != nil {
			return err
		}
		if leader.levels.repetition != list.repetition {
			w.put(closing)
			return nil
		}
		w.put(',')
	}
}

func (w *jsonWriter) writeItem(list *field) error {
	if list.shape == listShape {
		return w.write(list.children[0])
	}
	key, value := list.children[0], list.children[1]
	if err := w.writeScalar(key.columns[0], quoted); err != nil {
		return err
	}
	w.put(':')
	return w.write(value)
}

func (w *jsonWriter) writeScalar(column *column, notation notation) error {
	if !column.hasValue() {
		return errMisfit
	}
	if len(w.text) <= w.limit {
		value := column.current()
		w.spelt = column.valueType.spell(w.spelt[:0], value[:min(len(value), w.limit)])
		w.putSpelt(notation)
	}
	return column.advance()
}

func (w *jsonWriter) putSpelt(notation notation) {
	switch {
	case notation == bare && len(w.spelt) == 0:
		w.put([]byte("null")...)
	case notation == bare:
		w.put(w.spelt...)
	case !utf8.Valid(w.spelt):
		// Quoting would replace the bad bytes, and so hide them from the caller.
		w.put('"', 0xff, '"')
	case notation == embedded && json.Valid(w.spelt):
		w.put([]byte(rawjson.OneLine(string(bytes.TrimSpace(w.spelt))))...)
	default:
		w.text = rawjson.AppendString(w.text, string(w.spelt))
	}
}
