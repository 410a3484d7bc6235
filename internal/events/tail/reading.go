package tail

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"math"
	"strings"

	"recs/internal/base/advice"
	"recs/internal/files/input"
)

const (
	batchBytes   = 4 << 20
	batchRecords = 20_000
)

// reading is one pass over a file, from a place.
type reading struct {
	file     *logFile
	from     place
	isRecord input.IsRecord
	deliver  func([]input.Record) error
	// commit saves a place whose records have been delivered.
	commit func(place) error

	trail    *trail
	bookmark input.Bookmark
	batch    []input.Record
	size     int
	// handOverErr is what deliver or commit failed with, as opposed to the file.
	handOverErr error
}

// readGrowing leaves a last line that may yet become a record.
func (r *reading) readGrowing() error {
	if r.file.isCompressed() {
		return advice.Errorf("%s is compressed, and cannot be followed; import it without %s",
			r.file.name, advice.Named("follow"))
	}
	end, err := r.file.afterLastLineEnd(r.from.Offset)
	if err != nil {
		return err
	}
	end, err = r.pastLastLine(end)
	if err != nil {
		return err
	}
	return r.readUpTo(end)
}

// pastLastLine moves an offset past the unended line that begins there, if more bytes cannot change its records.
func (r *reading) pastLastLine(start int64) (int64, error) {
	end := r.file.stamp.Size
	if start >= end {
		return start, nil
	}
	last, err := r.file.bytesBefore(end)
	if err != nil {
		return 0, err
	}
	// It may be half of a line end.
	if bytes.HasSuffix(last, []byte("\r")) {
		end--
	}
	trial := input.Bookmark{InLongLine: start == r.from.Offset && r.from.Bookmark.InLongLine}
	line := bufio.NewReader(io.NewSectionReader(r.file.file, start, end-start))
	if err := parseLine(&trial, line, io.Discard, r.isRecord, func(input.Record) error { return nil }); err != nil {
		return 0, err
	}
	if trial.Torn {
		return start, nil
	}
	return end, nil
}

// readFinished reads all that is left. Damage to a compressed file comes as one bad record.
func (r *reading) readFinished() error {
	r.bookmark = r.from.Bookmark
	err := r.readUpTo(math.MaxInt64)
	switch {
	case err == nil || r.handOverErr != nil || errors.Is(err, errUnsettled) || !r.file.isCompressed():
		return err
	case r.file.isFresh():
		return errUnsettled
	}
	damage := input.Record{
		Line:   r.bookmark.Lines + 1,
		Err:    fmt.Errorf("the rest of %s cannot be read: %w", r.file.name, err),
		Prefix: r.bookmark.Prefix,
	}
	return r.deliver(append(r.batch, damage))
}

func (r *reading) readUpTo(end int64) error {
	if end <= r.from.Offset {
		return nil
	}
	return r.file.readFrom(r.from.Offset, func(passed *trail, rest io.Reader) error {
		if !passed.leadsTo(r.from) {
			return errUnsettled
		}
		r.trail = passed
		r.bookmark = r.from.Bookmark
		return r.readLines(bufio.NewReaderSize(io.LimitReader(rest, end-r.from.Offset), 1<<16))
	})
}

func (r *reading) readLines(content *bufio.Reader) error {
	for {
		_, err := content.Peek(1)
		if errors.Is(err, io.EOF) {
			return r.flush()
		}
		if err != nil {
			return err
		}
		if err := parseLine(&r.bookmark, content, r.trail, r.isRecord, r.add); err != nil {
			return err
		}
		if r.size >= batchBytes || len(r.batch) >= batchRecords {
			if err := r.flush(); err != nil {
				return err
			}
		}
	}
}

// add delivers within a line only if that has far more records than a batch.
func (r *reading) add(record input.Record) error {
	record.JSON = strings.Clone(record.JSON)
	r.batch = append(r.batch, record)
	r.size += len(record.JSON)
	if r.size >= 2*batchBytes || len(r.batch) >= 2*batchRecords {
		return r.deliverBatch()
	}
	return nil
}

// flush delivers the batch and saves the place, which must be between lines.
func (r *reading) flush() error {
	if err := r.deliverBatch(); err != nil {
		return err
	}
	reached := r.trail.place()
	reached.Inode = r.from.Inode
	reached.Bookmark = r.bookmark
	r.handOverErr = r.commit(reached)
	return r.handOverErr
}

func (r *reading) deliverBatch() error {
	// A file that was truncated while it was read has given bytes of two logs.
	if !r.file.isCompressed() {
		holds, err := r.file.holds(r.trail.place())
		if err != nil {
			return err
		}
		if !holds {
			return errUnsettled
		}
	}
	if len(r.batch) == 0 {
		return nil
	}
	r.handOverErr = r.deliver(r.batch)
	r.batch = nil
	r.size = 0
	return r.handOverErr
}
