package input

import (
	"errors"
	"fmt"
	"io"
	"strings"
)

// The limits on a workbook's shared strings, which are held in memory.
const (
	maxSharedBytes   = 256 << 20
	maxSharedStrings = 16_000_000
)

const stringsPerPage = 64

// sharedStrings are the texts that cells refer to by number. Pages spare a header for each, and any regrowing.
type sharedStrings struct {
	pages       []*stringPage
	count, size int
}

type stringPage struct {
	text string
	// ends are the offsets at which each string ends.
	ends [stringsPerPage]uint32
}

func (s *sharedStrings) read(m *markup) error {
	var pending []string
	var text []byte
	for {
		element, err := m.nextElement()
		if errors.Is(err, io.EOF) {
			s.addPage(pending)
			return nil
		}
		if err != nil {
			return err
		}
		if element.Name.Local != "si" {
			continue
		}
		text, err = m.appendText(text[:0], "si")
		if err != nil {
			return s.inNext(err)
		}
		if err := s.admit(len(text)); err != nil {
			return s.inNext(err)
		}
		pending = append(pending, unescapeRunes(string(text)))
		if len(pending) == stringsPerPage {
			s.addPage(pending)
			pending = pending[:0]
		}
	}
}

// inNext says which string an error is about.
func (s *sharedStrings) inNext(err error) error {
	return fmt.Errorf("number %d: %w", s.count+1, err)
}

// admit counts a string against the limits.
func (s *sharedStrings) admit(length int) error {
	if length > MaxRowBytes {
		return errLongRow
	}
	if s.count == maxSharedStrings || s.size+length > maxSharedBytes {
		return fmt.Errorf("they pass the limit of %d million strings or %d MiB; save the workbook as CSV",
			maxSharedStrings/1_000_000, maxSharedBytes>>20)
	}
	s.count++
	s.size += length
	return nil
}

func (s *sharedStrings) addPage(texts []string) {
	page := &stringPage{text: strings.Join(texts, "")}
	var end uint32
	for i, text := range texts {
		end += uint32(len(text))
		page.ends[i] = end
	}
	s.pages = append(s.pages, page)
}

func (s *sharedStrings) at(number int) (string, bool) {
	if number < 0 || number >= s.count {
		return "", false
	}
	page := s.pages[number/stringsPerPage]
	i := number % stringsPerPage
	if i == 0 {
		return page.text[:page.ends[0]], true
	}
	return page.text[page.ends[i-1]:page.ends[i]], true
}
