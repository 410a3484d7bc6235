package input

import (
	"bufio"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strconv"
	"strings"

	"golang.org/x/text/encoding/htmlindex"
)

// maxElementBytes bounds the markup of a row, of a shared string, and of any tag or text between them.
const maxElementBytes = 4 * MaxRowBytes

var errLongRow = fmt.Errorf("it is longer than the limit of %d MiB for a row", MaxRowBytes>>20)

// markup reads the XML of a workbook's part in bounded memory.
type markup struct {
	decoder *xml.Decoder
	limited *io.LimitedReader
}

func newMarkup(content io.Reader) *markup {
	limited := &io.LimitedReader{R: content}
	decoder := xml.NewDecoder(bufio.NewReaderSize(limited, 1<<15))
	decoder.CharsetReader = func(name string, encoded io.Reader) (io.Reader, error) {
		encoding, err := htmlindex.Get(name)
		if err != nil {
			return nil, err
		}
		return encoding.NewDecoder().Reader(encoded), nil
	}
	return &markup{decoder: decoder, limited: limited}
}

// token is raw, since matching the tags would hold all those that are open.
func (m *markup) token() (xml.Token, error) {
	token, err := m.decoder.RawToken()
	switch {
	case err == nil:
		return token, nil
	case m.limited.N <= 0:
		return nil, errLongRow
	case errors.Is(err, io.EOF):
		return nil, err
	}
	return nil, fmt.Errorf("the workbook is damaged: %w", err)
}

// nextElement passes over all but opening tags, and gives io.EOF at the part's end. It renews the limit.
func (m *markup) nextElement() (xml.StartElement, error) {
	for {
		token, err := m.nextOuterToken()
		if err != nil {
			return xml.StartElement{}, err
		}
		if element, ok := token.(xml.StartElement); ok {
			return element, nil
		}
	}
}

func (m *markup) nextOuterToken() (xml.Token, error) {
	m.limited.N = maxElementBytes
	return m.token()
}

var errCutOff = errors.New("the workbook is cut off")

// innerToken is token within an element, where the part must not end.
func (m *markup) innerToken() (xml.Token, error) {
	token, err := m.token()
	if errors.Is(err, io.EOF) {
		return nil, errCutOff
	}
	return token, err
}

// appendText appends the text of the cell or shared string that has just opened, and reads to its closing tag.
func (m *markup) appendText(text []byte, closing string) ([]byte, error) {
	var inText, inPhonetics bool
	for {
		token, err := m.innerToken()
		if err != nil {
			return nil, err
		}
		switch token := token.(type) {
		case xml.StartElement:
			inText = token.Name.Local == "v" || token.Name.Local == "t"
			inPhonetics = inPhonetics || token.Name.Local == "rPh"
		case xml.CharData:
			if inText && !inPhonetics {
				text = append(text, token...)
			}
		case xml.EndElement:
			if token.Name.Local == closing {
				return text, nil
			}
			inText = false
			inPhonetics = inPhonetics && token.Name.Local != "rPh"
		}
	}
}

func attribute(element xml.StartElement, name string) string {
	for _, attr := range element.Attr {
		if attr.Name.Local == name {
			return attr.Value
		}
	}
	return ""
}

// escapedRune is how a workbook spells a character that XML cannot hold, such as _x000D_.
var escapedRune = regexp.MustCompile(`_x[0-9a-fA-F]{4}_`)

func unescapeRunes(text string) string {
	if !strings.Contains(text, "_x") {
		return text
	}
	return escapedRune.ReplaceAllStringFunc(text, func(escape string) string {
		code, _ := strconv.ParseUint(strings.Trim(escape, "_x"), 16, 16)
		return string(rune(code))
	})
}
