package importer

import (
	"bufio"
	"encoding/csv"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"recs/internal/events/delivery"
	"recs/internal/files/input"
	"recs/internal/files/orderfile"
)

const (
	shownRejects = 5
	// A file stops once this many of its rows, and most of those read, are bad.
	hopelessRows = 1000
)

func (p *part) countReject(line int, reason error) {
	p.Rejected++
	if len(p.FirstRejects) < shownRejects {
		p.FirstRejects = append(p.FirstRejects, Reject{Line: line, Reason: reason.Error()})
	}
}

// stopIfHopeless takes the number of rejected rows that were the file's own fault.
func (p *part) stopIfHopeless(bad int) error {
	if bad < hopelessRows || 2*bad <= p.Read {
		return nil
	}
	first := p.FirstRejects[0]
	return fmt.Errorf("stopped, as %d of the first %d rows are bad; on line %d, %s; see how the file is read with "+
		"--dry-run", bad, p.Read, first.Line, first.Reason)
}

func (p *part) rejectRow(r *row) error {
	p.countReject(r.Line, r.reject)
	if p.rejects != nil {
		p.rejects.writeRow(r)
	}
	return p.stopIfHopeless(p.Rejected)
}

func (p *part) rejectEvent(refusal delivery.Refusal) {
	p.countReject(refusal.Line, refusal.Reason)
	if p.rejects != nil {
		p.rejects.writeEvent(refusal)
	}
}

// rejectsFile holds a file's bad rows in a form that can be mended and imported. It is made on the
// first one, and only its owner can read it: the rows keep all their columns. It never fails an import,
// since the bad rows are in their own file still; its troubles go into the file's result.
type rejectsFile struct {
	result    *FileResult
	dir, stem string
	// table is nil for events.
	table *input.Table

	tried    bool
	file     *os.File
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
	if err != nil {
		f.result.RejectsTrouble = err.Error()
		err = f.create(os.TempDir())
	}
	return err == nil
}

func (f *rejectsFile) create(dir string) error {
	path := filepath.Join(dir, f.stem+".jsonl")
	if f.table != nil {
		path = filepath.Join(dir, f.stem+".csv")
	}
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
		// The same separator, so that numbers are read the same way again.
		f.rows.Comma = f.table.Separator()
		f.writeCells([]string{input.ReasonColumn, "recs_file", "recs_file_line", orderfile.TurnColumn}, f.table.Header)
	}
	return nil
}

// A failed write is kept by the buffer, and flush reports it.
func (f *rejectsFile) writeEvent(refusal delivery.Refusal) {
	if f.ready() {
		_, _ = f.buffered.Write(delivery.AppendRejectLine(nil, refusal, f.result.Name))
	}
}

func (f *rejectsFile) writeRow(r *row) {
	if !f.ready() {
		return
	}
	occurrence, cells := r.occurrence, r.Cells
	if r.JSON != "" && r.Err != nil {
		// A record that could not be read has no cells.
		occurrence, cells = "", []string{r.JSON}
	}
	f.writeCells([]string{r.reject.Error(), f.result.Name, strconv.Itoa(r.Line), occurrence}, cells)
}

// writeCells puts recs's own columns first, and drops those of an earlier rejects file.
func (f *rejectsFile) writeCells(own, cells []string) {
	header := f.table.Header
	var guarded []string
	for _, cell := range own {
		guarded = append(guarded, input.Guard(cell))
	}
	for column, cell := range cells {
		if column >= len(header) || !strings.HasPrefix(header[column], "recs_") {
			guarded = append(guarded, input.Guard(cell))
		}
	}
	_ = f.rows.Write(guarded)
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
