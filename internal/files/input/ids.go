package input

import (
	"fmt"
	"regexp"
)

// MaxIDBytes is the longest id that a cluster takes as an _id.
const MaxIDBytes = 512

// CheckID says why a trimmed text cannot be the id of what.
func CheckID(what, id string) error {
	switch {
	case id == "":
		return fmt.Errorf("the %s is empty", what)
	case len(id) > MaxIDBytes:
		return fmt.Errorf("the %s is longer than the limit of %d bytes", what, MaxIDBytes)
	case isRounded(id):
		return fmt.Errorf("the %s %s was rounded by a spreadsheet; export it again with that column as text", what, id)
	}
	return nil
}

// roundedNumber also matches a double that is too large to have kept its last digits.
var roundedNumber = regexp.MustCompile(`^\d([.,]\d{1,5}E\+1\d|\.\d{15}E\+(1[5-9]|[2-9]\d))$`)

// isRounded reports whether an id is a long number as a spreadsheet shows it, such as 4.00638E+12.
func isRounded(id string) bool {
	// Looking at the place of the plus first spares nearly every id the pattern.
	plus := len(id) - len("+12")
	return plus > 0 && id[plus] == '+' && roundedNumber.MatchString(id)
}
