package archive

import (
	"bytes"
	"errors"
	"io"
	"os"
	"path/filepath"
)

// chunkBytes is far more than the longest line.
const chunkBytes = 8 << 20

// Queue reads what a Writer has committed, oldest first, for one goroutine. Its place is not
// saved: after a restart the unfinished file is delivered again, so sinks must write by event id.
type Queue struct {
	writer *Writer
	name   string
	offset int64
}

// Queue returns the writer's queue.
func (w *Writer) Queue() *Queue { return &Queue{writer: w} }

// Backlog is the number of bytes not yet delivered.
func (w *Writer) Backlog() int64 { return w.backlog.Load() }

// Changed signals that there may be more to deliver.
func (q *Queue) Changed() <-chan struct{} { return q.writer.committed }

// Drain hands whole lines to deliver until none is left. Lines that deliver fails on come again.
func (q *Queue) Drain(deliver func(lines string) error) error {
	dir := QueueDir(q.writer.options.DataDir)
	for {
		if q.name == "" {
			queued, err := os.ReadDir(dir)
			if err != nil || len(queued) == 0 {
				return err
			}
			q.name, q.offset = queued[0].Name(), 0
		}
		q.writer.mutex.Lock()
		open, limit := q.writer.writing == q.name, q.writer.durable
		q.writer.mutex.Unlock()
		chunk, err := readChunk(filepath.Join(dir, q.name), q.offset, open, limit)
		if err != nil {
			return err
		}
		whole := bytes.LastIndexByte(chunk, '\n') + 1
		switch {
		case whole > 0:
			if err := deliver(string(chunk[:whole])); err != nil {
				return err
			}
		case open:
			return nil
		case len(chunk) > 0:
			// A torn end, which was never acknowledged.
			whole = len(chunk)
		default:
			if err := os.Remove(filepath.Join(dir, q.name)); err != nil {
				return err
			}
			q.name = ""
		}
		q.offset += int64(whole)
		q.writer.backlog.Add(-int64(whole))
	}
}

func readChunk(path string, offset int64, open bool, limit int64) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	if !open {
		info, err := file.Stat()
		if err != nil {
			return nil, err
		}
		limit = info.Size()
	}
	chunk := make([]byte, min(max(limit-offset, 0), chunkBytes))
	n, err := file.ReadAt(chunk, offset)
	if errors.Is(err, io.EOF) {
		err = nil
	}
	return chunk[:n], err
}
