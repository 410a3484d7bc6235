package input

import (
	"regexp"
	"strings"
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
// The rows of a Parquet file are objects too.
func (f *File) Records(options Options, isRecord IsRecord, visit func(Record) error) error {
	isParquet, err := f.isParquet()
	if err != nil {
		return err
	}
	if isParquet {
		return unlessStopped(f.parquetRecords(isRecord, visit))
	}
	err = f.text(options, func(w *window) error { return eachRecord(w, isRecord, visit) })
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
			return notText(record.Line)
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
