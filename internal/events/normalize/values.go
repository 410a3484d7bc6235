package normalize

import (
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"recs/internal/base/rawjson"
	"recs/internal/events/event"
)

// Longer texts are cut in the index; the archive keeps them.
const maxTextBytes = 512

func text(value gjson.Result) string {
	return strings.TrimSpace(rawjson.Scalar(value))
}

// textValue is a text as a record could have it.
func textValue(text string) gjson.Result {
	return gjson.Result{Type: gjson.String, Str: text, Raw: string(rawjson.AppendString(nil, text))}
}

func cut(text string) string {
	if len(text) > maxTextBytes {
		return strings.ToValidUTF8(text[:maxTextBytes], "")
	}
	return text
}

// parseCount reads a whole number that fits the index, or gives event.Absent.
func parseCount(digits string) int64 {
	const largest = 1<<31 - 2
	number, err := strconv.ParseFloat(digits, 64)
	if err == nil && number >= 0 && number <= largest {
		return int64(number)
	}
	return event.Absent
}
