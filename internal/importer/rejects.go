package importer

import (
	"bufio"
	"cmp"
	"encoding/csv"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"recs/internal/cluster"
	"recs/internal/input"
	"recs/internal/orderfile"
)

const shownRejects = 5

// Reject is a row that was not imported.
type Reject struct {
	Line   int    `json:"line"`
	Reason string `json:"reason"`
}

func (p *part) reject(u *unit) error {
	if p.Rejected++; len(p.FirstRejects) < shownRejects {
		p.FirstRejects = append(p.FirstRejects, Reject{u.line, u.err.Error()})
	}
	if err := p.rejects.write(u); err != nil {
		return fmt.Errorf("save the rejected rows: %w; name another folder with --rejects-dir", err)
	}
	if first := p.FirstRejects[0]; p.Rejected >= hopelessRows && 2*p.Rejected > p.Read && p.Kind != following {
		return fmt.Errorf("stopped, as %d of the first %d rows are bad; on line %d, %s; see how the file is read with --dry-run", p.Rejected, p.Read, first.Line, first.Reason)
	}
	return nil
}

// rejectsFile holds a file's bad rows in a form that can be mended and imported. It is made
// on the first one, and only its owner can read it: the rows keep all their columns.
type rejectsFile struct {
	part      *part
	dir, stem string
	file      *os.File
	buffered  *bufio.Writer
	rows      *csv.Writer
}

func (r *rejectsFile) create() (err error) {
	extension := ".jsonl"
	if r.part.table != nil {
		extension = ".csv"
	}
	path := filepath.Join(r.dir, r.stem+extension)
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	if r.file, err = os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600); err != nil {
		return err
	}
	r.part.RejectsFile, r.buffered = path, bufio.NewWriter(r.file)
	if r.part.table == nil {
		return nil
	}
	// The same separator, so that numbers are read the same way again.
	r.rows = csv.NewWriter(r.buffered)
	r.rows.Comma = r.part.table.Separator()
	return r.writeRow([]string{input.ReasonColumn, "recs_file", "recs_file_line", orderfile.TurnColumn}, r.part.table.Header)
}

func (r *rejectsFile) write(u *unit) error {
	if r == nil {
		return nil
	}
	if r.file == nil {
		if err := r.create(); err != nil {
			return err
		}
	}
	if r.rows != nil && (u.row.JSON == "" || u.row.Err == nil) {
		return r.writeRow([]string{u.err.Error(), r.part.Name, strconv.Itoa(u.line), u.turn}, u.row.Cells)
	} else if r.rows != nil {
		return r.writeRow([]string{u.err.Error(), r.part.Name, strconv.Itoa(u.line), ""}, []string{u.row.JSON})
	}
	line := cluster.AppendString([]byte(`{"`+input.ReasonColumn+`":`), u.err.Error())
	line = strconv.AppendInt(cluster.AppendKey(cluster.AppendField(line, "recs_file", r.part.Name), "recs_file_line"), int64(u.line), 10)
	if line = cluster.AppendKey(line, "record"); input.CheckObject(u.record) == nil {
		line = append(line, strings.ReplaceAll(u.record, "\n", "")...)
	} else {
		line = cluster.AppendString(line, u.record)
	}
	_, err := r.buffered.Write(append(line, "}\n"...))
	return err
}

// writeRow puts recs's own columns first, and drops those of an earlier rejects file.
func (r *rejectsFile) writeRow(row, cells []string) error {
	header := r.part.table.Header
	for column, cell := range cells {
		if column >= len(header) || !strings.HasPrefix(header[column], "recs_") {
			row = append(row, cell)
		}
	}
	for column, cell := range row {
		row[column] = input.Guard(cell)
	}
	return r.rows.Write(row)
}

func (r *rejectsFile) flush() error {
	if r.file == nil {
		return nil
	}
	if r.rows != nil {
		r.rows.Flush()
	}
	return cmp.Or(r.buffered.Flush(), r.file.Sync())
}

func (r *rejectsFile) close() error {
	if r.file == nil {
		return nil
	}
	if err := errors.Join(r.flush(), r.file.Close()); err != nil {
		return fmt.Errorf("save the rejected rows: %w", err)
	}
	return nil
}
