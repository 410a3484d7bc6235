package input

import (
	"fmt"
	"io"
	"strings"
	"unsafe"
)

const (
	blockBytes = 4 * MaxRowBytes
	// firstBlockBytes is little more than a row, since a reading that only probes the file needs no more.
	firstBlockBytes = MaxRowBytes + 4<<10
)

// window is the unread start of a text, with every line end made "\n".
// Rows are slices of it, so reading one allocates nothing.
type window struct {
	source io.Reader
	text   string
	// line is the number of the line that text begins.
	line int
	// afterCR means that a "\n" at the start of the next block ends no line.
	afterCR bool
	// ended says that the source has nothing more, and so text is all that is left.
	ended bool
}

// windowOn is a window on a text in memory, which begins the given line.
func windowOn(text string, line int) *window {
	return &window{text: withNewlines(text), line: line, ended: true}
}

func withNewlines(text string) string {
	return strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\r", "\n")
}

// fill makes text longer than the longest row, or all that is left.
func (w *window) fill() error {
	for !w.ended && len(w.text) <= MaxRowBytes {
		extended, err := w.readBlock()
		if err != nil {
			return err
		}
		w.extendTo(extended)
	}
	return nil
}

// readBlock returns the text with more of the source after it, in a buffer of its own.
func (w *window) readBlock() (string, error) {
	size := blockBytes
	if w.line == 1 {
		size = firstBlockBytes
	}
	block := make([]byte, 0, len(w.text)+size)
	block = append(block, w.text...)
	for len(block) < cap(block) {
		n, err := w.source.Read(block[len(block):cap(block)])
		block = block[:len(block)+n]
		if err == io.EOF {
			w.ended = true
			break
		}
		if err != nil {
			return "", fmt.Errorf("the file is cut off or damaged after line %d: %w", w.line, err)
		}
	}
	// The block is never written again.
	return unsafe.String(unsafe.SliceData(block), len(block)), nil
}

// extendTo takes what readBlock gave, and mends the line ends of its new part.
func (w *window) extendTo(extended string) {
	fresh := extended[len(w.text):]
	if !w.afterCR && !strings.Contains(fresh, "\r") {
		w.text = extended
		return
	}
	if w.afterCR {
		fresh = strings.TrimPrefix(fresh, "\n")
	}
	w.afterCR = strings.HasSuffix(fresh, "\r")
	w.text += withNewlines(fresh)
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
	return fmt.Errorf("line %d is longer than the limit of %d MiB for a row; is this a table or JSON?",
		w.line, MaxRowBytes>>20)
}

// skip drops a row of the given length, and the line end after it.
func (w *window) skip(length, lines int) {
	w.text = w.text[min(length+1, len(w.text)):]
	w.line += lines
}

// advance drops bytes, and counts the line ends among them.
func (w *window) advance(length int) {
	w.line += strings.Count(w.text[:length], "\n")
	w.text = w.text[length:]
}

// skipAny drops any run of the characters, and leaves the window filled.
func (w *window) skipAny(characters string) error {
	for {
		if err := w.fill(); err != nil {
			return err
		}
		rest := strings.TrimLeft(w.text, characters)
		if len(rest) == len(w.text) {
			return nil
		}
		w.advance(len(w.text) - len(rest))
	}
}

// skipLine drops the rest of a line of any length, and reports whether it had a line end.
func (w *window) skipLine() (bool, error) {
	for {
		if err := w.fill(); err != nil {
			return false, err
		}
		if w.text == "" {
			return false, nil
		}
		end := strings.IndexByte(w.text, '\n')
		if end >= 0 {
			w.skip(end, 1)
			return true, nil
		}
		w.text = ""
	}
}
