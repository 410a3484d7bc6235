package tail

import (
	"bufio"
	"errors"
	"io"

	"recs/internal/files/input"
)

// parseLine visits the records of the next line, which may have any length, and copies its bytes to passed.
func parseLine(
	bookmark *input.Bookmark, content *bufio.Reader, passed io.Writer,
	isRecord input.IsRecord, visit func(input.Record) error,
) error {
	line := lineReader{content: content, passed: passed}
	var start []byte
	for !line.ended && len(start) <= input.MaxRowBytes {
		if err := line.next(); err != nil {
			return err
		}
		start = append(start, line.unread...)
	}
	if line.ended {
		return bookmark.Parse(string(start), isRecord, visit)
	}
	line.unread = start
	return bookmark.Stream(&line, isRecord, visit)
}

// lineReader reads up to and including the next line end.
type lineReader struct {
	content *bufio.Reader
	passed  io.Writer
	unread  []byte
	ended   bool
}

// next replaces unread with the line's next piece.
func (l *lineReader) next() error {
	piece, err := l.content.ReadSlice('\n')
	l.ended = !errors.Is(err, bufio.ErrBufferFull)
	if l.ended && err != nil && !errors.Is(err, io.EOF) {
		return err
	}
	l.unread = piece
	_, err = l.passed.Write(piece)
	return err
}

func (l *lineReader) Read(p []byte) (int, error) {
	for len(l.unread) == 0 {
		if l.ended {
			return 0, io.EOF
		}
		if err := l.next(); err != nil {
			return 0, err
		}
	}
	n := copy(p, l.unread)
	l.unread = l.unread[n:]
	return n, nil
}
