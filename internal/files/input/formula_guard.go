package input

import (
	"regexp"
	"strings"
)

const (
	// RejectsPrefix begins the name of a rejects file, which a folder's import passes over.
	RejectsPrefix = "recs-rejects-"
	// ReasonColumn marks a rejects file, whose cells are guarded.
	ReasonColumn = "recs_reason"

	formulaStarts = "=+-@\t\r\n"
)

var signedNumber = regexp.MustCompile(`^[+-][\d.,]*$`)

// Guard keeps a spreadsheet from running a CSV cell as a formula.
func Guard(cell string) string {
	// A cell that looks guarded already is guarded again, so that unguarding gives it back as it was.
	start := strings.TrimLeft(cell, "' ")
	if start == "" || strings.IndexByte(formulaStarts, start[0]) < 0 || signedNumber.MatchString(cell) {
		return cell
	}
	return "'" + cell
}

// unguardCells undoes Guard in place.
func unguardCells(cells []string) {
	for column, cell := range cells {
		bare, found := strings.CutPrefix(cell, "'")
		if found && Guard(bare) == cell {
			cells[column] = bare
		}
	}
}
