package input

import "io"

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
