package input

import (
	"bufio"
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"recs/internal/base/advice"
)

// text gives read the file's content as UTF-8. A byte-order mark overrides the encoding that was named.
func (f *File) text(options Options, read func(*window) error) error {
	named, err := encodingOf(options.Encoding)
	if err != nil {
		return err
	}
	return f.Bytes(func(content *bufio.Reader) error {
		decoded := transform.NewReader(content, unicode.BOMOverride(named.NewDecoder()))
		return read(&window{source: decoded, line: 1})
	})
}

func encodingOf(name string) (encoding.Encoding, error) {
	if name == "" {
		return encoding.Nop, nil
	}
	named, err := htmlindex.Get(name)
	if err != nil {
		return nil, advice.Errorf("%s is unknown; try windows-1252, iso-8859-15, utf-16le or shift_jis",
			advice.Set(encodingOption, strconv.Quote(name)))
	}
	return named, nil
}

// errEncoding is the end of a sentence about a line or a record.
var errEncoding = advice.Errorf(
	"is not UTF-8 text; name the file's encoding with %s, such as windows-1252 or utf-16le",
	advice.Named(encodingOption))

// isText is false for zero bytes too, which are how UTF-16 looks when it is read as UTF-8.
func isText(text string) bool {
	return utf8.ValidString(text) && strings.IndexByte(text, 0) < 0
}

func notText(line int) error {
	return fmt.Errorf("line %d %w", line, errEncoding)
}
