package input

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"
)

// Record is one JSON value of a file. Err says why it cannot be used.
type Record struct {
	Line int
	JSON string
	Err  error
}

// Records visits the values of JSON Lines, of arrays, or of an array wrapped as {"orders": [...]}.
func (f *File) Records(options Options, visit func(Record) error) error {
	return unlessStopped(f.text(options, func(w *window) error { return eachRecord(w, visit) }))
}

// ParseRecords is File.Records for text in memory.
func ParseRecords(text string, visit func(Record) error) error {
	return eachRecord(&window{text: text, line: 1, ended: true}, visit)
}

var (
	wrappedArray = regexp.MustCompile(`^\{\s*"(?i:orders|products|events|data|records|rows)"\s*:\s*\[`)
	// An object is spread over lines if its next line goes on with a key or closes it.
	spreadObject  = regexp.MustCompile(`^\{([^\n]*[,\[{:])?[ \t]*\n\s*["}\]]`)
	looksLikeJSON = regexp.MustCompile(`^\s*(\{\s*["}]|\[\s*[{\]])`)
)

func eachRecord(w *window, visit func(Record) error) error {
	if err := w.fill(); err != nil {
		return err
	}
	start := strings.TrimLeft(w.text, " \t\r\n")
	line, _, several := strings.Cut(start, "\n")
	wrapped := wrappedArray.MatchString(start[:min(len(start), 64)])
	if wrapped || strings.HasPrefix(start, "[") || several && !gjson.Valid(line) && spreadObject.MatchString(start[:min(len(start), 1<<12)]) {
		return eachStreamed(w, wrapped, visit)
	}
	for {
		line, err := w.firstLine()
		if err != nil || w.text == "" {
			return err
		}
		if err := deliverLine(line, w.line, visit); err != nil {
			return err
		}
		w.skip(len(line), 1)
	}
}

// ParseLines visits JSON Lines in memory, which are numbered from first.
func ParseLines(text string, first int, visit func(Record) error) error {
	for line := range strings.Lines(text) {
		if err := deliverLine(line, first, visit); err != nil {
			return err
		}
		first++
	}
	return nil
}

func deliverLine(line string, number int, visit func(Record) error) error {
	// A crash can leave zeros in a log.
	if line = strings.Trim(line, " \t\r\n\x00\ufeff"); line == "" {
		return nil
	}
	return deliver(Record{Line: number, JSON: line}, visit)
}

func deliver(record Record, visit func(Record) error) error {
	// One bad byte in a log spoils only its line, unless no line could be read at all.
	if record.Err = CheckObject(record.JSON); record.Err != nil && record.Line == 1 && strings.Contains(record.JSON, "\x00") {
		return checkText(record.JSON, record.Line)
	}
	return visit(record)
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

// eachStreamed reads JSON that is not a record a line. No reading is possible past a syntax error.
func eachStreamed(w *window, wrapped bool, visit func(Record) error) error {
	limited := &io.LimitedReader{R: w, N: MaxRowBytes}
	decoder := jsontext.NewDecoder(smallReads{limited}, jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
	arrayDepth := 0
	if wrapped {
		arrayDepth = 1
	}
	for {
		var value jsontext.Value
		var err error
		limited.N = MaxRowBytes + readAhead
		kind, depth := decoder.PeekKind(), decoder.StackDepth()
		switch {
		case kind == '[' && depth == arrayDepth, kind == ']', kind == '}', kind == '{' && depth < arrayDepth:
			_, err = decoder.ReadToken()
		case wrapped && depth == 1:
			err = decoder.SkipValue()
		default:
			value, err = decoder.ReadValue()
		}
		line := w.line - bytes.Count(decoder.UnreadBuffer(), []byte("\n")) - bytes.Count(value, []byte("\n"))
		switch {
		case err != nil && limited.N == 0, len(value) > MaxRowBytes:
			return fmt.Errorf("the record near line %d is longer than the limit of %d MiB", line, MaxRowBytes>>20)
		case err == io.EOF: //nolint:errorlint // A wrapped EOF is a cut-off file.
			return nil
		case err != nil:
			return fmt.Errorf("the JSON is broken near line %d: %s", line, syntaxReason(err))
		case value != nil:
			if err := deliver(Record{Line: line, JSON: string(value)}, visit); err != nil {
				return err
			}
		}
	}
}

// syntaxReason leaves out the path to the fault, which can be thousands of levels long.
func syntaxReason(err error) string {
	if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok && syntax.Err != nil {
		return syntax.Err.Error()
	}
	return err.Error()
}

const readAhead = 4096

// smallReads keeps a decoder's look-ahead short, since its line ends are counted for each record.
type smallReads struct{ io.Reader }

func (s smallReads) Read(p []byte) (int, error) { return s.Reader.Read(p[:min(len(p), readAhead)]) }
