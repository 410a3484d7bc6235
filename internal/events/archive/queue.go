package archive

import (
	"bytes"
	"errors"
	"io"
	"os"
	"path/filepath"
	"sync"
	"time"
)

const (
	// chunkBytes is far more than the longest line.
	chunkBytes = 8 << 20
	// openingBytes hold a line up to its time of receipt.
	openingBytes = 64
)

// Queue reads what a Writer has committed, oldest first. Its place is not saved: after a restart the
// unfinished file is delivered again. Only Oldest is safe for concurrent use.
type Queue struct {
	writer *Writer
	dir    string

	mutex sync.Mutex
	place place
}

// place is how far a file of the queue was delivered.
type place struct {
	name   string
	offset int64
}

// Queue returns the writer's queue.
func (w *Writer) Queue() *Queue {
	return &Queue{writer: w, dir: QueueDir(w.options.DataDir)}
}

// Backlog is the number of bytes not yet delivered.
func (w *Writer) Backlog() int64 {
	return w.backlog.Load()
}

// Changed signals that there may be more to deliver.
func (q *Queue) Changed() <-chan struct{} {
	return q.writer.committed
}

// Peek returns the next whole lines, or none if all are delivered. They come again until they are given to Done.
func (q *Queue) Peek() (lines string, err error) {
	for {
		if q.place.name == "" {
			files, err := listFlat(q.dir)
			if err != nil || len(files) == 0 {
				return "", err
			}
			q.moveTo(place{name: filepath.Base(files[0].Path)})
		}
		chunk, isOpen, err := q.read(q.place, chunkBytes)
		if err != nil {
			return "", err
		}
		whole := bytes.LastIndexByte(chunk, '\n') + 1
		switch {
		case whole > 0 || isOpen:
			return string(chunk[:whole]), nil
		case len(chunk) > 0:
			// A torn end, which was never acknowledged.
			q.advance(len(chunk))
		default:
			if err := os.Remove(filepath.Join(q.dir, q.place.name)); err != nil {
				return "", err
			}
			q.moveTo(place{})
		}
	}
}

// Done says that the lines from the last Peek are delivered.
func (q *Queue) Done(lines string) {
	q.advance(len(lines))
}

func (q *Queue) advance(bytes int) {
	q.moveTo(place{name: q.place.name, offset: q.place.offset + int64(bytes)})
	q.writer.backlog.Add(-int64(bytes))
}

func (q *Queue) moveTo(next place) {
	q.mutex.Lock()
	defer q.mutex.Unlock()
	q.place = next
}

// read returns up to limit durable bytes, and whether the writer still has the file open.
func (q *Queue) read(from place, limit int64) (chunk []byte, isOpen bool, err error) {
	q.writer.mutex.Lock()
	open := q.writer.open
	q.writer.mutex.Unlock()

	file, err := os.Open(filepath.Join(q.dir, from.name))
	if err != nil {
		return nil, false, err
	}
	defer file.Close()
	size := open.durable
	if open.name != from.name {
		info, err := file.Stat()
		if err != nil {
			return nil, false, err
		}
		size = info.Size()
	}
	chunk = make([]byte, min(max(size-from.offset, 0), limit))
	length, err := file.ReadAt(chunk, from.offset)
	if errors.Is(err, io.EOF) {
		err = nil
	}
	return chunk[:length], open.name == from.name, err
}

// Oldest is when the oldest event that is not delivered was received, or zero if there is none.
func (q *Queue) Oldest() time.Time {
	q.mutex.Lock()
	current := q.place
	q.mutex.Unlock()

	files, _ := listFlat(q.dir)
	for _, file := range files {
		from := place{name: filepath.Base(file.Path)}
		if from.name == current.name {
			from = current
		}
		// A file that cannot be read was delivered and removed just now.
		opening, _, _ := q.read(from, openingBytes)
		if entry, _ := ParseLine(string(opening)); entry.Received != 0 {
			return time.UnixMilli(entry.Received)
		}
	}
	return time.Time{}
}

// Scrub takes the lines for which drop holds out of the queue. The open file must have none.
func (q *Queue) Scrub(drop func(line string) bool) error {
	files, err := listFlat(q.dir)
	if err != nil {
		return err
	}
	if err := removeDrafts(q.dir); err != nil {
		return err
	}
	for _, file := range files {
		if err := q.scrubFile(file, drop); err != nil {
			return err
		}
	}
	return nil
}

func (q *Queue) scrubFile(file File, drop func(line string) bool) error {
	before, err := os.Stat(file.Path)
	if err != nil {
		return err
	}
	dropped, err := file.Scrub(drop)
	if err != nil || dropped == 0 {
		return err
	}
	after, err := os.Stat(file.Path)
	if err != nil {
		return err
	}
	q.writer.backlog.Add(after.Size() - before.Size())
	if filepath.Base(file.Path) == q.place.name {
		// The lines have moved, so the file is delivered from its start again.
		q.advance(-int(q.place.offset))
	}
	return nil
}
