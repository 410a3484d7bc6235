package parquet

import "fmt"

// column is a cursor on the entries of one scalar field, within a row group.
type column struct {
	name      string
	valueType valueType
	// highest has the definition level of an entry that has a value.
	highest levels

	// levels are those of the current entry, and 0 once the column has ended.
	levels levels
	// left counts the current entry and those after it.
	left int64

	pages pageReader
	page  page
	// entry and value are places in the page.
	entry, value int
	// held is this column's part of File.held.
	held int
}

// begin moves to the first entry of a chunk.
func (c *column) begin(file *File, stored chunk) error {
	if stored.OtherFile != "" {
		return refusal("it only lists other files; import those")
	}
	c.pages = pageReader{
		file:      file,
		valueType: c.valueType,
		highest:   c.highest,
		codec:     stored.Pages.Codec,
		offset:    stored.Pages.start(),
	}
	c.left = stored.Pages.Entries
	c.page = page{}
	c.entry = 0
	return c.arrive()
}

func (c *column) hasValue() bool {
	return c.levels.definition == c.highest.definition && c.left > 0
}

// current is the value of an entry that has one.
func (c *column) current() []byte {
	if c.page.indexes != nil {
		return c.page.values.at(int(c.page.indexes[c.value]))
	}
	return c.page.values.at(c.value)
}

func (c *column) advance() error {
	if c.left <= 0 {
		return errMisfit
	}
	if c.hasValue() {
		c.value++
	}
	c.entry++
	c.left--
	return c.arrive()
}

// arrive reads the levels of the current entry, which may be the first of the next page.
func (c *column) arrive() error {
	if c.left <= 0 {
		c.levels = levels{}
		return nil
	}
	if c.entry == c.page.entries {
		if err := c.turnPage(); err != nil {
			return fmt.Errorf("column %.60q: %w", c.name, err)
		}
	}
	if c.page.definitions != nil {
		c.levels.definition = c.page.definitions[c.entry]
	}
	if c.page.repetitions != nil {
		c.levels.repetition = c.page.repetitions[c.entry]
	}
	if c.levels.definition > c.highest.definition {
		return errMisfit
	}
	return nil
}

func (c *column) turnPage() error {
	next, err := c.pages.next()
	if err != nil {
		return err
	}
	if int64(next.entries) > c.left {
		return errCounts
	}
	c.page = next
	c.entry = 0
	c.value = 0

	file := c.pages.file
	file.held -= c.held
	c.held = next.size() + c.pages.dictionary.size()
	file.held += c.held
	if file.held > maxHeldBytes {
		return overLimit("a page of every column", maxHeldBytes>>20, "MiB")
	}
	return nil
}
