package input

import (
	"errors"
	"fmt"
	"strings"

	"github.com/zeebo/xxh3"
)

const (
	space = " \t\n"
	// A crash can leave zeros in a log, and joining files leaves their byte-order marks.
	betweenRecords = space + ",\x00\ufeff"
	// excerptBytes is how much is kept of a record that is not held whole.
	excerptBytes = 1 << 10
)

var errTooLong = fmt.Errorf("the record is longer than the limit of %d MiB", MaxRowBytes>>20)

// recordReader takes the records off a window, holding no more than the window does.
type recordReader struct {
	window   *window
	isRecord IsRecord
	visit    func(Record) error
	// document says that values are spread over lines, so that no reading is possible past a break.
	document bool
	// prefix is that of the last record, as in Record.
	prefix uint64
	// inLongLine and torn are as in Bookmark.
	inLongLine, torn bool
}

func (r *recordReader) readAll() error {
	w := r.window
	lineTried := 0
	for {
		if err := w.skipAny(betweenRecords); err != nil {
			return err
		}
		if w.text == "" {
			return nil
		}
		// A line may hold any number of values, and is looked at as a whole only once.
		read := r.readValue
		if w.line != lineTried {
			read = r.readLine
		}
		lineTried = w.line
		if err := read(); err != nil {
			return err
		}
	}
}

// readLine is a short cut for the usual line, which is one good record.
func (r *recordReader) readLine() error {
	line := r.restOfLine()
	if len(line) > MaxRowBytes || CheckObject(line) != nil || r.wraps(line) {
		return r.readValue()
	}
	return r.take(line, nil)
}

// readValue reads a record, an array of them, a wrapper, or else a bad line.
func (r *recordReader) readValue() error {
	w := r.window
	length, end := measure(w.text)
	value := w.text[:length]
	long := length > MaxRowBytes
	switch {
	case end == whole && r.holdsRecords(value), long && r.holdsRecords(value):
		return r.unwrap(value)
	case end == whole && value != "" && r.document:
		return r.take(value, CheckObject(value))
	case end == whole && strings.HasPrefix(value, "{") && isValid(value):
		return r.take(value, CheckObject(value))
	case r.document && r.holdsRecords(value):
		// Reading it finds the line of the fault.
		return r.unwrap(value)
	case r.document && long:
		return r.atBreak(r.rejectLongValue())
	case r.document:
		return r.atBreak(errBroken)
	}
	return r.rejectLine()
}

func (r *recordReader) restOfLine() string {
	line, _, _ := strings.Cut(r.window.text, "\n")
	if len(line) > MaxRowBytes {
		return line
	}
	return strings.TrimRight(line, space+"\x00\ufeff")
}

// take visits the record that the window begins with, and moves past it.
func (r *recordReader) take(text string, reason error) error {
	record := Record{Line: r.window.line, JSON: text, Err: reason}
	r.window.advance(len(text))
	return r.emit(record)
}

func (r *recordReader) emit(record Record) error {
	if record.Err == nil {
		r.prefix = xxh3.HashStringSeed(record.JSON, r.prefix)
	}
	record.Prefix = r.prefix
	return r.visit(record)
}

// excerpt is the first bytes of a text, as a copy that does not pin the window.
func excerpt(text string) string {
	return strings.Clone(strings.ToValidUTF8(text[:min(len(text), excerptBytes)], ""))
}

// rejectLine visits the rest of the line as one bad record.
func (r *recordReader) rejectLine() error {
	w := r.window
	line := r.restOfLine()
	if len(line) <= MaxRowBytes {
		r.torn = !strings.Contains(w.text, "\n")
		return r.take(line, CheckObject(line))
	}
	record := Record{Line: w.line, JSON: excerpt(line), Err: errTooLong}
	if err := r.skipLongLine(); err != nil {
		return err
	}
	return r.emit(record)
}

func (r *recordReader) skipLongLine() error {
	ended, err := r.window.skipLine()
	r.inLongLine = !ended
	return err
}

// rejectLongValue visits a value that is over the limit as one bad record.
func (r *recordReader) rejectLongValue() error {
	record := Record{Line: r.window.line, JSON: excerpt(r.window.text), Err: errTooLong}
	if err := r.skipValue(); err != nil {
		return err
	}
	return r.emit(record)
}

// errBroken means that the value which was being read stops short of its end, where the window now is.
var errBroken = errors.New("a value is cut off, or lacks a quote, a comma or a bracket")

// atBreak gives errBroken its line.
func (r *recordReader) atBreak(err error) error {
	if errors.Is(err, errBroken) {
		return fmt.Errorf("the JSON is broken near line %d: %w", r.window.line, err)
	}
	return err
}

// skipValue moves past a value of any length.
func (r *recordReader) skipValue() error {
	w := r.window
	var value extent
	for w.text != "" {
		length, end := value.scan(w.text)
		w.advance(length)
		if err := w.fill(); err != nil {
			return err
		}
		switch end {
		case whole:
			return nil
		case broken:
			return errBroken
		case goesOn:
		}
	}
	return errBroken
}
