package input

import (
	"archive/zip"
	"cmp"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"path"
	"strings"
	"sync/atomic"
)

// The limits on a workbook, besides those on any row.
const (
	// What is read of a workbook may unpack to maxUnpacking times the file's size, within these two.
	leastAllowance   = 256 << 20
	maxWorkbookBytes = 2 << 30
	maxUnpacking     = 100

	// maxSheetRows is Excel's own.
	maxSheetRows = 1 << 20
	maxSheets    = 1000
	// maxIndexBytes bounds the archive's directory, and the parts that list sheets.
	maxIndexBytes = 16 << 20
)

// allowance is how many more bytes a workbook may yield.
type allowance struct{ limit, spent int64 }

func allowanceFor(fileSize int64) allowance {
	return allowance{limit: min(max(maxUnpacking*fileSize, leastAllowance), maxWorkbookBytes)}
}

func (a *allowance) spend(bytes int64) error {
	if bytes < 0 || bytes > a.limit-a.spent {
		return fmt.Errorf("it unpacks to more than the limit of %d MiB for a workbook of its size; save it as CSV",
			a.limit>>20)
	}
	a.spent += bytes
	return nil
}

// workbook reads the values of an .xlsx file as a stream. It stands in for excelize, which holds styles, pictures,
// tokens and rows whole, whatever their size, and takes a sheet that is cut off for one that has ended.
type workbook struct {
	sheets   []sheet
	from1904 bool

	parts  map[string]*zip.File
	shared sharedStrings
	// markup pays for the parts that are opened, and text for the cells, since one shared string can fill them all.
	markup, text allowance
}

type sheet struct{ name, part string }

// meteredFile counts what is read, and refuses more than a limit if it has one.
type meteredFile struct {
	data  io.ReaderAt
	count *atomic.Int64
	limit int64
}

func (m *meteredFile) ReadAt(p []byte, offset int64) (int, error) {
	total := m.count.Add(int64(len(p)))
	if m.limit > 0 && total > m.limit {
		return 0, fmt.Errorf("its list of parts is longer than the limit of %d MiB", m.limit>>20)
	}
	return m.data.ReadAt(p, offset)
}

func notWorkbook(err error) error {
	return fmt.Errorf("it is not an .xlsx workbook that can be read (%w); save it as CSV", err)
}

func openXLSX(file *meteredFile, size int64, allowed allowance) (*workbook, error) {
	file.limit = maxIndexBytes
	archive, err := zip.NewReader(file, size)
	if err != nil {
		return nil, notWorkbook(err)
	}
	file.limit = 0
	book := &workbook{parts: make(map[string]*zip.File), markup: allowed, text: allowed}
	for _, part := range archive.File {
		book.parts[partName("", part.Name)] = part
	}
	stringsPart, err := book.readIndex()
	if err != nil {
		return nil, notWorkbook(err)
	}
	if book.parts[stringsPart] == nil {
		return book, nil
	}
	if err := book.readPart(stringsPart, book.shared.read); err != nil {
		return nil, fmt.Errorf("its shared strings: %w", err)
	}
	return book, nil
}

// partName resolves a reference that is made from a folder of the archive.
func partName(folder, target string) string {
	target = strings.ReplaceAll(target, `\`, "/")
	if strings.HasPrefix(target, "/") {
		folder = ""
	}
	return strings.ToLower(path.Join("/", folder, target))
}

// readPart gives read the markup of a part.
func (b *workbook) readPart(name string, read func(*markup) error) error {
	part := b.parts[name]
	if part == nil {
		return fmt.Errorf("it lacks the part %.100s", name)
	}
	// The archive's reader refuses a part that is longer than it says.
	if err := b.markup.spend(int64(part.UncompressedSize64)); err != nil {
		return err
	}
	content, err := part.Open()
	if err != nil {
		return err
	}
	defer content.Close()
	return read(newMarkup(content))
}

// eachElement visits the elements of a part that lists others. One that is missing lists none.
func (b *workbook) eachElement(name string, visit func(xml.StartElement)) error {
	part := b.parts[name]
	if part == nil {
		return nil
	}
	if part.UncompressedSize64 > maxIndexBytes {
		return fmt.Errorf("%.100s is longer than the limit of %d MiB", name, maxIndexBytes>>20)
	}
	return b.readPart(name, func(m *markup) error {
		for {
			element, err := m.nextElement()
			if errors.Is(err, io.EOF) {
				return nil
			}
			if err != nil {
				return err
			}
			visit(element)
		}
	})
}

// links are the parts that one part refers to.
type links struct{ byID, byKind map[string]string }

func (b *workbook) readLinks(from string) (links, error) {
	folder, name := path.Split(from)
	found := links{byID: make(map[string]string), byKind: make(map[string]string)}
	err := b.eachElement(partName(folder, "_rels/"+name+".rels"), func(element xml.StartElement) {
		if element.Name.Local == "Relationship" {
			target := partName(folder, attribute(element, "Target"))
			found.byID[attribute(element, "Id")] = target
			found.byKind[path.Base(attribute(element, "Type"))] = target
		}
	})
	return found, err
}

// readIndex finds the sheets, and returns the name of the part with the shared strings.
func (b *workbook) readIndex() (string, error) {
	root, err := b.readLinks("/")
	if err != nil {
		return "", err
	}
	index := cmp.Or(root.byKind["officeDocument"], "/xl/workbook.xml")
	if b.parts[index] == nil {
		return "", errors.New("it is some other zip archive")
	}
	linked, err := b.readLinks(index)
	if err != nil {
		return "", err
	}
	err = b.eachElement(index, func(element xml.StartElement) {
		switch element.Name.Local {
		case "workbookPr":
			flag := attribute(element, "date1904")
			b.from1904 = b.from1904 || flag == "1" || flag == "true"
		case "sheet":
			part := linked.byID[attribute(element, "id")]
			// A module of macros is listed as a sheet with no part.
			if part != "" {
				b.sheets = append(b.sheets, sheet{name: attribute(element, "name"), part: part})
			}
		}
	})
	switch {
	case err != nil:
		return "", err
	case len(b.sheets) == 0:
		return "", errors.New("it has no sheet")
	case len(b.sheets) > maxSheets:
		return "", fmt.Errorf("it has more than the limit of %d sheets", maxSheets)
	}
	return cmp.Or(linked.byKind["sharedStrings"], "/xl/sharedstrings.xml"), nil
}
