package parquet

import (
	"errors"
	"io"
	"slices"
)

// File is an open Parquet file. It is not safe for concurrent use.
type File struct {
	data   io.ReaderAt
	size   int64
	limits Limits
	root   *field
	groups []rowGroup
	// held is the size of the pages that the columns have in memory.
	held int
}

// Open reads a file's footer.
func Open(data io.ReaderAt, size int64, limits Limits) (*File, error) {
	footer, err := readFooter(data, size)
	if err != nil {
		return nil, err
	}
	root, err := readSchema(footer.Schema, limits)
	if err != nil {
		return nil, explain(err)
	}
	if len(root.columns) == 0 {
		return nil, explain(errMisfit)
	}
	for _, group := range footer.RowGroups {
		if len(group.Chunks) != len(root.columns) || group.Rows < 0 {
			return nil, explain(errors.New("a row group does not fit the schema"))
		}
	}
	return &File{data: data, size: size, limits: limits, root: root, groups: footer.RowGroups}, nil
}

// Names are those of the outermost fields.
func (f *File) Names() []string {
	var names []string
	for _, child := range f.root.children {
		names = append(names, child.name)
	}
	return names
}

// IsNested reports whether any field is a list, a map, a struct or JSON.
func (f *File) IsNested() bool {
	return slices.ContainsFunc(f.root.children, func(child *field) bool {
		return child.shape != scalarShape || child.columns[0].valueType.notation == embedded
	})
}

// Cells visits the rows of a file that is not nested. A null is empty, and the slice is reused.
// In a row over the limit, the cells that do not fit are empty.
func (f *File) Cells(visit func(cells []string, tooLong bool) error) error {
	row := cellWriter{columns: f.root.columns, limit: f.limits.RowBytes}
	return f.eachRow(row.write, func() error { return visit(row.cells, row.tooLong) })
}

// Records visits the rows as JSON objects, without the fields that are null. The slice is reused.
// A row over the limit is cut off somewhere beyond it.
func (f *File) Records(visit func(object []byte) error) error {
	record := jsonWriter{limit: f.limits.RowBytes}
	write := func() error {
		record.text = record.text[:0]
		return record.write(f.root)
	}
	return f.eachRow(write, func() error { return visit(record.text) })
}

// eachRow keeps the file's errors, which come from read, apart from those of visit.
func (f *File) eachRow(read, visit func() error) error {
	for _, group := range f.groups {
		if err := f.begin(group); err != nil {
			return explain(err)
		}
		for left := group.Rows; left > 0; left-- {
			if err := read(); err != nil {
				return explain(err)
			}
			if !f.isAtEndOfRow(left == 1) {
				return explain(errMisfit)
			}
			if err := visit(); err != nil {
				return err
			}
		}
	}
	return nil
}

func (f *File) begin(group rowGroup) error {
	for i, column := range f.root.columns {
		if err := column.begin(f, group.Chunks[i]); err != nil {
			return err
		}
	}
	if !f.isAtEndOfRow(group.Rows == 0) {
		return errMisfit
	}
	return nil
}

// isAtEndOfRow reports whether every column is at the start of another row, or has ended with the last.
func (f *File) isAtEndOfRow(isLast bool) bool {
	for _, column := range f.root.columns {
		if column.levels.repetition != 0 || isLast != (column.left == 0) {
			return false
		}
	}
	return true
}
