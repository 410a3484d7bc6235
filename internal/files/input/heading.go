package input

// headingRows is how many rows that are not empty are searched for the header.
const headingRows = 50

// heading is a row that may be the header.
type heading struct {
	// line is 0 if the names are not in a row of the file.
	line int
	// names end with the last that is not empty.
	names []string
	// known is how many different roles the names stand for.
	known int
}

// beats prefers more known names. Among equals a wider heading wins only if it is another
// way to split the same line, or if nothing is known: a row of data may be wider than its header.
func (h heading) beats(other heading) bool {
	if h.known != other.known {
		return h.known > other.known
	}
	widthDecides := h.line == other.line || h.known == 0
	return widthDecides && len(h.names) > len(other.names)
}

// findHeading takes the first row with the most known names, which passes over titles.
// It has no names if all the rows are empty.
func findHeading(rows rowSource, options Options, vocabulary Vocabulary) (heading, error) {
	var best heading
	searched := 0
	err := rows(func(row *Row) error {
		filled := trimCells(row.Cells)
		if filled == 0 {
			return nil
		}
		names := cloneAll(row.Cells[:filled])
		candidate := heading{line: row.Line, names: names, known: vocabulary.countRoles(names, options)}
		if candidate.beats(best) {
			best = candidate
		}
		searched++
		if searched == headingRows {
			return ErrStop
		}
		return nil
	})
	return best, unlessStopped(err)
}
