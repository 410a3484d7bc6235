package input

import "strings"

// ending is what became of a search for the end of a JSON value.
type ending int

const (
	// goesOn means that the text ran out first.
	goesOn ending = iota
	whole
	// broken means that the value stops at a line end, and the next line is no part of it.
	broken
)

// extent finds where a JSON value ends by its brackets and quotes alone. Unlike a decoder it holds
// nothing of the value, and passes over a fault inside, so that the values after it can be read.
type extent struct {
	depth           int
	quoted, escaped bool
	// closed says that nothing but white space has followed a closing bracket.
	closed bool
	// onNewLine says that this white space holds a line end.
	onNewLine bool
}

// measure is the length of the value that text begins with, if that ends within the limit for a record.
func measure(text string) (int, ending) {
	var e extent
	length, end := e.scan(text[:min(len(text), MaxRowBytes+1)])
	if length > MaxRowBytes {
		return length, goesOn
	}
	return length, end
}

// scan takes the next piece of the value's text, and returns how much of it belongs to the value.
func (e *extent) scan(text string) (int, ending) {
	for i := range len(text) {
		c := text[i]
		switch {
		case e.breaksAt(c):
			return i, broken
		case e.quoted:
			e.takeQuoted(c)
			if !e.quoted && e.depth == 0 {
				return i + 1, whole
			}
		case e.depth == 0 && strings.IndexByte(",]}\n", c) >= 0:
			return i, whole
		case c == '\n':
			e.onNewLine = e.closed
		case c != ' ' && c != '\t':
			e.takeUnquoted(c)
			if e.closed && e.depth == 0 {
				return i + 1, whole
			}
		}
	}
	return len(text), goesOn
}

// breaksAt keeps a torn line from swallowing the lines after it.
func (e *extent) breaksAt(c byte) bool {
	if c == '\n' {
		return e.quoted || e.depth > 2*MaxDepth
	}
	return e.onNewLine && strings.IndexByte(",]} \t", c) < 0
}

// takeQuoted takes a byte of a string, which may be its closing quote.
func (e *extent) takeQuoted(c byte) {
	switch {
	case e.escaped:
		e.escaped = false
	case c == '\\':
		e.escaped = true
	case c == '"':
		e.quoted = false
	}
}

// takeUnquoted takes a byte that is neither white space nor in a string.
func (e *extent) takeUnquoted(c byte) {
	e.closed = false
	e.onNewLine = false
	switch c {
	case '"':
		e.quoted = true
	case '{', '[':
		e.depth++
	case '}', ']':
		e.depth--
		e.closed = true
	}
}
