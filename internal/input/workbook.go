package input

import (
	"bufio"
	"errors"
	"fmt"
	"slices"

	"github.com/xuri/excelize/v2"
)

// days1904 is the gap between the two calendars that a workbook may count days in.
const days1904 = 1462

// openWorkbook gives read a workbook that is within the size limit.
func (f *File) openWorkbook(read func(*excelize.File) error) error {
	return f.Bytes(func(content *bufio.Reader) error {
		// Raw values, since the displayed ones round ids and spell dates by locale.
		book, err := excelize.OpenReader(content, excelize.Options{RawCellValue: true, UnzipSizeLimit: MaxWorkbookBytes})
		if err != nil {
			return fmt.Errorf("it is not an .xlsx workbook within the limit of %d GiB unpacked (%w); save it as CSV", MaxWorkbookBytes>>30, err)
		}
		defer book.Close()
		return read(book)
	})
}

func eachSheetRow(book *excelize.File, sheet string, visit func(*Row) error) error {
	rows, err := book.Rows(sheet)
	if err != nil {
		return err
	}
	defer rows.Close()
	for row := (Row{Line: 1}); rows.Next(); row.Line++ {
		if row.Cells, err = rows.Columns(); err != nil {
			return fmt.Errorf("row %d: %w", row.Line, err)
		}
		row.Err = nil
		if err := visit(&row); err != nil {
			return err
		}
	}
	return rows.Error()
}

// probeWorkbook takes the sheet whose header is best understood.
func (t *Table) probeWorkbook(vocabulary Vocabulary) error {
	return t.File.openWorkbook(func(book *excelize.File) error {
		sheets := book.GetSheetList()
		if wanted := t.options.Sheet; wanted != "" {
			if !slices.Contains(sheets, wanted) {
				return fmt.Errorf("it has no sheet %q, only %q", wanted, sheets)
			}
			sheets = []string{wanted}
		}
		var best heading
		var chosen []string
		for _, sheet := range sheets {
			found, err := t.findHeading(vocabulary, func(visit func(*Row) error) error { return eachSheetRow(book, sheet, visit) })
			switch {
			case err != nil:
				return err
			case found.known > best.known || best.cells == nil:
				best, chosen = found, []string{sheet}
			case found.known == best.known && found.known > 1:
				chosen = append(chosen, sheet)
			}
		}
		if len(chosen) != 1 {
			return fmt.Errorf("the sheets %q could each be meant; name one with --sheet", chosen)
		}
		properties, err := book.GetWorkbookProps()
		if properties.Date1904 != nil && *properties.Date1904 {
			t.serialShift = days1904
		}
		t.heading, t.pointDecimal = best, true
		t.rows = func(visit func(*Row) error) error {
			return t.File.openWorkbook(func(book *excelize.File) error { return eachSheetRow(book, chosen[0], visit) })
		}
		return err
	})
}

var errOldWorkbook = errors.New("it is an old or password-protected Excel file; save it as .xlsx or CSV")
