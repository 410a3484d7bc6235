package importer

import (
	"bufio"
	"encoding/csv"
	"errors"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"recs/internal/events/delivery"
	"recs/internal/files/input"
	"recs/internal/files/orderfile"
)

// ownColumnPrefix begins the names of the columns that a rejects file puts before those of the table.
const ownColumnPrefix = "recs_"

// ownCells are the values of those columns.
type ownCells struct {
	reason, file, fileLine, lineNumber string
}

var ownHeader = ownCells{
	reason:     input.ReasonColumn,
	file:       "recs_file",
	fileLine:   "recs_file_line",
	lineNumber: orderfile.NumberColumn,
}

// rejectsFile holds a file's bad rows in a form that can be mended and imported. It is made on the
// first one, and only its owner can read it: the rows keep all their columns. It never fails an import,
// since the bad rows are in their own file still; its troubles go into the file's result.
type rejectsFile struct {
	result    *FileResult
	dir, stem string
	// table is nil for events, which are written as JSON Lines and not as CSV.
	table *input.Table

	tried bool
	file  *os.File
	// buffered keeps the error of a failed write, and flush reports it.
	buffered *bufio.Writer
	rows     *csv.Writer
}

// ready makes the file if need be, in the temporary folder if its own cannot be written to.
func (f *rejectsFile) ready() bool {
	if f.tried {
		return f.file != nil
	}
	f.tried = true
	err := f.create(f.dir)
	if err == nil {
		return true
	}
	f.result.RejectsTrouble = err.Error()
	return f.create(os.TempDir()) == nil
}

func (f *rejectsFile) create(dir string) error {
	extension := ".csv"
	if f.table == nil {
		extension = ".jsonl"
	}
	path := filepath.Join(dir, f.stem+extension)
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	f.result.RejectsFile = path
	f.file = file
	f.buffered = bufio.NewWriter(file)
	if f.table != nil {
		f.rows = csv.NewWriter(f.buffered)
		// The separator is the table's own, so that numbers are read the same way again.
		f.rows.Comma = f.table.Separator()
		f.writeCells(ownHeader, f.table.Header)
	}
	return nil
}

func (f *rejectsFile) writeEvent(refusal delivery.Refusal) {
	if f.ready() {
		_, _ = f.buffered.Write(delivery.AppendRejectLine(nil, refusal, f.result.Name))
	}
}

func (f *rejectsFile) writeRow(r *row, reason string) {
	if !f.ready() {
		return
	}
	own := ownCells{reason: reason, file: f.result.Name, fileLine: strconv.Itoa(r.from.Line)}
	if r.from.JSON != "" && r.from.Err != nil {
		// A record that could not be read has no cells.
		f.writeCells(own, []string{r.from.JSON})
		return
	}
	own.lineNumber = r.lineNumber
	f.writeCells(own, r.from.Cells)
}

// writeCells puts recs's own columns first, and drops those of an earlier rejects file.
func (f *rejectsFile) writeCells(own ownCells, cells []string) {
	header := f.table.Header
	record := []string{own.reason, own.file, own.fileLine, own.lineNumber}
	for column, cell := range cells {
		wasOwn := column < len(header) && strings.HasPrefix(header[column], ownColumnPrefix)
		if !wasOwn {
			record = append(record, cell)
		}
	}
	for i, cell := range record {
		record[i] = input.Guard(cell)
	}
	_ = f.rows.Write(record)
}

func (f *rejectsFile) flush() {
	if f.file == nil {
		return
	}
	if f.rows != nil {
		f.rows.Flush()
	}
	if err := errors.Join(f.buffered.Flush(), f.file.Sync()); err != nil {
		f.result.RejectsTrouble = "some of them could not be written: " + err.Error()
	}
}

func (f *rejectsFile) close() {
	f.flush()
	if f.file != nil {
		_ = f.file.Close()
	}
}
