package input

import (
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"
)

// eachRow visits a sheet's rows that hold anything. The values are raw, since
// the displayed ones round ids and spell dates by locale.
func (b *workbook) eachRow(s sheet, visit func(*Row) error) error {
	var visitErr error
	err := b.readPart(s.part, func(m *markup) error {
		reader := sheetReader{book: b, markup: m}
		return reader.each(func(row *Row) error {
			visitErr = visit(row)
			return visitErr
		})
	})
	if err != nil && visitErr == nil {
		return fmt.Errorf("sheet %.60q: %w", s.name, err)
	}
	return err
}

type sheetReader struct {
	book   *workbook
	markup *markup
	row    Row
	text   []byte
}

func (r *sheetReader) each(visit func(*Row) error) error {
	// The part is read to its end, where the archive's checksum is compared.
	inRows := false
	for {
		token, err := r.markup.nextOuterToken()
		switch {
		case errors.Is(err, io.EOF) && inRows:
			return errCutOff
		case errors.Is(err, io.EOF):
			return nil
		case err != nil:
			return fmt.Errorf("after row %d: %w", r.row.Line, err)
		}
		switch token := token.(type) {
		case xml.EndElement:
			inRows = inRows && token.Name.Local != "sheetData"
		case xml.StartElement:
			inRows = inRows || token.Name.Local == "sheetData"
			if !inRows || token.Name.Local != "row" {
				continue
			}
			if err := r.visitRow(token, visit); err != nil {
				return err
			}
		}
	}
}

func (r *sheetReader) visitRow(opening xml.StartElement, visit func(*Row) error) error {
	// A row without a number follows the one before.
	number, _ := strconv.Atoi(attribute(opening, "r"))
	r.row = Row{Line: max(number, r.row.Line+1), Cells: r.row.Cells[:0]}
	if r.row.Line > maxSheetRows {
		return fmt.Errorf("it has more than the limit of %d rows; save it as CSV", maxSheetRows)
	}
	if err := r.readCells(); err != nil {
		return fmt.Errorf("row %d: %w", r.row.Line, err)
	}
	if len(r.row.Cells) == 0 {
		return nil
	}
	if err := r.book.text.spend(int64(r.row.size() + len(r.row.Cells))); err != nil {
		return err
	}
	return visit(&r.row)
}

func (r *sheetReader) readCells() error {
	column := NoColumn
	size := 0
	for {
		token, err := r.markup.innerToken()
		if err != nil {
			return err
		}
		if closing, ok := token.(xml.EndElement); ok && closing.Name.Local == "row" {
			return nil
		}
		cell, ok := token.(xml.StartElement)
		if !ok || cell.Name.Local != "c" {
			continue
		}
		column = columnOf(attribute(cell, "r"), column+1)
		value, err := r.readValue(attribute(cell, "t"))
		if err != nil {
			return err
		}
		size += len(value)
		if size > MaxRowBytes {
			return errLongRow
		}
		if err := r.setCell(column, value); err != nil {
			return err
		}
	}
}

// columnOf counts from 0 the column of a reference such as AB12. It gives no more than MaxColumns.
func columnOf(reference string, otherwise int) int {
	const letters = 26
	number := 0
	for _, c := range strings.ToUpper(reference) {
		if c >= 'A' && c <= 'Z' {
			number = min(number*letters+int(c-'A')+1, MaxColumns+1)
		}
	}
	if number == 0 {
		return min(otherwise, MaxColumns)
	}
	return number - 1
}

func (r *sheetReader) readValue(kind string) (string, error) {
	var err error
	r.text, err = r.markup.appendText(r.text[:0], "c")
	if err != nil {
		return "", err
	}
	value := string(r.text)
	switch {
	case kind == "inlineStr":
		return unescapeRunes(value), nil
	case kind != "s" || value == "":
		return value, nil
	}
	number, err := strconv.Atoi(strings.TrimSpace(value))
	shared, found := r.book.shared.at(number)
	if err != nil || !found {
		return "", fmt.Errorf("the workbook is damaged: it has no shared string %.20q", value)
	}
	return shared, nil
}

// setCell passes over an empty cell, as a sheet may be formatted to its last column.
func (r *sheetReader) setCell(column int, value string) error {
	if value == "" {
		return nil
	}
	if column >= MaxColumns {
		return fmt.Errorf("it has a value past the limit of %d columns; delete those columns", MaxColumns)
	}
	r.row.padTo(column + 1)
	r.row.Cells[column] = value
	return nil
}
