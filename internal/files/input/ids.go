package input

import (
	"fmt"
	"regexp"
	"strings"
)

// MaxIDBytes is the longest id that a cluster takes as an _id.
const MaxIDBytes = 512

var rounded = regexp.MustCompile(`^\d[.,]\d{1,5}E\+1\d$`)

// CheckID says why a trimmed text cannot be the id of what.
func CheckID(what, id string) error {
	switch {
	case id == "":
		return fmt.Errorf("the %s is empty", what)
	case len(id) > MaxIDBytes:
		return fmt.Errorf("the %s is longer than the limit of %d bytes", what, MaxIDBytes)
	case len(id) > 4 && id[len(id)-3] == '+' && strings.Contains(id, "E+") && rounded.MatchString(id):
		return fmt.Errorf("the %s %s was rounded by a spreadsheet; export it again with that column as text", what, id)
	}
	return nil
}
