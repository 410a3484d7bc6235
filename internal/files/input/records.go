package input

import (
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"

	"github.com/tidwall/gjson"
)

// Record is one JSON value of a file.
type Record struct {
	// Line is where it begins, from 1.
	Line int
	// JSON is trimmed. Of a record over the limit it is the first bytes only.
	JSON string
	// Err says why it cannot be used.
	Err error
	// Prefix is a hash of the file's good records, up to and including this one.
	Prefix uint64
}

// IsRecord reports whether an object is a record itself, and not a wrapper of those in its array under key.
// The object may have a bad record in that array, and is cut off if it is over the limit: read it with gjson.
type IsRecord func(object, key string) bool

// Records visits the objects of JSON Lines, of arrays, and of wrappers such as {"orders": [...]}.
func (f *File) Records(options Options, isRecord IsRecord, visit func(Record) error) error {
	err := f.text(options, func(w *window) error { return eachRecord(w, isRecord, visit) })
	return unlessStopped(err)
}

// ParseRecords is File.Records for text in memory.
func ParseRecords(text string, isRecord IsRecord, visit func(Record) error) error {
	return eachRecord(windowOn(text, 1), isRecord, visit)
}

func eachRecord(w *window, isRecord IsRecord, visit func(Record) error) error {
	if err := w.skipAny(betweenRecords); err != nil {
		return err
	}
	reader := recordReader{window: w, isRecord: isRecord, document: isDocument(w.text)}
	reader.visit = func(record Record) error {
		// One bad byte in a log spoils only its line, unless no line could be read at all.
		if record.Err != nil && record.Line == 1 && strings.Contains(record.JSON, "\x00") {
			return checkText(record.JSON, record.Line)
		}
		return visit(record)
	}
	return reader.readAll()
}

var (
	looksLikeJSON = regexp.MustCompile(`^\s*(\{\s*["}]|\[\s*[{\]])`)
	// An object is spread over lines if its next line goes on with a key, closes it, or is left open too.
	spreadObject = regexp.MustCompile(`^\{([^\n]*[,\[{:])?[ \t]*\n(\s*["}\]]|[^\n]*[,{][ \t]*\n)`)
)

// isDocument reports whether a text is one array, or objects spread over lines, and not a record a line.
func isDocument(text string) bool {
	const opening = 1 << 12
	start := text[:min(len(text), opening)]
	if strings.HasPrefix(start, "[") {
		line, _, _ := strings.Cut(text, "\n")
		return looksLikeJSON.MatchString(start) && !isValid(line)
	}
	return strings.Contains(start, "\n") && spreadObject.MatchString(start)
}

// Bookmark is how far the records of a growing file have been read. The zero value is its start.
type Bookmark struct {
	// Lines counts the line ends that were passed.
	Lines int `json:"lines"`
	// Prefix is that of the last record.
	Prefix uint64 `json:"prefix"`
	// InLongLine says that the rest of the line belongs to a record that was rejected for its length.
	InLongLine bool `json:"in_long_line,omitzero"`
	// Torn says that the text ended in a bad record, which the rest of its line might have made whole.
	Torn bool `json:"torn,omitzero"`
}

// Parse visits the records of the file's next line, or of a part of it, and moves the bookmark past them.
// Unless a part is torn, they are the records that File.Records gives for JSON Lines.
func (b *Bookmark) Parse(line string, isRecord IsRecord, visit func(Record) error) error {
	return b.read(windowOn(line, b.Lines+1), isRecord, visit)
}

// Stream is Parse for a line that is too long to hold.
func (b *Bookmark) Stream(line io.Reader, isRecord IsRecord, visit func(Record) error) error {
	return b.read(&window{source: line, line: b.Lines + 1}, isRecord, visit)
}

func (b *Bookmark) read(w *window, isRecord IsRecord, visit func(Record) error) error {
	reader := recordReader{window: w, isRecord: isRecord, visit: visit, prefix: b.Prefix}
	if b.InLongLine {
		if err := reader.skipLongLine(); err != nil {
			return err
		}
	}
	if err := reader.readAll(); err != nil {
		return err
	}
	*b = Bookmark{Lines: w.line - 1, Prefix: reader.prefix, InLongLine: reader.inLongLine, Torn: reader.torn}
	return nil
}

// CheckObject says why a text is not one JSON object within the limits.
func CheckObject(text string) error {
	switch {
	case checkText(text, 0) != nil:
		return fmt.Errorf("the record %w", errEncoding)
	case tooDeep(text):
		return fmt.Errorf("the record is nested deeper than the limit of %d levels", MaxDepth)
	case text == "" || !gjson.Valid(text):
		return errors.New("the record is not valid JSON")
	case text[0] != '{':
		return errors.New("the record is not a JSON object")
	}
	return nil
}

// isValid checks the depth first, since gjson recurses.
func isValid(text string) bool { return !tooDeep(text) && gjson.Valid(text) }

func tooDeep(text string) bool {
	if strings.Count(text, "{")+strings.Count(text, "[") <= MaxDepth {
		return false
	}
	depth, quoted := 0, false
	for i := 0; i < len(text) && depth <= MaxDepth; i++ {
		switch c := text[i]; {
		case c == '"':
			quoted = !quoted
		case c == '\\':
			i++
		case !quoted && (c == '{' || c == '['):
			depth++
		case !quoted && (c == '}' || c == ']'):
			depth--
		}
	}
	return depth > MaxDepth
}
