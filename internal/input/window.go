package input

import (
	"errors"
	"fmt"
	"io"
	"strings"
	"unicode/utf8"
	"unsafe"
)

// window is the unread start of a text, with every line end made "\n".
// Rows are slices of it, so reading one allocates nothing.
type window struct {
	source io.Reader
	text   string
	// line is the number of the line that text begins.
	line int
	// afterCR means that a "\n" at the start of the next block ends no line.
	afterCR, ended bool
}

// fill makes text longer than the longest row, or all that is left.
func (w *window) fill() error {
	for !w.ended && len(w.text) <= MaxRowBytes {
		size := 4 * MaxRowBytes
		if w.line == 1 {
			size = MaxRowBytes + 1<<12
		}
		block := append(make([]byte, 0, len(w.text)+size), w.text...)
		for len(block) < cap(block) && !w.ended {
			n, err := w.source.Read(block[len(block):cap(block)])
			block, w.ended = block[:len(block)+n], err == io.EOF
			if err != nil && !w.ended {
				return fmt.Errorf("the file is cut off or damaged after line %d: %w", w.line, err)
			}
		}
		// The block is never written again.
		all := unsafe.String(unsafe.SliceData(block), len(block))
		fresh := all[len(w.text):]
		if !w.afterCR && !strings.Contains(fresh, "\r") {
			w.text = all
			continue
		}
		if w.afterCR {
			fresh = strings.TrimPrefix(fresh, "\n")
		}
		w.afterCR = strings.HasSuffix(fresh, "\r")
		w.text += strings.ReplaceAll(strings.ReplaceAll(fresh, "\r\n", "\n"), "\r", "\n")
	}
	return nil
}

// firstLine is the next line, without its end.
func (w *window) firstLine() (string, error) {
	if err := w.fill(); err != nil {
		return "", err
	}
	line, _, _ := strings.Cut(w.text, "\n")
	if len(line) > MaxRowBytes {
		return "", w.tooLong()
	}
	return line, nil
}

func (w *window) tooLong() error {
	return fmt.Errorf("line %d is longer than the limit of %d MiB for a row; is this a table or JSON?", w.line, MaxRowBytes>>20)
}

// skip drops a row of the given length, and the line end after it.
func (w *window) skip(length, lines int) {
	w.text, w.line = w.text[min(length+1, len(w.text)):], w.line+lines
}

// Read hands the text on to a decoder that does its own buffering.
func (w *window) Read(p []byte) (int, error) {
	if err := w.fill(); err != nil {
		return 0, err
	}
	if w.text == "" {
		return 0, io.EOF
	}
	n := copy(p, w.text)
	w.text, w.line = w.text[n:], w.line+strings.Count(w.text[:n], "\n")
	return n, nil
}

var errEncoding = errors.New("is not UTF-8 text; name the file's encoding with --encoding, such as windows-1252 or utf-16le")

func checkText(text string, line int) error {
	if !utf8.ValidString(text) || strings.IndexByte(text, 0) >= 0 {
		return fmt.Errorf("line %d %w", line, errEncoding)
	}
	return nil
}
