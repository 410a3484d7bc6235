package input

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"

	"recs/internal/base/advice"
)

const (
	zipMagic = "PK\x03\x04"
	// oldWorkbookMagic begins an .xls file, and also an .xlsx file that has a password.
	oldWorkbookMagic = "\xd0\xcf\x11\xe0"
	// days1904 is the gap between the two calendars that a workbook may count days in.
	days1904 = 1462
)

// workbookFormat is one sheet of an .xlsx file.
type workbookFormat struct{}

func (workbookFormat) holds(file *File, _ Options) (bool, error) {
	isOld, err := file.beginsWith(oldWorkbookMagic)
	if err != nil {
		return false, err
	}
	if isOld {
		return false, errors.New("it is an old or password-protected Excel file; save it as .xlsx or CSV")
	}
	return file.beginsWith(zipMagic)
}

func (workbookFormat) probe(file *File, options Options, vocabulary Vocabulary) (layout, error) {
	found := layout{pointDecimal: true}
	err := file.openWorkbook(func(book *workbook) error {
		chosen, header, err := chooseSheet(book, options, vocabulary)
		if err != nil {
			return err
		}
		if book.from1904 {
			found.dayShift = days1904
		}
		found.heading = header
		found.rows = func(visit func(*Row) error) error {
			return file.openWorkbook(func(book *workbook) error { return book.eachRow(chosen, visit) })
		}
		return nil
	})
	return found, err
}

// chooseSheet takes the sheet whose header is best understood.
func chooseSheet(book *workbook, options Options, vocabulary Vocabulary) (sheet, heading, error) {
	candidates, err := sheetsNamed(book.sheets, options.Sheet)
	if err != nil {
		return sheet{}, heading{}, err
	}
	var best heading
	var chosen []sheet
	for _, candidate := range candidates {
		rows := func(visit func(*Row) error) error { return book.eachRow(candidate, visit) }
		found, err := findHeading(rows, options, vocabulary)
		switch {
		case err != nil && len(candidates) > 1:
			err = advice.Errorf("%w; if another sheet is meant, name it with %s", err, advice.Named(sheetOption))
			return sheet{}, heading{}, err
		case err != nil:
			return sheet{}, heading{}, err
		case found.known > best.known || len(best.names) == 0:
			best = found
			chosen = []sheet{candidate}
		case found.known == best.known && found.known > 1:
			chosen = append(chosen, candidate)
		}
	}
	if len(chosen) != 1 {
		err := advice.Errorf("the sheets %q could each be meant; name one with %s",
			sheetNames(chosen), advice.Named(sheetOption))
		return sheet{}, heading{}, err
	}
	return chosen[0], best, nil
}

// sheetsNamed is the one sheet with a name, or all of them if the name is empty.
func sheetsNamed(sheets []sheet, name string) ([]sheet, error) {
	if name == "" {
		return sheets, nil
	}
	for _, candidate := range sheets {
		if candidate.name == name {
			return []sheet{candidate}, nil
		}
	}
	return nil, fmt.Errorf("it has no sheet %q, only %q", name, sheetNames(sheets))
}

func sheetNames(sheets []sheet) []string {
	var names []string
	for _, s := range sheets {
		names = append(names, s.name)
	}
	return names
}

// openWorkbook gives read the workbook, which may itself be compressed.
func (f *File) openWorkbook(read func(*workbook) error) error {
	return f.open(func(file *os.File) error {
		info, err := file.Stat()
		if err != nil {
			return err
		}
		allowed := allowanceFor(info.Size())
		magic := make([]byte, len(zstdMagic))
		if _, err := file.ReadAt(magic, 0); err != nil {
			return err
		}
		if !IsCompressed(magic) {
			return f.readWorkbook(file, info.Size(), allowed, read)
		}
		unpacked, err := f.unpack(allowed)
		if err != nil {
			return err
		}
		defer unpacked.close()
		return f.readWorkbook(unpacked.spooled, unpacked.Size, allowed, read)
	})
}

// unpack makes a decompressed copy, as a zip archive is read from its end.
func (f *File) unpack(allowed allowance) (*File, error) {
	var unpacked *File
	err := f.Bytes(func(content *bufio.Reader) (err error) {
		unpacked, err = spool(f.Name, io.LimitReader(content, allowed.limit+1))
		return err
	})
	if err != nil {
		return nil, err
	}
	if err := allowed.spend(unpacked.Size); err != nil {
		unpacked.close()
		return nil, err
	}
	return unpacked, nil
}

func (f *File) readWorkbook(data io.ReaderAt, size int64, allowed allowance, read func(*workbook) error) error {
	f.Position.Store(0)
	book, err := openXLSX(&meteredFile{data: data, count: &f.Position}, size, allowed)
	if err != nil {
		return err
	}
	return read(book)
}
