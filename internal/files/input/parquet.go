package input

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"unicode/utf8"

	"recs/internal/files/input/parquet"
)

var (
	parquetLimits = parquet.Limits{Columns: MaxColumns, Depth: MaxDepth, RowBytes: MaxRowBytes}

	errRowTooLong = fmt.Errorf("the row is longer than the limit of %d MiB", MaxRowBytes>>20)
	errRowNotText = errors.New("the row has text that is not UTF-8, which Parquet requires; export it again")
)

// parquetFormat is a table if its file is flat, and else what the same records are in JSON.
// Its lines are the numbers of its rows.
type parquetFormat struct{}

func (parquetFormat) holds(file *File, _ Options) (bool, error) {
	return file.isParquet()
}

// isParquet looks beyond the magic bytes, since a header such as PARENT_SKU begins with them too.
func (f *File) isParquet() (bool, error) {
	const opening = 16
	isBinary := func(c byte) bool { return c < ' ' && c != '\t' && c != '\n' && c != '\r' }
	var found bool
	err := f.Bytes(func(content *bufio.Reader) error {
		start, _ := content.Peek(opening)
		hasMagic := bytes.HasPrefix(start, []byte(parquet.Magic)) ||
			bytes.HasPrefix(start, []byte(parquet.EncryptedMagic))
		found = hasMagic && slices.ContainsFunc(start, isBinary)
		return nil
	})
	return found, err
}

func (f *File) isNestedParquet() (bool, error) {
	var isNested bool
	err := f.openParquet(func(opened *parquet.File) error {
		isNested = opened.IsNested()
		return nil
	})
	return isNested, err
}

func (parquetFormat) probe(file *File, options Options, vocabulary Vocabulary) (layout, error) {
	var names []string
	var isNested bool
	err := file.openParquet(func(opened *parquet.File) error {
		names = opened.Names()
		isNested = opened.IsNested()
		return nil
	})
	if err != nil {
		return layout{}, err
	}
	if isNested {
		return jsonFormat{}.probe(file, options, vocabulary)
	}
	for _, partition := range file.partitions(names) {
		names = append(names, partition.column)
	}
	trimCells(names)
	return layout{heading: heading{names: names}, rows: file.parquetRows, pointDecimal: true}, nil
}

func (f *File) parquetRows(visit func(*Row) error) error {
	return f.openParquet(func(opened *parquet.File) error {
		partitions := f.partitions(opened.Names())
		var row Row
		return opened.Cells(func(cells []string, tooLong bool) error {
			row.Line++
			row.Cells = append(row.Cells[:0], cells...)
			for _, partition := range partitions {
				row.Cells = append(row.Cells, partition.value)
			}
			row.Err = mendText(row.Cells)
			if tooLong {
				row.Err = errRowTooLong
			}
			return visit(&row)
		})
	})
}

// mendText replaces bad bytes so that the row can be shown, and says if there were any.
func mendText(cells []string) error {
	var err error
	for column, cell := range cells {
		if !utf8.ValidString(cell) {
			cells[column] = strings.ToValidUTF8(cell, string(utf8.RuneError))
			err = errRowNotText
		}
	}
	return err
}

// parquetRecords reads each row as a line of JSON Lines.
func (f *File) parquetRecords(isRecord IsRecord, visit func(Record) error) error {
	return f.openParquet(func(opened *parquet.File) error {
		partitions := f.partitions(opened.Names())
		reader := recordReader{isRecord: isRecord, visit: visit}
		line := 0
		return opened.Records(func(object []byte) error {
			line++
			text := string(withPartitions(object, partitions))
			if len(text) > MaxRowBytes {
				return reader.emit(Record{Line: line, JSON: excerpt(text), Err: errTooLong})
			}
			reader.window = windowOn(text, line)
			return reader.readAll()
		})
	})
}

// openParquet gives read the file, which may itself be compressed.
func (f *File) openParquet(read func(*parquet.File) error) error {
	return f.open(func(file *os.File) error {
		info, err := file.Stat()
		if err != nil {
			return err
		}
		magic := make([]byte, len(zstdMagic))
		if _, err := file.ReadAt(magic, 0); err != nil {
			return err
		}
		if !IsCompressed(magic) {
			return f.readParquet(file, info.Size(), read)
		}
		limit := allowanceFor(info.Size()).limit
		// Unpacking one byte too many shows that the file is over the limit.
		var unpacked *File
		err = f.Bytes(func(content *bufio.Reader) (err error) {
			unpacked, err = spool(f.Name, io.LimitReader(content, limit+1))
			return err
		})
		if err != nil {
			return err
		}
		defer unpacked.close()
		if unpacked.Size > limit {
			return fmt.Errorf("it unpacks to more than the limit of %d MiB; unpack it to import it", limit>>20)
		}
		return f.readParquet(unpacked.spooled, unpacked.Size, read)
	})
}

func (f *File) readParquet(data io.ReaderAt, size int64, read func(*parquet.File) error) error {
	f.Position.Store(0)
	opened, err := parquet.Open(&meteredFile{data: data, count: &f.Position}, size, parquetLimits)
	if err != nil {
		return err
	}
	return read(opened)
}
