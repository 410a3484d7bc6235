package input

import (
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
)

// feedRoots are the outermost elements of RSS 2.0, Atom and RSS 1.0.
var feedRoots = []string{"rss", "feed", "RDF"}

// feedReader reads a feed once, an item at a time.
type feedReader struct {
	decoder *xml.Decoder
	// source runs dry if an item, or anything between two, is longer than a row may be.
	source *io.LimitedReader
	header *growingHeader
	depth  int

	row Row
	// byGoogle has the row's columns that were filled by an element of Google's, such as g:id.
	byGoogle map[int]bool
}

func newFeedReader(text io.Reader, options Options, header *growingHeader) *feedReader {
	source := &io.LimitedReader{R: text}
	decoder := xml.NewDecoder(source)
	decoder.Entity = xml.HTMLEntity
	decoder.CharsetReader = func(declared string, content io.Reader) (io.Reader, error) {
		// UTF-16 has a byte-order mark, or the declaration could not have been read.
		isDecoded := options.Encoding != "" || strings.HasPrefix(strings.ToLower(declared), "utf")
		if isDecoded {
			return content, nil
		}
		named, err := encodingOf(declared)
		if err != nil {
			return nil, errEncoding
		}
		return named.NewDecoder().Reader(content), nil
	}
	return &feedReader{decoder: decoder, source: source, header: header, byGoogle: make(map[int]bool)}
}

func (r *feedReader) each(visit func(*Row) error) error {
	for {
		r.source.N = MaxRowBytes
		token, err := r.next()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return err
		}
		element, opens := token.(xml.StartElement)
		if !opens {
			continue
		}
		name := element.Name.Local
		if r.depth == 1 && !slices.Contains(feedRoots, name) {
			return errNoFeed
		}
		if name != "item" && name != "entry" {
			continue
		}
		if err := r.readItem(element); err != nil {
			return err
		}
		if err := visit(&r.row); err != nil {
			return err
		}
	}
}

// next gives io.EOF only where a whole document ends.
func (r *feedReader) next() (xml.Token, error) {
	token, err := r.decoder.Token()
	if err != nil {
		return nil, r.explain(err)
	}
	switch token.(type) {
	case xml.StartElement:
		r.depth++
	case xml.EndElement:
		r.depth--
	}
	if r.depth > MaxDepth {
		return nil, fmt.Errorf("line %d is nested deeper than the limit of %d", r.line(), MaxDepth)
	}
	return token, nil
}

func (r *feedReader) explain(err error) error {
	syntax, isSyntax := errors.AsType[*xml.SyntaxError](err)
	switch {
	case r.source.N <= 0:
		return fmt.Errorf("the item at line %d is longer than the limit of %d MiB", r.line(), MaxRowBytes>>20)
	case errors.Is(err, io.EOF):
		return io.EOF
	case errors.Is(err, errEncoding), isSyntax && strings.Contains(syntax.Msg, "UTF-8"):
		return notText(r.line())
	}
	return fmt.Errorf("the feed is cut off or broken (%w); mend it or export it again", err)
}

func (r *feedReader) line() int {
	line, _ := r.decoder.InputPos()
	return line
}

func (r *feedReader) readItem(item xml.StartElement) error {
	r.row = Row{Line: r.line(), Cells: r.row.Cells[:0]}
	clear(r.byGoogle)
	_, err := r.readElement(item, "")
	return err
}

// readElement gives an element's own text, and makes cells of the elements in it. Nested ones become dotted columns.
func (r *feedReader) readElement(element xml.StartElement, prefix string) (string, error) {
	var text strings.Builder
	for {
		token, err := r.next()
		if err != nil {
			return "", err
		}
		switch token := token.(type) {
		case xml.CharData:
			text.Write(token)
		case xml.StartElement:
			if err := r.readCell(token, prefix); err != nil {
				return "", err
			}
		case xml.EndElement:
			return textOrLink(text.String(), element), nil
		}
	}
}

// readCell keeps the first of several elements with one name, but Google's before the feed's own.
func (r *feedReader) readCell(element xml.StartElement, prefix string) error {
	name := prefix + element.Name.Local
	text, err := r.readElement(element, name+".")
	if err != nil || text == "" {
		return err
	}
	column := r.header.columnOf(name)
	if column >= MaxColumns {
		return fmt.Errorf("the items have more than the limit of %d different elements", MaxColumns)
	}
	r.row.padTo(column + 1)
	// A prefix that was never declared stands for itself.
	isGoogles := element.Name.Space == "g" || strings.Contains(element.Name.Space, "base.google.com")
	if r.row.Cells[column] == "" || isGoogles && !r.byGoogle[column] {
		r.row.Cells[column] = text
		r.byGoogle[column] = isGoogles
	}
	return nil
}

// textOrLink allows for Atom, which gives a link as an attribute.
func textOrLink(text string, element xml.StartElement) string {
	text = strings.TrimSpace(text)
	for _, attribute := range element.Attr {
		if text == "" && attribute.Name.Local == "href" {
			return attribute.Value
		}
	}
	return text
}
