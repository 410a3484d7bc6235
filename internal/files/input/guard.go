package input

import (
	"regexp"
	"strings"
)

// ReasonColumn marks a rejects file, whose cells are guarded.
const ReasonColumn = "recs_reason"

var plainNumber = regexp.MustCompile(`^[+-][\d.,]*$`)

// Guard keeps a spreadsheet from running a CSV cell as a formula.
func Guard(cell string) string {
	start := strings.TrimLeft(cell, "' ")
	if start == "" || !strings.ContainsAny(start[:1], "=+-@\t\r\n") || plainNumber.MatchString(cell) {
		return cell
	}
	return "'" + cell
}

func unguard(cell string) string {
	if bare, found := strings.CutPrefix(cell, "'"); found && Guard(bare) == cell {
		return bare
	}
	return cell
}
