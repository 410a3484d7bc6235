package input

import (
	"errors"
	"fmt"
	"strings"

	"github.com/tidwall/gjson"
)

// CheckObject says why a text is not one JSON object within the limits.
func CheckObject(text string) error {
	switch {
	case !isText(text):
		return fmt.Errorf("the record %w", errEncoding)
	case tooDeep(text):
		return fmt.Errorf("the record is nested deeper than the limit of %d levels", MaxDepth)
	case text == "" || !gjson.Valid(text):
		return errors.New("the record is not valid JSON")
	case text[0] != '{':
		return errors.New("the record is not a JSON object")
	}
	return nil
}

// isValid checks the depth first, since gjson recurses.
func isValid(text string) bool { return !tooDeep(text) && gjson.Valid(text) }

// tooDeep counts the brackets outside strings. Most records have too few for that to be needed.
func tooDeep(text string) bool {
	if strings.Count(text, "{")+strings.Count(text, "[") <= MaxDepth {
		return false
	}
	depth := 0
	quoted := false
	for i := 0; i < len(text) && depth <= MaxDepth; i++ {
		switch c := text[i]; {
		case c == '"':
			quoted = !quoted
		case c == '\\':
			i++
		case !quoted && (c == '{' || c == '['):
			depth++
		case !quoted && (c == '}' || c == ']'):
			depth--
		}
	}
	return depth > MaxDepth
}
