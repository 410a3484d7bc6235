package input

import (
	"errors"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

// wrappingKeys are those under which a wrapper may hold its records, in any case.
var wrappingKeys = []string{"orders", "products", "events", "data", "records", "rows", "items", "results"}

func wrappingKey(key string) int {
	return slices.IndexFunc(wrappingKeys, func(known string) bool { return strings.EqualFold(known, key) })
}

// holdsRecords reports whether a value, which may be cut off, is an array or a wrapper.
func (r *recordReader) holdsRecords(value string) bool {
	if strings.HasPrefix(value, "[") {
		// A line such as "[INFO] started" is no array.
		return looksLikeJSON.MatchString(value[:min(len(value), excerptBytes)]) || isValid(value)
	}
	return strings.HasPrefix(value, "{") && r.wraps(value)
}

func (r *recordReader) wraps(object string) bool {
	if !strings.Contains(object, "[") {
		return false
	}
	// An object may repeat a key without end, and the caller reads all of it for each question.
	var asked []int
	for key, value := range gjson.Parse(object).ForEach {
		if !value.IsArray() {
			continue
		}
		known := wrappingKey(key.Str)
		if known < 0 || slices.Contains(asked, known) {
			continue
		}
		if !r.isRecord(object, key.Str) {
			return true
		}
		asked = append(asked, known)
	}
	return false
}

// unwrap reads the array or the wrapper that the window begins with. start is as much of it as a record could be.
func (r *recordReader) unwrap(start string) error {
	w := r.window
	rest := Record{Line: w.line, JSON: excerpt(start)}
	var err error
	if start[0] == '[' {
		_, err = r.readArray(recordsOrWrappers)
	} else {
		err = r.readWrapper(start)
	}
	if !errors.Is(err, errBroken) || r.document {
		return r.atBreak(err)
	}
	// Among JSON Lines a break spoils only the rest of its line.
	if w.line == rest.Line {
		ended, err := w.skipLine()
		if err != nil {
			return err
		}
		r.torn = !ended
	}
	rest.Err = errTornWrapper
	return r.emit(rest)
}

var errTornWrapper = errors.New("this line's array of records is cut off or broken; those before the fault were read")

// elements is what an array may hold. A wrapper holds no further ones, which bounds the recursion.
type elements int

const (
	recordsOnly elements = iota
	recordsOrWrappers
)

// readArray visits each element as a record, and returns the first good one.
func (r *recordReader) readArray(holds elements) (first string, err error) {
	w := r.window
	w.advance(len("["))
	for {
		lineBefore := w.line
		if err := w.skipAny(space + ","); err != nil {
			return "", err
		}
		if strings.HasPrefix(w.text, "]") {
			w.advance(len("]"))
			return first, nil
		}
		element, err := r.readElement(holds, w.line > lineBefore)
		if err != nil {
			return "", err
		}
		if first == "" {
			first = element
		}
	}
}

// readElement returns the element if it is a good record.
func (r *recordReader) readElement(holds elements, beginsLine bool) (string, error) {
	w := r.window
	length, end := measure(w.text)
	element := w.text[:length]
	long := length > MaxRowBytes
	switch {
	case !long && (end != whole || length == 0):
		return "", errBroken
	case !long && beginsLine && !r.document && standsAlone(w.text[length:]):
		return "", errBroken
	case holds == recordsOrWrappers && element[0] == '{' && r.wraps(element):
		return "", r.readWrapper(element)
	case long:
		return "", r.rejectLongValue()
	}
	element = strings.TrimRight(element, space)
	if reason := CheckObject(element); reason != nil {
		return "", r.take(element, reason)
	}
	return element, r.take(element, nil)
}

// standsAlone reports whether the value before this text is a line of its own, after an array that was torn.
func standsAlone(after string) bool {
	after = strings.TrimLeft(after, space)
	return !strings.HasPrefix(after, ",") && !strings.HasPrefix(after, "]")
}

// readWrapper visits the records in a wrapper's arrays, and passes over its other members.
func (r *recordReader) readWrapper(start string) error {
	w := r.window
	line := w.line
	long := len(start) > MaxRowBytes
	w.advance(len("{"))
	// The outline is the wrapper with each array cut to one record, and without its long members.
	outline := []byte("{")
	for {
		if err := w.skipAny(space + ","); err != nil {
			return err
		}
		if strings.HasPrefix(w.text, "}") {
			break
		}
		member, err := r.readMember()
		if err != nil {
			return err
		}
		if long && len(outline) < MaxRowBytes {
			outline = append(outline, member...)
		}
	}
	w.advance(len("}"))
	if long && !r.wraps(string(outline)+"}") {
		// What follows its array shows that it was a record after all.
		return r.emit(Record{Line: line, JSON: excerpt(start), Err: errTooLong})
	}
	return nil
}

// readMember returns the member as it stands in the wrapper's outline.
func (r *recordReader) readMember() (string, error) {
	w := r.window
	length, end := measure(w.text)
	if end != whole || !strings.HasPrefix(w.text, `"`) {
		return "", errBroken
	}
	quotedKey := w.text[:length]
	w.advance(length)
	if err := w.skipAny(space + ":"); err != nil {
		return "", err
	}
	if strings.HasPrefix(w.text, "[") && r.wraps("{"+quotedKey+":[]}") {
		first, err := r.readArray(recordsOnly)
		return quotedKey + ":[" + first + "],", err
	}
	length, end = measure(w.text)
	if end != whole {
		return "", r.skipValue()
	}
	value := w.text[:length]
	w.advance(length)
	return quotedKey + ":" + value + ",", nil
}
