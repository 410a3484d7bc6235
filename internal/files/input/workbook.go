package input

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
)

// days1904 is the gap between the two calendars that a workbook may count days in.
const days1904 = 1462

var errOldWorkbook = errors.New("it is an old or password-protected Excel file; save it as .xlsx or CSV")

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
		defer Files{unpacked}.Close()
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
		Files{unpacked}.Close()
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

func (t *Table) probeWorkbook(vocabulary Vocabulary) error {
	return t.File.openWorkbook(func(book *workbook) error {
		chosen, header, err := t.chooseSheet(book, vocabulary)
		if err != nil {
			return err
		}
		if book.from1904 {
			t.serialShift = days1904
		}
		t.heading = header
		t.pointDecimal = true
		t.rows = func(visit func(*Row) error) error {
			return t.File.openWorkbook(func(book *workbook) error { return book.eachRow(chosen, visit) })
		}
		return nil
	})
}

// chooseSheet takes the sheet whose header is best understood.
func (t *Table) chooseSheet(book *workbook, vocabulary Vocabulary) (sheet, heading, error) {
	candidates := book.sheets
	if t.options.Sheet != "" {
		at := slices.Index(sheetNames(candidates), t.options.Sheet)
		if at < 0 {
			err := fmt.Errorf("it has no sheet %q, only %q", t.options.Sheet, sheetNames(candidates))
			return sheet{}, heading{}, err
		}
		candidates = candidates[at : at+1]
	}
	var best heading
	var chosen []sheet
	for _, candidate := range candidates {
		found, err := t.findHeading(vocabulary, func(visit func(*Row) error) error {
			return book.eachRow(candidate, visit)
		})
		switch {
		case err != nil && len(candidates) > 1:
			return sheet{}, heading{}, fmt.Errorf("%w; if another sheet is meant, name it with --sheet", err)
		case err != nil:
			return sheet{}, heading{}, err
		case found.known > best.known || best.cells == nil:
			best = found
			chosen = []sheet{candidate}
		case found.known == best.known && found.known > 1:
			chosen = append(chosen, candidate)
		}
	}
	if len(chosen) != 1 {
		err := fmt.Errorf("the sheets %q could each be meant; name one with --sheet", sheetNames(chosen))
		return sheet{}, heading{}, err
	}
	return chosen[0], best, nil
}

func sheetNames(sheets []sheet) []string {
	var names []string
	for _, s := range sheets {
		names = append(names, s.name)
	}
	return names
}
