package input

import (
	"errors"
	"io"
	"regexp"
	"slices"
)

// openingBytes is how far into a file its first elements are looked for.
const openingBytes = 4 << 10

var (
	looksLikeXML = regexp.MustCompile(`^\s*<(\?xml\s|!--|rss[\s>]|feed[\s>]|rdf:RDF\s)`)
	// googleNamespace is declared by any product feed that Google accepts.
	googleNamespace = regexp.MustCompile(`https?://base\.google\.com/ns/1\.0`)
)

var errNoFeed = errors.New("it is XML, of which recs reads only product feeds in RSS or Atom, " +
	"whose items have a price or an availability; export it as CSV or JSON")

// feedFormat is a Google Merchant feed in RSS or Atom. Its rows are the items, and its header is all their elements.
type feedFormat struct{}

func (feedFormat) holds(file *File, options Options) (bool, error) {
	start, err := file.opening(options)
	return looksLikeXML.Match(start), err
}

// mayHoldFeed tells a feed from the other XML that a folder may have, such as a sitemap.
func mayHoldFeed(file *File) bool {
	start, err := file.opening(Options{})
	return err != nil || googleNamespace.Match(start)
}

// opening is the start of the file's text.
func (f *File) opening(options Options) ([]byte, error) {
	var start []byte
	err := f.text(options, func(w *window) error {
		// Damage is left for the reading of the rows, which can say where it is.
		start, _ = io.ReadAll(io.LimitReader(w.source, openingBytes))
		return nil
	})
	return start, err
}

func (feedFormat) probe(file *File, options Options, _ Vocabulary) (layout, error) {
	header := &growingHeader{columns: make(map[string]int)}
	rows := func(visit func(*Row) error) error {
		return file.text(options, func(w *window) error {
			return newFeedReader(w.source, options, header).each(visit)
		})
	}
	// The whole file is read for the header, since an element may first appear in the last item.
	if err := rows(func(*Row) error { return nil }); err != nil {
		return layout{}, err
	}
	if !slices.Contains(header.names, "price") && !slices.Contains(header.names, "availability") {
		return layout{}, errNoFeed
	}
	return layout{heading: heading{names: header.names}, rows: rows, pointDecimal: true}, nil
}

// growingHeader gains a column for each new name.
type growingHeader struct {
	names   []string
	columns map[string]int
}

func (h *growingHeader) columnOf(name string) int {
	column, met := h.columns[name]
	if !met {
		column = len(h.names)
		h.names = append(h.names, name)
		h.columns[name] = column
	}
	return column
}
